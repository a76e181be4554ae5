"""Concept memory against the paper's D25, a well-trained MLP and River's adaptive random forest.

python -m benchmarks.concept_memory
"""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from time import process_time

import pandas as pd

import driftlab as dl
from driftlab.learners.base import Learner
from driftlab.learners.peers import AdaptiveForest
from driftlab.streams.base import LabelStream
from driftlab.streams.label_scenario import LabelScenario
from driftlab.streams.label_scenarios import SEA, Clusters, NoDrift, Rotating

PAPER_SEEDS, FAMILY_SEEDS, FILE_SEEDS = range(150), range(10), range(5)  # the design used seeds from 5000 on
DATA = Path(__file__).parents[2] / "shared" / "data"

OURS, ARF, ROW_BY_ROW = "Concept memory", "ARFClassifier", "Concept memory, labels row by row"
NETWORKS: dict[str, Callable[..., Learner]] = {
    "D25": partial(dl.DropoutMLP, rate=0.25),
    "Well-trained MLP": partial(dl.MLP, optimiser="adam", learning_rate=0.01, steps=5),
}
PEERS = NETWORKS | {ARF: AdaptiveForest}
LEARNERS = {OURS: dl.ConceptMemory} | PEERS
PAPERS = "The paper's"
FAMILIES: dict[str, Callable[..., LabelStream]] = {
    PAPERS: Clusters,
    "3 concepts": partial(Clusters, concepts=3),
    "4 concepts": partial(Clusters, concepts=4),
    "Gradual": partial(Clusters, transition="gradual"),
    "Incremental": partial(Clusters, transition="incremental"),
    "10 features": partial(Clusters, features=10),
    "10% label noise": partial(Clusters, noise=0.1),
    "3 classes": partial(Clusters, classes=3),
    "Random corners": partial(Clusters, random_corners=True),
    "No drift": NoDrift,
    "No concept returns": partial(Clusters, returning=False),
    "Labels only: rotating boundary": Rotating,
    "Labels only: SEA thresholds": SEA,
}
# Each file's label, and the least lead over ARFClassifier that is wanted in chunks of 100.
FILES = {
    "elecNormNew.arff": ("class", -0.01),
    "datatraining.txt": ("Occupancy", -0.01),
    "usenet1.arff": ("interesting", 0.05),
}
CHUNK_SIZES = (100, 1, 10, 1000)


def score(learner: Learner, stream: LabelStream, row_by_row: bool = False) -> dict[str, float]:
    if isinstance(stream, LabelScenario):
        stream.bayes()  # rows are drawn once and kept, so no learner is charged for that
    began = process_time()
    result = dl.classify(learner, stream, row_by_row=row_by_row)
    return {"seconds": process_time() - began} | result.summary()


def compare(
    streams: Iterable[tuple[int, LabelStream]], learners: dict[str, Callable[..., Learner]]
) -> pd.DataFrame:
    """A row for each learner and seed."""
    scores = {
        (name, seed): score(learner(seed=seed), stream, row_by_row=name == ROW_BY_ROW)
        for seed, stream in streams
        for name, learner in learners.items()
    }
    return pd.DataFrame(scores).T.rename_axis(["learner", "seed"])


def means(scores: pd.DataFrame, figure: str) -> pd.Series:
    return scores[figure].groupby("learner", sort=False).mean()


def speed_up(scores: pd.DataFrame) -> float:
    seconds = means(scores, "seconds")
    return seconds[ARF] / seconds[OURS]


def with_error(values: pd.Series, digits: int = 4) -> str:
    return f"{values.mean():.{digits}f} ± {values.sem():.{digits}f}"


def show(title: str, head: list[str], rows: Iterable[Iterable[object]]) -> None:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in [head, *rows]]
    print(f"## {title}\n", lines[0], "|---" * len(head) + "|", *lines[1:], "", sep="\n")


def show_targets(
    paper: pd.DataFrame, families: dict[str, pd.DataFrame], files: dict[tuple[str, int], pd.DataFrame]
) -> None:
    ours, loss = paper.loc[OURS], means(paper, "loss")
    errors = [means(scores, "error_above_bayes") for scores in families.values()]
    targets = [
        ("Error above Bayes", ours["error_above_bayes"].mean(), "≤", 0.006),
        ("Restoration time", ours["restoration_time"].mean(), "≤", 0.0012),
        ("Share of streams that end with two concepts", (ours["stored"] == 2).mean(), "≥", 0.9),
        ("Loss, against D25's", loss[OURS], "≤", loss["D25"]),
        ("Loss, labels row by row", loss[ROW_BY_ROW], "≤", 0.06),
        ("Families ahead of all three peers", sum(e.idxmin() == OURS for e in errors), "≥", len(errors)),
        (f"Times faster than {ARF}, on the paper's streams", speed_up(families[PAPERS]), "≥", 20),
    ]
    for (name, size), scores in files.items():
        if size == 100:
            accuracy = means(scores, "accuracy")
            targets.append(
                (f"Accuracy less {ARF}'s, {name}", accuracy[OURS] - accuracy[ARF], "≥", FILES[name][1])
            )
    rows = [
        (
            name,
            f"{value:.3g}",
            f"{sign} {goal:.3g}",
            "yes" if (value <= goal if sign == "≤" else value >= goal) else "**no**",
        )
        for name, value, sign, goal in targets
    ]
    show("Targets", ["Figure", "Measured", "Target", "Met"], rows)


