from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from driftlab.evaluation.runs import Runs
from driftlab.evaluation.study import Studied
from driftlab.evaluation.sweep import Swept


class Claim(NamedTuple):
    claim: str
    ours: str
    holds: bool
    otherwise: str  # why not, should it fail

    @property
    def verdict(self) -> str:
        return "✓ Reproduced" if self.holds else f"✗ Not reproduced: {self.otherwise}"


@dataclass(frozen=True)
class Reproduction:
    section: str
    title: str
    claims: list[Claim]
    readings: list[str]  # what we had to choose where the paper is silent
    runs: Runs | None = None  # one stream, for the figures over time
    sweeps: list[Swept] = field(default_factory=list)
    studies: list[Studied] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)

    @property
    def table(self) -> pd.DataFrame:
        rows = [(claim.claim, claim.ours, claim.verdict) for claim in self.claims]
        return pd.DataFrame(rows, columns=["Claim", "Our figure", "Verdict"])

    @property
    def conclusion(self) -> str:
        what = "claims are reproduced" if self.runs else "things that it leads one to expect are so"
        return f"{self.title}: {sum(c.holds for c in self.claims)} of {len(self.claims)} {what}."
