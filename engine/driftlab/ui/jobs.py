"""Work on background threads, which shows its progress and stops when nobody waits for it."""

from collections.abc import Callable, Collection, Hashable
from concurrent.futures import CancelledError, Future, wait
from threading import Lock, Thread
from time import monotonic, sleep
from typing import Any

import streamlit as st

from driftlab.evaluation.tracking import Progress

ABANDONED = 60.0  # seconds without a look from its page
QUIET = 0.3  # seconds before a wait shows a progress bar

_TURN = Lock()


def in_turns(work: Callable[[Progress], Any], progress: Progress) -> Any:
    """Work that holds the GIL takes turns, step by step, or a class's worth of it would starve the pages."""

    def between_steps(share: float) -> None:
        progress(share)
        _TURN.release()
        sleep(0.001)
        _TURN.acquire()

    with _TURN:
        return work(between_steps)


class Job:
    def __init__(self, work: Callable[[Progress], Any]) -> None:
        self.future: Future[Any] = Future()
        self.share, self.cancelled, self.watched = 0.0, False, monotonic()
        Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self.future.set_result(work(self._progress))
        except Exception as error:
            self.future.set_exception(error)

    def _progress(self, share: float) -> None:
        self.share = share
        self.cancelled |= monotonic() - self.watched > ABANDONED
        if self.cancelled:
            raise CancelledError


class Jobs:
    """One visitor's."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job] = {}
        self.declined: Hashable = None  # the work that the visitor has cancelled

    def keep(self, wanted: Collection[Hashable]) -> None:
        for key, job in list(self._jobs.items()):
            if key not in wanted or job.cancelled:
                job.cancelled = True
                self._jobs.pop(key, None)

    def stop(self) -> None:
        """Cancel all, and give them a moment to end."""
        futures = [job.future for job in list(self._jobs.values())]
        self.keep([])
        wait(futures, 1)

    def start(self, key: Hashable, work: Callable[[Progress], Any]) -> Job:
        return self._jobs.get(key) or self._jobs.setdefault(key, Job(work))

    def result(self, key: Hashable) -> Any:
        """None, unless the job has ended."""
        job = self._jobs.get(key)
        return job.future.result() if job and job.future.done() else None

    def wait(self, jobs: list[Job], what: str, cancel: Hashable = None) -> None:
        """Return when all are done. A change of any control ends the wait at the bar's next step."""
        futures = [job.future for job in jobs]
        slot = st.empty()  # always there, so that what follows keeps its place in the page
        if not wait(futures, QUIET).not_done:
            return
        with slot.container(key=f"progress {what}", horizontal=True, vertical_alignment="center"):
            bar = st.progress(0.0, what)
            if cancel:
                st.button("Cancel", on_click=setattr, args=(self, "declined", cancel), help="Stop this work.")
        while wait(futures, 0.1).not_done:
            for job in jobs:
                job.watched = monotonic()
            share = sum(1 if job.future.done() else job.share for job in jobs) / len(jobs)
            bar.progress(
                share, what if share else f"{what} (the first run after installing also compiles it)"
            )
        slot.empty()
