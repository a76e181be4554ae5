"""A scenario's truth over x and time."""

import numpy as np

from driftlab.figures.chart import Chart, axis
from driftlab.figures.view import View
from driftlab.streams.scenario import Scenario


def truth_view(scenario: Scenario) -> View:
    x, n = np.linspace(*scenario.x_range, 41), np.linspace(1, scenario.length, 80).round()
    charts = []
    for name, values in zip(("True function φ", "True variance s"), scenario.truth(x, n), strict=True):
        chart = Chart(f"{name} over x and time", layout={"margin": {"l": 34, "r": 4, "t": 22, "b": 36}})
        bar = {"thickness": 8, "xpad": 2, "ypad": 0}
        panel = chart.panel(axis("n"), axis("x"), name)
        panel.add(type="heatmap", x=n, y=x, z=values.T.astype(np.float32), colorscale="Viridis", colorbar=bar)
        charts.append(chart)
    return View("", charts, 250)
