"""How a model appears in any view: its look, its card and its sliders."""

import math
from collections.abc import Sequence

from driftlab.experiment import Experiment, setting
from driftlab.figures import style
from driftlab.figures.style import DASHES, Look
from driftlab.figures.view import Card, Slider
from driftlab.parameters import Number
from driftlab.scales import spread
from driftlab.trackers.fading import equal_window, memory_of

LOOKS = {
    "forgetting": Look(style.BLUE, "solid"),
    "window": Look(style.ORANGE, "dash"),
    "stationary": Look(style.PINK, "dot"),
    "adaptive": Look(style.GREEN, "dashdot"),
    "local_linear": Look(style.RED, "longdash"),
    "series": Look(style.SKY, "longdash"),
    "last_value": Look(style.GREY, "dash"),
    "mlp": Look(style.PINK, "dot"),
    "d25": Look(style.BLUE, "solid"),
    "dw25": Look(style.ORANGE, "dash"),
    "memory": Look(style.GREEN, "dashdot"),
    "pool": Look(style.SKY, "longdash"),
    "trained_mlp": Look(style.RED, "dot"),
    "trained_d25": Look(style.INDIGO, "solid"),
    "forest": Look(style.BROWN, "longdash"),
    "tree": Look(style.OLIVE, "dash"),
    "last_label": Look(style.GREY, "dash"),
    "majority": Look(style.GREY, "dot"),
}
SPARE = [
    Look(colour, dash)
    for colour, dash in zip((style.INDIGO, style.BROWN, style.OLIVE) * 2, [*DASHES, "dot"], strict=True)
]
STOPS = 150


def look(experiment: Experiment, place: int) -> Look:
    """A method's own look. A second model of the same method takes that of its place."""
    names = [model.name for model in experiment.models]
    return LOOKS.get(names[place], SPARE[place]) if names.index(names[place]) == place else SPARE[place]


def card(experiment: Experiment, place: int, figures: str, notes: Sequence[str]) -> Card:
    entry, label, (colour, dash) = (
        experiment.models[place].entry,
        experiment.labels[place],
        look(experiment, place),
    )
    tag = "ours" if entry.origin == "ours" else ""
    about = f"{label}. {entry.description}"
    return Card(label, tag, colour, DASHES[dash], figures, notes, about, place == experiment.focus)


def slider(experiment: Experiment, path: str, span: float = 1.0) -> Slider:
    """`span` is the x range, a third of which is an unset bandwidth."""
    parameter, value = experiment.parameter(path), experiment.get(path)
    assert isinstance(parameter, Number)
    value = span / 3 if value is None else value
    values = sorted({*spread(parameter, STOPS, span), value})
    texts = [described(parameter, stop) for stop in values]
    return Slider(path, parameter.label, parameter.help, values, texts, values.index(value))


def described(parameter: Number, value: float) -> str:
    if parameter.scale != "forgetting":
        return f"{parameter.label} = {value:,.{10 if parameter.whole else 4}g}"
    if math.isinf(memory_of(value)):
        return "λ = 1: never forgets"
    memory, window = (f"{float(f'{rows:.3g}'):,.10g}" for rows in (memory_of(value), equal_window(value)))
    return f"{setting('lam', value)}: memory {memory}, like a window of {window}"
