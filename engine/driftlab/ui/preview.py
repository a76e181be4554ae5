"""The view for a slider's value while it is still held."""

from dataclasses import replace

from driftlab.evaluation.runs import finished_runs
from driftlab.experiment import TRACKING, Experiment
from driftlab.figures.views import view
from driftlab.ui.visit import VISITS

LONGEST_PREVIEW = 1_000_000  # rows; a longer stream is redrawn when the slider is released


def payload(secret: str, experiment: str, change: tuple[str, float], known: list[str]) -> bytes:
    if (visit := VISITS.get(secret)) is None:
        raise ValueError("this visit is over")
    path, value = change
    changed = Experiment.from_json(experiment).set(str(path), value)
    if changed.problem is not TRACKING or not path.startswith("models.") or "focus" not in changed.analysis:
        raise ValueError("only a tracker's settings have a preview")
    if visit.lab.stream(changed).length > LONGEST_PREVIEW:
        raise ValueError(f"the stream is longer than {LONGEST_PREVIEW:,} rows")
    visit.lab.run(changed.only(changed.models[int(path.split(".")[1])]))
    drawn = view(finished_runs(visit.lab, changed))
    return replace(drawn, context={"secret": secret, "experiment": experiment}).payload(set(known))
