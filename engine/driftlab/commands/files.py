"""`driftlab track` and `driftlab classify`."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import click

from driftlab.catalogue import STREAMS
from driftlab.commands.options import as_json, given, options_for
from driftlab.commands.output import OUT, check_apart, print_table, progress_bar, report_notes
from driftlab.evaluation.lab import Lab
from driftlab.evaluation.runs import run_models
from driftlab.experiment import CLASSIFICATION, SHARED, TRACKING, Experiment, Problem
from driftlab.parameters import Parameter
from driftlab.presets import for_file
from driftlab.streams.reading.source import load

ABOUT = (
    "FILE is text, Excel, ARFF or Parquet, or - for standard input. "
    "A model's option applies to all that have it."
)


def _stream_parameters(problem: Problem) -> dict[str, Parameter]:
    return {
        name: parameter for name, parameter in STREAMS[problem.file].parameters.items() if name != "sha256"
    }


def _model_parameters(problem: Problem) -> dict[str, Parameter]:
    return {
        name: parameter for entry in problem.models.values() for name, parameter in entry.parameters.items()
    }


def _command(problem: Problem, shared: str) -> Callable[[Any], Any]:
    noun = problem.models.noun
    decorators: list[Any] = [
        click.command(help=ABOUT),
        click.argument("file", default="-"),
        options_for(_stream_parameters(problem) | {shared: SHARED[shared]}),
        click.option(
            f"--{noun}",
            "models",
            type=click.Choice(list(problem.models)),
            multiple=True,
            help=f"A {noun} to run, in place of the page's. May be repeated.",
        ),
        options_for(_model_parameters(problem)),
        click.option(
            "--out", type=OUT, help=f"Write each row's prediction as CSV: ours, or else the first {noun}'s."
        ),
        as_json,
    ]

    def decorate(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


@_command(TRACKING, "delay")
def track(**options: Any) -> None:
    _evaluate(TRACKING, ["x", "y"], **options)


@_command(CLASSIFICATION, "seed")
def classify(**options: Any) -> None:
    _evaluate(CLASSIFICATION, ["target"], **options)


def _evaluate(
    problem: Problem,
    needed: list[str],
    file: str,
    models: tuple[str, ...],
    out: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    for name in needed:
        if options[name] is None:
            raise click.UsageError(f"Missing option '--{name}'.")
    if file == "-" and sys.stdin.isatty():
        raise click.UsageError("Missing argument 'FILE'.")
    check_apart(out, file)
    lab = Lab(load(sys.stdin.buffer if file == "-" else file))
    source = STREAMS.part(problem.file, sha256=lab.sha256, **given(options, _stream_parameters(problem)))
    experiment = _with_options(for_file(source.to_dict(), len(lab.table(source))), models, options)
    notes = report_notes(lab, experiment)
    if out:
        from driftlab.evaluation.export import write_predictions

        exported = next(
            (model for model in experiment.models if model.entry.origin == "ours"), experiment.models[0]
        )
        with click.open_file(out, "wb", lazy=True) as written, progress_bar("Writing") as progress:
            write_predictions(lab, experiment.only(exported), written, progress)
    with progress_bar("Running") as progress:
        runs = run_models(lab, experiment, progress)
    facts = {"rows": runs.stream.length} | ({"delay": experiment.delay} if problem is TRACKING else {})
    if not as_json:
        click.echo(", ".join(f"{name}: {value:,}" for name, value in facts.items()), err=out == "-")
    print_table(runs.table, as_json, out == "-", **facts, notes=notes)


def _with_options(experiment: Experiment, names: tuple[str, ...], options: dict[str, Any]) -> Experiment:
    problem, usual = experiment.problem, {model.name: model for model in experiment.models}
    models = [usual.get(name) or problem.models.part(name) for name in names or usual]
    for name, value in given(options, _model_parameters(problem)).items():
        if not any(name in model for model in models):
            raise ValueError(f"none of the chosen {problem.models.noun}s has --{name.replace('_', '-')}")
        models = [model.but(**{name: value}) if name in model else model for model in models]
    return replace(experiment, models=tuple(models), **given(options, SHARED))
