"""Turns experiments into streams and runs, and remembers the results. A Lab holds at most one user's file."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import fields
from threading import Lock
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache

from driftlab.catalogue import LEARNERS
from driftlab.evaluation.classification import Classification, classify
from driftlab.evaluation.tracking import Progress, Tracking, track
from driftlab.experiment import TRACKING, Experiment
from driftlab.parts import Part
from driftlab.streams.files import EXAMPLE
from driftlab.streams.reading import Reading, read_table
from driftlab.streams.wording import listed

if TYPE_CHECKING:
    import pandas as pd

FRAMES = 120  # of a classifier's animation
HEAVIEST_CHUNK = 2e10  # a few seconds' work; a run can be cancelled only between chunks


class Memo:
    """A bounded cache that threads can share."""

    def __init__(self, size: int) -> None:
        self._items: LRUCache[Hashable, Any] = LRUCache(size)
        self._lock = Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._items.get(key)

    def put(self, key: Hashable, value: Any) -> Any:
        with self._lock:
            self._items[key] = value
        return value

    def fetch(self, key: Hashable, make: Callable[[], Any]) -> Any:
        found = self.get(key)
        return self.put(key, make()) if found is None else found


# Results on generated streams serve every visitor; those on a file stay in its Lab.
_RUNS, _SCORES = Memo(160), Memo(20_000)


class Lab:
    def __init__(self, data: bytes | None = None, workers: int = -1, scheduler: str | None = None) -> None:
        self.data, self.workers, self.scheduler = data, workers, scheduler
        self.sha256 = EXAMPLE if data is None else hashlib.sha256(data).hexdigest()
        self._tables, self._codes, self._streams = Memo(1), Memo(1), Memo(2)
        self._runs, self._scores = Memo(12), Memo(2000)

    def table(self, file: Part) -> "pd.DataFrame":
        from driftlab.streams.guesses import example_table

        if file["sha256"] == EXAMPLE:
            return self._tables.fetch(EXAMPLE, example_table)
        if (data := self.data) is None or file["sha256"] != self.sha256:
            given = (
                ": upload it in the page, or give it to the command as --data"
                if data is None
                else ", and the one given is another"
            )
            raise ValueError(
                f"this experiment needs the data file with SHA-256 {file['sha256'][:12]}…{given}"
            )
        options = {option.name: file[option.name] for option in fields(Reading)}
        return self._tables.fetch(tuple(options.values()), lambda: read_table(data, **options))

    def notes(self, experiment: Experiment) -> list[str]:
        """What was left out of a file or retyped, and why."""
        if not experiment.on_file:
            return []
        return [*self.stream(experiment).notes, *self.table(experiment.stream).attrs["notes"]]

    def unset_codes(self, experiment: Experiment) -> dict[str, str]:
        """Plain missing codes in the columns in use, each with a sentence that points it out."""
        if not experiment.on_file:
            return {}
        from driftlab.streams.guesses import suspect_codes

        file, stream = experiment.stream, self.stream(experiment)
        used = (
            [stream.x_name, stream.y_name] if experiment.problem is TRACKING else list(stream.feature_columns)
        )
        found = self._codes.fetch(file, lambda: suspect_codes(self.table(file)[used]))
        return {
            f"{code:g}": f"{code:g} looks like a code for a missing value, in {listed(names)}."
            for code, names in found.items()
        }

    def stream(self, experiment: Experiment) -> Any:
        if not experiment.on_file:
            return experiment.stream.build(seed=experiment.seed)
        return self._streams.fetch(experiment.stream, lambda: self._recorded(experiment.stream))

    def run(self, trial: Experiment, progress: Progress | None = None, export: Any = None) -> Any:
        """A one-model experiment, with all that its animation needs. To export, it is run afresh."""
        shown: dict[str, Any] = {"band": True} if trial.problem is TRACKING else {"frames": FRAMES}

        def make() -> Any:
            return evaluate(trial, self.stream(trial), progress=progress, export=export, **shown)

        runs = self._runs_for(trial)
        return runs.put(trial, make()) if export else runs.fetch(trial, make)

    def finished(self, trial: Experiment) -> Any:
        """What `run` gives, if it is at hand."""
        return self._runs_for(trial).get(trial)

    def scores(self, trial: Experiment) -> Memo:
        return self._scores if trial.on_file else _SCORES

    def _runs_for(self, trial: Experiment) -> Memo:
        return self._runs if trial.on_file else _RUNS

    def _recorded(self, file: Part) -> Any:
        stream = file.build().stream(self.table(file))
        if file.settings.get("detected"):
            alarms = classify(LEARNERS.part("trained_d25", sensitivity=3).build(), stream).alarms
            stream.mark((alarms * stream.chunk_size).tolist())
        return stream


def evaluate(trial: Experiment, stream: Any, **options: Any) -> Tracking | Classification:
    """Build a one-model experiment's model, and run it over the stream."""
    (model,) = trial.models
    if trial.problem is not TRACKING:
        ends = len(stream.feature_names) + len(stream.labels)
        work = stream.chunk_size * ends * model.settings.get("width", 0) * model.settings.get("steps", 0)
        if work > HEAVIEST_CHUNK:
            raise ValueError(
                f"chunk_size × (features + classes) × width × steps must be at most {HEAVIEST_CHUNK:,.0f}, "
                f"not {work:,}"
            )
        return classify(model.build(seed=trial.seed), stream, **options)
    if trial.delay >= stream.length - 1:
        raise ValueError(
            f"delay must leave some of the {stream.length:,} rows to predict, but it is {trial.delay:,}"
        )
    return track(model.build(x_range=stream.x_range, delay=trial.delay), stream, **options)
