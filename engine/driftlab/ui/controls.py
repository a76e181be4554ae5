"""Widgets, each made from a parameter's declaration. The experiment is the truth; a widget only shows it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from driftlab.experiment import Experiment
from driftlab.parameters import Choice, Flag, Number, Parameter, Several, Text
from driftlab.scales import spread
from driftlab.ui.visit import visit

STOPS = 61


def attempt(make: Callable[[Experiment], Experiment]) -> None:
    """Change the page's experiment, or keep it and say why."""
    try:
        visit().adopt(make(visit().shown))
    except ValueError as error:
        visit().complaint = str(error)


def change(path: str, value: Any) -> None:
    attempt(lambda experiment: experiment.set(path, value))


def widget(
    kind: Callable[..., Any], label: str, key: str, value: Any, apply: Callable[[Any], None], **more: Any
) -> None:
    """Show a value, and call `apply` with the visitor's new one."""

    def changed() -> None:
        if key in st.session_state:  # or else the visitor has just left the page
            apply(st.session_state[key])

    st.session_state[key] = value  # even if unchanged: after a change of page, the browser has lost it
    kind(label, key=key, on_change=changed, **more)


def pick(
    label: str,
    value: Any,
    options: Mapping[Any, str],
    apply: Callable[[Any], None],
    kind: Any = None,
    **more: Any,
) -> None:
    """One of some options, by what they show; None is an option like any other."""
    options = {**options} if value in options else {**options, value: str(value)}
    keys, titles = list(options), list(options.values())
    if kind in (st.segmented_control, st.pills):
        more |= {"required": True}
    key = f"{more.pop('key', label)}:{hash(tuple(titles))}"
    places = {"options": range(len(keys)), "format_func": titles.__getitem__}
    widget(
        kind or st.selectbox, label, key, keys.index(value), lambda place: apply(keys[place]), **places | more
    )


def control(
    experiment: Experiment,
    path: str,
    options: Mapping[Any, str] | None = None,
    typed: bool = False,
    **more: Any,
) -> None:
    """The widget of one setting. `options` narrows it to a choice; `typed` asks for an exact number."""
    parameter, value = experiment.parameter(path), experiment.get(path)
    label, more = parameter.label, {"help": parameter.help} | more

    def apply(new: Any) -> None:
        change(path, new)

    if options is None and isinstance(parameter, Choice):
        options = ({None: "Automatic"} if parameter.default is None else {}) | {**parameter.options}
    key = f"{path}:{label}"
    match parameter:
        case Several() if options is not None:
            listed = {item: str(item) for item in value} | {**options}
            widget(
                st.multiselect, label, key, list(value), apply, options=listed, format_func=listed.get, **more
            )
        case _ if options is not None:
            pick(label, value, options, apply, key=key, **more)
        case Several(item=Text()) if parameter.fewest:
            widget(st.text_area, label, key, "\n".join(value), lambda new: apply(_items(new, "\n")), **more)
        case Several(item=item):
            parse = _number if isinstance(item, Number) else str
            joined = "; ".join(map(str, value))
            widget(
                st.text_input, label, key, joined, lambda new: apply([*map(parse, _items(new, ";"))]), **more
            )
        case Flag():
            widget(st.toggle, label, key, value, apply, **more)
        case Text():
            widget(
                st.text_input, label, key, value or "", lambda new: apply(new or _unset(parameter)), **more
            )
        case Number() if parameter.shared or (parameter.whole and parameter.default is None):
            bounds = {"min_value": parameter.low, "max_value": parameter.high}
            widget(st.number_input, label, key, value, apply, **bounds, **more)
        case Number() if typed:
            shown = "" if value is None else f"{value:.12g}"
            widget(st.text_input, label, f"{key}:typed", shown, lambda new: apply(_number(new)), **more)
        case Number():
            stops = sorted({*spread(parameter, STOPS), parameter.default, value})
            widget(
                st.select_slider,
                label,
                key,
                value,
                apply,
                options=stops,
                format_func="{:,.10g}".format,
                **more,
            )


def settings(
    experiment: Experiment, owner: str, parameters: Mapping[str, Parameter], exact: Iterable[str] = ()
) -> None:
    """A part's widgets, with the rare ones folded away. `exact` ones slide elsewhere, and are typed here."""
    exact = [name for name in exact if name in parameters]
    folded = [name for name, parameter in parameters.items() if parameter.advanced or name in exact]
    for name in parameters:
        if name not in folded:
            control(experiment, f"{owner}.{name}")
    if folded:
        with st.expander("Exact values and more" if exact else "More", type="compact"):
            for name in folded:
                control(experiment, f"{owner}.{name}", typed=name in exact)


def _items(text: str, separator: str) -> list[str]:
    return [item.strip() for item in text.split(separator) if item.strip()]


def _unset(parameter: Parameter) -> str | None:
    return None if parameter.default is None else ""


def _number(text: str) -> Any:
    """What is no number is passed on as it is, for the parameter's own check to name."""
    try:
        return float(text) if text.strip() else None
    except ValueError:
        return text
