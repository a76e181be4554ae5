import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import driftlab as dl
from driftlab.streams.formula import Formula


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-x^2", -9),
        ("2^3^2", 512),
        ("2*x^2 + 1", 19),
        (" Sin(π/2) − n ", -9),
        ("where(x < 0, log(-x), 7)", 7),
        ("(x > 1) + (x > 2)", 2),
        ("max(x, n) % 4", 2),
    ],
)
def test_values(text, value):
    assert Formula(text)(x=3.0, n=10.0, t=0.5) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sine(x)", "“sine” is not a function"),
        ("y + 1", "“y” is not a value"),
        ("2x", "write 2\\*x"),
        ("sin(x", "brackets"),
        ("", "cannot be read"),
        ("max(x)", "max takes 2 values"),
        ("1 + 1/x", "“1/x” divides by zero at x = 0"),
        ("1 + log(x)", "“log\\(x\\)” is undefined at x = -3"),
        ("9^9^9", "“9\\^9\\^9” is"),
        ("__import__('os')", "“_” has no meaning"),
        ("x.real", "not plain arithmetic"),
        ("x if n else 1", "not plain arithmetic"),
        ("x+" * 100 + "x", "at most 200 characters"),
    ],
)
def test_a_fault_is_pointed_at(text, message):
    with pytest.raises(ValueError, match=message):
        dl.scenario("custom", curves=[text])


def test_a_negative_variance_is_pointed_at():
    with pytest.raises(ValueError, match="“x \\+ 2” is negative at x = -3"):
        dl.scenario("custom", s="x + 2")


TOKENS = "x n t 1 0 2.5 1e999 1j + - * / ^ % ( ) , < = sin( where( min( . lambda not and true".split()  # noqa: SIM905


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@given(st.lists(st.sampled_from(TOKENS), max_size=12).map("".join) | st.text(max_size=220))
def test_any_text_gives_finite_numbers_or_a_message(text):
    try:
        values = Formula(text)(x=np.linspace(-3, 3, 7), n=1.0, t=0.0)
    except ValueError as error:
        assert "formula" in str(error)
    else:
        assert values.shape == (7,) and np.isfinite(values).all()


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=6))
def test_a_typed_polynomial_equals_numpys(coefficients):
    text = " + ".join(f"{c}*x^{power}" for power, c in enumerate(coefficients))
    x = np.linspace(-3, 3, 7)
    np.testing.assert_allclose(Formula(text)(x=x), np.polynomial.Polynomial(coefficients)(x), atol=1e-9)


def test_deep_nesting_is_within_bounds():
    assert Formula("-" * 198 + "x")(x=1.0) == Formula("(" * 99 + "x" + ")" * 99)(x=1.0) == 1
