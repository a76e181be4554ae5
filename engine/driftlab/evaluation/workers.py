"""Where a batch of runs goes: to a Dask cluster, to worker processes, or to threads.

Short runs spend much of their time in Python, so they go to processes. Long ones go to threads, where they
can be cancelled midway; so do those on a file, whose rows then stay where they are.
"""

import os
import signal
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread
from typing import Any

from joblib import Parallel, parallel_config
from joblib.parallel import LokyBackend

from driftlab.evaluation.lab import Lab

AS_FINISHED: dict[str, Any] = {"return_as": "generator_unordered", "batch_size": 1}
IDLE_SECONDS = 3600

# To cancel a batch is no mistake.
warnings.filterwarnings("ignore", r"\d+ tasks .*adjusting the input task iterator", UserWarning, "joblib")


class SharedProcesses(LokyBackend):
    """All visitors share the workers, so a cancelled batch stops sending tasks and kills none."""

    def abort_everything(self, ensure_ready: bool = True) -> None:
        pass


@contextmanager
def parallel(lab: Lab, processes: bool) -> Iterator[tuple[Parallel, bool]]:
    """A joblib runner, and whether its tasks share this process's memory."""
    if lab.scheduler:
        try:
            from distributed import Client
        except ImportError:
            raise ValueError("a scheduler needs Dask, which the extra driftlab[dask] installs") from None
        with Client(lab.scheduler, timeout=10), parallel_config(backend="dask"):
            yield Parallel(-1, **AS_FINISHED), False
    elif processes and lab.workers != 1:
        options = {"initializer": _start_worker, "initargs": (os.getpid(),)}
        options |= {"max_nbytes": None, "idle_worker_timeout": IDLE_SECONDS}
        yield Parallel(lab.workers, backend=SharedProcesses(), **AS_FINISHED, **options), False
    else:
        yield Parallel(lab.workers, backend="threading", **AS_FINISHED), True


def _start_worker(parent: int) -> None:
    """A worker yields to the pages, leaves Ctrl-C to its parent, and never outlives it."""
    if hasattr(os, "nice"):
        os.nice(15)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_follow, args=(parent,), daemon=True).start()


def _follow(parent: int) -> None:
    # On Windows a launcher stands between them, and a parent's number outlives it.
    while os.getppid() == parent or os.name == "nt":
        time.sleep(1)
    os._exit(0)
