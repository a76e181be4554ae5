"""What a player asks the server for. Each answer leaves out the arrays that the player already has."""

from dataclasses import replace

from driftlab.evaluation.runs import finished_runs
from driftlab.experiment import TRACKING, Experiment
from driftlab.figures.views import view
from driftlab.ui.visit import VISITS, Visit

LONGEST_PREVIEW = 1_000_000  # rows; a longer stream is redrawn when the slider is released


def latest(secret: str, key: str, known: list[str]) -> bytes:
    """The view that the page has last given this player."""
    if (shown := _visit(secret).views.get(key)) is None:
        raise ValueError("this player has left the page")
    return shown.payload(set(known))


def preview(secret: str, experiment: str, change: tuple[str, float], known: list[str]) -> bytes:
    """The view for a slider's value while it is still held."""
    lab, (path, value) = _visit(secret).lab, change
    changed = Experiment.from_json(experiment).set(str(path), value)
    if changed.problem is not TRACKING or not path.startswith("models.") or "focus" not in changed.analysis:
        raise ValueError("only a tracker's settings have a preview")
    if lab.stream(changed).length > LONGEST_PREVIEW:
        raise ValueError(f"the stream is longer than {LONGEST_PREVIEW:,} rows")
    lab.run(changed.only(changed.models[int(path.split(".")[1])]))
    return replace(view(finished_runs(lab, changed)), experiment=experiment).payload(set(known))


def _visit(secret: str) -> Visit:
    if (visit := VISITS.get(secret)) is None:
        raise ValueError("this visit is over")
    return visit
