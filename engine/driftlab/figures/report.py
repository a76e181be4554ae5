"""The papers' experiments as one HTML page."""

import html
from collections.abc import Iterable

from driftlab.evaluation.papers.claims import Reproduction
from driftlab.figures import tables
from driftlab.figures.papers import paper_views
from driftlab.figures.standalone import document

TITLE = "The papers' claims beside Drift Lab's figures"


def report(papers: Iterable[Reproduction]) -> str:
    parts: list[str | bytes] = [f"<h1>{TITLE}</h1>"]
    for paper in papers:
        parts += [f"<h2>{html.escape(paper.conclusion)}</h2>", tables.web(paper.table)]
        parts += [f"<h3>{html.escape(name)}</h3>{tables.web(table)}" for name, table in paper.tables.items()]
        parts += [view.payload() for view in paper_views(paper)]
        parts += ["<h3>Our readings</h3>", *(f"<p>{html.escape(reading)}</p>" for reading in paper.readings)]
    return document(TITLE, parts)