def show_paper(paper: pd.DataFrame) -> None:
    figures = {
        "accuracy": 4,
        "error_above_bayes": 4,
        "restoration_time": 5,
        "loss": 3,
        "regained": 3,
        "drift_cost": 0,
        "seconds": 3,
    }
    head = [
        "Learner",
        "Accuracy",
        "Error above Bayes",
        "Restoration time",
        "Loss",
        "Regained",
        "Drift cost",
        "CPU s",
    ]
    rows = [
        [name, *(with_error(scores[figure], digits) for figure, digits in figures.items())]
        for name, scores in paper.groupby("learner", sort=False)
    ]
    show(f"The paper's streams ({len(PAPER_SEEDS)} seeds)", head, rows)


def show_families(families: dict[str, pd.DataFrame]) -> None:
    rows = [
        [
            family,
            *(with_error(scores.loc[name, "error_above_bayes"]) for name in LEARNERS),
            f"{means(scores, 'stored')[OURS]:.1f}",
            f"{speed_up(scores):.0f}",
        ]
        for family, scores in families.items()
    ]
    head = ["Family", *LEARNERS, "Concepts stored", f"Times faster than {ARF}"]
    show(f"Error above Bayes by family ({len(FAMILY_SEEDS)} seeds)", head, rows)


def show_files(files: dict[tuple[str, int], pd.DataFrame]) -> None:
    rows = [
        [
            *case,
            *(with_error(scores.loc[name, "accuracy"], 3) for name in LEARNERS),
            f"{means(scores, 'stored')[OURS]:.1f}",
            f"{speed_up(scores):.1f}",
        ]
        for case, scores in files.items()
    ]
    head = ["File", "Chunk size", *LEARNERS, "Concepts stored", f"Times faster than {ARF}"]
    show(f"Accuracy on real files ({len(FILE_SEEDS)} seeds)", head, rows)


def show_defeats(cases: dict[str, pd.DataFrame]) -> None:
    rows = []
    for case, scores in cases.items():
        accuracy = scores["accuracy"].unstack("learner")
        for name in filter(accuracy.columns.__contains__, PEERS):
            lead = accuracy[OURS] - accuracy[name]
            if lead.min() < 0:
                rows.append(
                    [
                        case,
                        name,
                        f"{(lead < 0).sum()} of {len(lead)}",
                        f"{lead.min():+.4f}",
                        f"{lead.mean():+.4f}",
                    ]
                )
    show(
        "Every case where a peer is more accurate",
        ["Case", "Peer", "Runs lost", "Our worst lead", "Our mean lead"],
        rows,
    )


def compare_on_files() -> dict[tuple[str, int], pd.DataFrame]:
    files = {}
    for name, (target, _) in FILES.items():
        table = dl.read_table(DATA / name)
        for size in CHUNK_SIZES:
            stream = dl.RecordedLabels(table, dl.LabelColumns(target=target, chunk_size=size))
            files[name, size] = compare([(seed, stream) for seed in FILE_SEEDS], LEARNERS)
    return files


def main() -> None:
    compare([(0, Clusters(chunks=100, random_corners=True))], LEARNERS)  # compile and import, untimed
    paper_learners = {OURS: dl.ConceptMemory, ROW_BY_ROW: dl.ConceptMemory} | NETWORKS
    paper = compare(((seed, Clusters(seed=seed)) for seed in PAPER_SEEDS), paper_learners)
    families = {
        name: compare(((seed, family(seed=seed)) for seed in FAMILY_SEEDS), LEARNERS)
        for name, family in FAMILIES.items()
    }
    files = compare_on_files() if DATA.is_dir() else {}
    show_targets(paper, families, files)
    show_paper(paper)
    show_families(families)
    if files:
        show_files(files)
    else:
        print("The real files are not at ../shared/data, so they were skipped.\n")
    by_file = {f"{name}, chunks of {size}": scores for (name, size), scores in files.items()}
    show_defeats({f"{PAPERS}, all seeds": paper} | families | by_file)


if __name__ == "__main__":
    main()
