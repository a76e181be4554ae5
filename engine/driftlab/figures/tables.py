"""Tables for people: as plain text, Markdown, LaTeX or HTML."""

import html
import re
from typing import TYPE_CHECKING, Any

from driftlab.analyses import METRICS
from driftlab.catalogue import STREAMS
from driftlab.figures.style import figure

if TYPE_CHECKING:
    import pandas as pd

HEADINGS = {name: metric.title for name, metric in METRICS.items()} | {
    "number": "Drift",
    "p": "p",
    "margin": "± (confidence)",
    "p_holm": "p, after Holm",
    "gain": "Mean gain",
    "effect": "Effect size",
}
LATEX = {"λ": r"$\lambda$", "±": r"$\pm$", "−": "$-$", "–": "--", "\\": r"\textbackslash{}"}


def written(table: "pd.DataFrame") -> "pd.DataFrame":
    """Every cell as text, under headings in words."""
    if "scenario" in table:
        table = table.assign(scenario=table["scenario"].map(STREAMS.titles))
    return table.map(_cell).rename(columns=_heading)


def text(table: "pd.DataFrame") -> str:
    return str(written(table).to_string(index=False))


def markdown(table: "pd.DataFrame") -> str:
    head, *rows = ("| " + " | ".join(map(plain, row)) + " |" for row in _rows(table))
    return "\n".join([head, "|---" * table.shape[1] + "|", *rows]) + "\n"


def latex(table: "pd.DataFrame") -> str:
    def escaped(cell: str) -> str:
        return re.sub(r"[&%$#_{}λ±−–\\]", lambda match: LATEX.get(match[0], "\\" + match[0]), cell)

    head, *rows = (" & ".join(map(escaped, row)) + r" \\" for row in _rows(table))
    return "\n".join(
        [rf"\begin{{tabular}}{{{'l' * table.shape[1]}}}", head, r"\hline", *rows, r"\end{tabular}", ""]
    )


def web(table: "pd.DataFrame") -> str:
    head, *rows = (list(map(html.escape, row)) for row in _rows(table))
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f'<table class="dl-table"><tr><th>{"</th><th>".join(head)}</th></tr>{body}</table>'


def plain(words: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"([\\`*_\[\]<>|~$#&!])", r"\\\1", " ".join(words.split()))


def _rows(table: "pd.DataFrame") -> list[list[str]]:
    cells = written(table)
    return [list(cells.columns), *cells.to_numpy().tolist()]


def _heading(name: str) -> str:
    return HEADINGS.get(name, name[:1].upper() + name[1:].replace("_", " "))


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.0f}" if value.is_integer() and abs(value) < 1e9 else figure(value, 4)
    return str(value)
