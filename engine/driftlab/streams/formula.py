"""Formulas that users type. They are parsed and walked against a short list of operations, never run."""

import ast
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from driftlab.arrays import Floats

LONGEST_FORMULA = 200  # characters, which also bounds the cost: an operation takes at least one
LARGEST_VALUE = 1e30
VARIABLES = ("x", "n", "t")
CONSTANTS = {"pi": math.pi, "e": math.e}
FUNCTIONS: dict[str, tuple[Callable[..., Any], int]] = {
    **{name: (getattr(np, name), 1) for name in "sin cos tan tanh exp log sqrt abs sign floor".split()},  # noqa: SIM905
    "atan": (np.arctan, 1),
    "min": (np.minimum, 2),
    "max": (np.maximum, 2),
    "where": (np.where, 3),
}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}
SPELLINGS = str.maketrans({"^": "**", "−": "-", "·": "*", "×": "*", "π": "pi"})


class Formula:
    """Arithmetic in x, n and t.

    >>> float(Formula("2*x^2 + n")(x=3.0, n=1.0, t=0.0))
    19.0
    """

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST_FORMULA:
            raise ValueError(f"A formula may have at most {LONGEST_FORMULA} characters, not {len(text):,}")
        self.text = " ".join(text.split())
        self._source = self.text.translate(SPELLINGS).lower()
        for character in self._source:
            if not (character.isascii() and character.isalnum() or character in " .,()+-*/%<>="):
                raise self._error(f"“{character}” has no meaning here")
        try:
            self._tree = ast.parse(self._source, mode="eval").body
        except SyntaxError as error:
            rest = self._source[error.offset - 1 :].replace("**", "^") if error.offset else ""
            where = f"from “{rest}” on" if rest else "at its end"
            raise self._error(
                f"it cannot be read {where}. Check the brackets, and write 2*x for 2x"
            ) from None
        self._value(self._tree, dict.fromkeys(VARIABLES, 1.0))  # visits every part

    def __call__(self, **variables: Any) -> Floats:
        """The values, broadcast over all variables, or a ValueError that points at the part that fails."""
        arrays = np.broadcast_arrays(*variables.values())
        values = np.broadcast_to(self._value(self._tree, variables), arrays[0].shape)
        bad = ~(np.abs(values) <= LARGEST_VALUE)
        if bad.any():
            point = {name: float(array[bad][0]) for name, array in zip(variables, arrays, strict=True)}
            raise self._error(
                f"{self._fault(self._tree, point)} at x = {point['x']:g}, n = {point['n']:,.0f}"
            )
        return values

    def _value(self, node: ast.expr, variables: Mapping[str, Any]) -> Any:
        match node:
            case ast.Constant(value=int() | float() as value):
                return np.float64(value)
            case ast.Name(id=name) if name in variables or name in CONSTANTS:
                return np.asarray({**CONSTANTS, **variables}[name], dtype=float)
        operation, operands = self._operation(node)
        with np.errstate(all="ignore"):
            return np.asarray(operation(*(self._value(part, variables) for part in operands)), dtype=float)

    def _operation(self, node: ast.expr) -> tuple[Callable[..., Any], list[ast.expr]]:
        match node:
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in OPERATORS:
                return OPERATORS[type(op)], [left, right]
            case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
                return OPERATORS[type(sign)], [operand]
            case ast.Call(ast.Name(id=name), operands, []) if name in FUNCTIONS:
                function, count = FUNCTIONS[name]
                if len(operands) != count:
                    raise self._error(f"{name} takes {count} value{'s' * (count > 1)}, not {len(operands)}")
                return function, operands
            case ast.Call(ast.Name(id=name)) if name not in FUNCTIONS:
                raise self._error(f"“{name}” is not a function. Use {', '.join(FUNCTIONS)}")
            case ast.Name(id=name):
                raise self._error(f"“{name}” is not a value. Use {', '.join([*VARIABLES, *CONSTANTS])}")
        raise self._error(f"“{self._quote(node)}” is not plain arithmetic")

    def _fault(self, node: ast.expr, point: Mapping[str, float]) -> str:
        """What goes wrong in the innermost part that fails at a point."""
        operands = [] if isinstance(node, ast.Constant | ast.Name) else self._operation(node)[1]
        for part in operands:
            if not abs(self._value(part, point)) <= LARGEST_VALUE:
                return self._fault(part, point)
        if isinstance(getattr(node, "op", None), ast.Div | ast.Mod) and self._value(operands[1], point) == 0:
            return f"“{self._quote(node)}” divides by zero"
        fault = "too large" if np.isfinite(self._value(node, point)) else "undefined"
        return f"“{self._quote(node)}” is {fault}"

    def _quote(self, node: ast.expr) -> str:
        return self._source[node.col_offset : node.end_col_offset].replace("**", "^")

    def _error(self, cause: str) -> ValueError:
        return ValueError(f"In the formula “{self.text}”: {cause}.")
