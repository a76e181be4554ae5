"""Clocks, and Markdown tables that are printed row by row."""

from collections.abc import Callable, Iterable
from time import perf_counter

MISSED: list[str] = []


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The best of some repeats."""
    times = []
    for _ in range(repeats):
        began = perf_counter()
        work()
        times.append(perf_counter() - began)
    return min(times)


def in_turn(works: Iterable[Callable[[], object]], rounds: int) -> list[float]:
    """The best time of each. They alternate, as a shared machine's speed changes from second to second."""
    works = list(works)
    times = [[seconds(work) for work in works] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def duration(value: float) -> str:
    unit, scale = next((u, s) for u, s in [("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 0)] if value >= s)
    return f"{float(f'{value / (scale or 1e-9):.3g}'):g} {unit}"


def table(title: str, *headings: str) -> None:
    print(f"\n## {title}\n")
    row(*headings)
    print("|---" * len(headings) + "|")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def races(title: str) -> None:
    table(title, "Job", "Ours", "Peer", "Its time", "Ratio", "Target")


def race(job: str, ours: float, peer: str, theirs: float, faster: float = 0, within: float = 0) -> None:
    """A target is to be `faster` times faster, or to take at most `within` times as long."""
    ratio = f"{theirs / ours:,.1f}× faster" if ours < theirs else f"{ours / theirs:,.2f}× as long"
    target = f"{faster:g}× faster" if faster else f"at most {within:g}×" if within else ""
    met = theirs / ours >= faster and (not within or ours / theirs <= within)
    row(job, duration(ours), peer, duration(theirs), ratio, judged(job, target, met))


def judged(job: str, target: str, met: bool) -> str:
    if not met:
        MISSED.append(job)
    return target and f"{target}: {'met' if met else '**missed**'}"
