"""Compiles a model in another process, where it holds up no page, so that this one need only load it."""

import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from importlib import import_module
from threading import Lock

from driftlab.catalogue import LEARNERS, TRACKERS
from driftlab.compiled import cache_folder
from driftlab.evaluation.batch import MANY
from driftlab.evaluation.lab import Lab, evaluate
from driftlab.evaluation.running import run
from driftlab.experiment import Experiment

MODELS = ("adaptive", "d25", "memory", "local_linear", "series", "last_value")

_LOCKS: dict[str, Lock] = defaultdict(Lock)


def compile_apart(name: str) -> None:
    """Return once a model's compiled code is on disk."""
    done = cache_folder((TRACKERS | LEARNERS)[name].kind) / f"{name}-{sys.implementation.cache_tag}.compiled"
    with _LOCKS[name], suppress(OSError):  # without a cache on disk, the model compiles on first use
        if name in MODELS and not done.exists():
            subprocess.run([sys.executable, "-m", __name__, name], check=False, capture_output=True)
            done.touch()


def exercise(name: str) -> None:
    stream = {"name": "recurring", "length": 1000} if name in TRACKERS else {"name": "clusters", "chunks": 20}
    trial = Experiment.of(stream, [name])
    evaluate(trial, Lab().stream(trial), **{"band": True} if name in TRACKERS else {"frames": 2})


def warm() -> None:
    """Get every page's models and libraries ready."""
    for name in MODELS:
        compile_apart(name)
        exercise(name)
    import_module("scipy.stats")
    study = {"name": "study", "seeds": MANY}
    run(
        Experiment.of({"name": "sudden", "length": 100}, ["forgetting", "window"], analysis=study)
    )  # the workers


if __name__ == "__main__":
    exercise(sys.argv[1])
