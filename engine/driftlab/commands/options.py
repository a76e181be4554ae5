"""Command-line options, each made from a parameter's declaration."""

from collections.abc import Callable, Mapping
from typing import Any

import click

from driftlab.parameters import Choice, Flag, Number, Parameter, Several

as_json = click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")


def options_for(parameters: Mapping[str, Parameter]) -> Callable[[Any], Any]:
    """An option that is not given arrives as None, or as an empty tuple if it may be repeated."""

    def decorate(command: Any) -> Any:
        for name, parameter in reversed(list(parameters.items())):
            several = isinstance(parameter, Several)
            about = parameter.help + " May be repeated." * several
            form = _form(parameter.item if isinstance(parameter, Several) else parameter)
            command = click.option(f"--{name.replace('_', '-')}", name, multiple=several, help=about, **form)(
                command
            )
        return command

    return decorate


def given(values: Mapping[str, Any], parameters: Mapping[str, Parameter]) -> dict[str, Any]:
    return {name: values[name] for name in parameters if values.get(name) not in (None, ())}


def _form(parameter: Parameter) -> dict[str, Any]:
    match parameter:
        case Flag():
            return {"is_flag": True, "default": None}
        case Choice():
            return {"type": click.Choice(list(parameter.options), case_sensitive=False)}
        case Number():
            return {"type": int if parameter.whole else float}
    return {}
