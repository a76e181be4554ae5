"""`driftlab run` and `driftlab reproduce`."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import click

from driftlab.analyses import SECTIONS
from driftlab.commands.options import as_json
from driftlab.commands.output import OUT, check_apart, print_table, progress_bar, records, report_notes
from driftlab.evaluation.lab import Lab
from driftlab.evaluation.running import run_in
from driftlab.experiment import Experiment
from driftlab.figures import tables
from driftlab.presets import PAPER
from driftlab.streams.reading.source import load

workers = click.option(
    "--workers", type=click.IntRange(1, 1024), help="How many runs at once. Default: every core."
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Spread the runs over this Dask cluster.")
html = click.option(
    "--html", type=click.Path(dir_okay=False, writable=True), help="Also write one offline HTML page."
)


@click.command(help="A study writes each run's row as it finishes: to --out, or else to the screen.")
@click.argument("experiment_file", metavar="EXPERIMENT.json", type=click.Path(exists=True, dir_okay=False))
@click.option("--data", metavar="FILE", help="The file that the experiment was made on.")
@click.option("--out", type=OUT, help="Write the figures as CSV; for a study, a row for each run.")
@html
@workers
@scheduler
@as_json
def run(
    experiment_file: str,
    data: str | None,
    out: str | None,
    html: str | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    for written in (out, html):
        check_apart(written, experiment_file, data)
    experiment = Experiment.load(experiment_file)
    lab = Lab(load(sys.stdin.buffer if data == "-" else data) if data else None, workers or -1, scheduler)
    report_notes(lab, experiment)
    study = experiment.analysis.name == "study"
    with ExitStack() as stack:
        # Lazy, so that an experiment that is refused leaves an earlier file as it was.
        file = stack.enter_context(click.open_file(out, "w", "utf-8", lazy=True)) if out else None
        options = (
            {"on_row": _row_writer(file or (sys.stderr if as_json else sys.stdout), experiment)}
            if study
            else {}
        )
        result = run_in(lab, experiment, stack.enter_context(progress_bar("Running")), **options)
        if file and not study:
            file.write(result.table.to_csv(index=False, lineterminator="\n"))
    print_table(result.table, as_json, out == "-", **{"pairs": records(result.pairs)} if study else {})
    if study and not as_json:
        click.echo(
            f"\n{tables.text(result.pairs)}" * bool(len(result.pairs)) + f"\n{result.conclusion}",
            err=out == "-",
        )
    if html:
        from driftlab.figures.views import page

        Path(html).write_text(page(result), encoding="utf-8")


@click.command(help="All the sections take about a minute.")
@click.option(
    "--section",
    "sections",
    type=click.Choice(list(SECTIONS)),
    multiple=True,
    help="Only this one. May be repeated.",
)
@html
@workers
@scheduler
@as_json
def reproduce(
    sections: tuple[str, ...], html: str | None, workers: int | None, scheduler: str | None, as_json: bool
) -> None:
    import pandas as pd

    from driftlab.figures.report import report

    lab, papers = Lab(None, workers or -1, scheduler), []
    for section in sections or SECTIONS:
        experiment = PAPER.set("analysis.section", section)
        with progress_bar(SECTIONS[section]) as progress:
            papers.append(run_in(lab, experiment, progress))
        if not as_json:
            _print_paper(papers[-1])
    if as_json:
        print_table(pd.concat([paper.table.assign(section=paper.section) for paper in papers]), as_json)
    if html:
        Path(html).write_text(report(papers), encoding="utf-8")


def _print_paper(paper: Any) -> None:
    click.echo(paper.conclusion)
    for claim in paper.claims:
        click.echo(f"  {claim.claim}\n    {claim.ours}\n    {claim.verdict}")
    for name, table in paper.tables.items():
        click.echo(f"\n{name}\n{tables.text(table)}")
    click.echo("\nOur readings:\n" + "".join(f"- {reading}\n" for reading in paper.readings))


def _row_writer(file: IO[str], experiment: Experiment) -> Callable[[dict[str, Any]], None]:
    from driftlab.evaluation.export import csv_line
    from driftlab.evaluation.study import columns

    names = columns(experiment)
    header = [csv_line(names)]

    def write(row: dict[str, Any]) -> None:
        file.write((header.pop() if header else "") + csv_line(row.get(name, "") for name in names))
        file.flush()

    return write
