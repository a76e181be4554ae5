"""A first look at a file."""

import numpy as np

from driftlab.evaluation.forecasts import ROWS, figures
from driftlab.evaluation.survey import BEST_MEMORY, LAST_VALUE, OURS, PLAIN_GAIN, Surveyed
from driftlab.experiment import TRACKING, setting
from driftlab.figures import classification, tracking
from driftlab.figures.chart import Chart, axis
from driftlab.figures.learning_curves import learning_curves
from driftlab.figures.models import look
from driftlab.figures.style import GREY, INK, figure
from driftlab.figures.timeline import moment
from driftlab.figures.view import View
from driftlab.streams.wording import count
from driftlab.trackers.fading import memory_of

ENOUGH = 20  # rows in a stretch of x, for its figures to be quoted


def survey_view(survey: Surveyed) -> View:
    runs = survey.runs
    if runs.experiment.problem is TRACKING:
        charts = [_curves_and_coverage(survey), tracking.errors(runs, animated=False)]
        return View(_verdict(survey), charts, 430, tracking.cards(runs, animated=False))
    charts = [learning_curves(runs, animated=False)]
    return View(
        f"{_label_verdict(survey)} {classification.sentence(runs)}", charts, 400, classification.cards(runs)
    )


def _curves_and_coverage(survey: Surveyed) -> Chart:
    stream, ours = survey.runs.stream, survey.runs.results[OURS]
    subject = f"{stream.x_name} {stream.y_name}"
    chart = Chart(
        "The curve earlier and now, and the interval's coverage", 1.4, subject, layout={"showlegend": True}
    )
    across, model = {"range": list(stream.x_range)}, look(survey.runs.experiment, OURS)
    y_range, _ = tracking.scale(stream, ours)
    curves = chart.panel(axis(stream.x_name, domain=[0, 0.59], **across), axis(stream.y_name, range=y_range))
    earlier = int(np.abs(ours.n - survey.experiment.analysis["earlier"] * stream.length).argmin())
    then, now = (moment(stream, ours.n[look] - 1) for look in (earlier, -1))
    curves.band(ours.grid, ours.band[0, -1], ours.band[1, -1], model.colour, "90% interval")
    curves.line(
        ours.grid,
        ours.estimates[0, earlier],
        f"earlier ({then})",
        {"color": GREY, "width": 2.2, "dash": "dash"},
    )
    curves.line(
        ours.grid, ours.estimates[0, -1], f"now ({now})", {"color": model.colour, "width": 2.5}, legendrank=1
    )
    coverage = chart.panel(
        axis(stream.x_name, domain=[0.67, 1], **across),
        axis("coverage by x", range=[0, 1.02], tickformat=".0%"),
    )
    edges, by_x = ours.forecasts.x_edges, ours.forecasts.by_x
    coverage.add(
        type="bar",
        x=(edges[:-1] + edges[1:]) / 2,
        y=figures(by_x)["coverage"],
        customdata=by_x[:, ROWS],
        marker={"color": model.colour, "opacity": np.where(by_x[:, ROWS] < ENOUGH, 0.25, 0.7)},
        hovertemplate="%{y:.1%} of %{customdata:,} rows<extra></extra>",
    )
    coverage.line(
        edges[[0, -1]], [0.9, 0.9], "the 90% aimed at", {"color": INK, "width": 1.2, "dash": "dash"}
    )
    return chart


def _label_verdict(survey: Surveyed) -> str:
    ours = survey.runs.results[OURS]
    if not len(ours.alarms):
        return "Our learner recognised no change of concept."
    return (
        f"Our learner recognised {count(len(ours.alarms), 'change')} of concept, and holds {ours.stored[-1]}."
    )


def _verdict(survey: Surveyed) -> str:
    runs, rmse = survey.runs, survey.table["rmse"]
    lam = runs.experiment.models[BEST_MEMORY]["lam"]
    if survey.gain >= PLAIN_GAIN:
        memory = f"about {float(f'{memory_of(lam):.2g}'):,.0f} rows ({setting('lam', lam)})"
        drifts = "drifts" if survey.gain >= 3 * PLAIN_GAIN else "drifts a little"
        parts = [
            f"The relation {drifts}: a memory of {memory} predicts {survey.gain:.0%} better than never "
            "forgetting."
        ]
    else:
        parts = ["There is no clear sign of drift: no memory predicts much better than never forgetting."]
    forecasts = runs.results[OURS].forecasts
    noise = np.where(forecasts.by_x[:, ROWS] >= ENOUGH, figures(forecasts.by_x)["rmse"], np.nan)
    if np.isfinite(noise).sum() > 1:
        middles = (forecasts.x_edges[:-1] + forecasts.x_edges[1:]) / 2
        least, most = (
            f"±{figure(noise[i])} near {figure(middles[i])}"
            for i in (np.nanargmin(noise), np.nanargmax(noise))
        )
        parts.append(f"Along {runs.stream.x_name}, the typical error runs from {least} to {most}.")
    if rmse[LAST_VALUE] < rmse[OURS]:
        parts.append("At this delay, repeating the last value does better than our curve.")
    return " ".join(parts)
