from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import driftlab as dl
from driftlab.evaluation import lab
from driftlab.evaluation.papers.claims import Claim
from driftlab.evaluation.running import run_in
from driftlab.figures import tables

SHORT = {"name": "moving", "length": 4000, "speed": 10}
STUDY = dl.Experiment.of(
    SHORT, ["window", "stationary"], analysis={"name": "study", "seeds": 9, "also": ["sudden"]}
)


@pytest.fixture
def forget(monkeypatch):
    return lambda: monkeypatch.setattr(lab, "_SCORES", lab.Memo(1000))


@pytest.fixture(scope="module")
def swept():
    return dl.run(dl.Experiment.of(SHORT, ["forgetting"], analysis="sweep"), workers=1)


def test_a_sweeps_point_is_the_mean_of_plain_runs(swept):
    memories = swept.curve(1).index
    assert memories.tolist() == sorted(set(np.geomspace(5, 4000, 60).round()))
    runs = [
        dl.track(dl.WindowTracker((-3, 3), W=memories[30]), dl.scenario(**SHORT, seed=s)) for s in range(3)
    ]
    assert swept.curve(1)["mean"].iloc[30] == pytest.approx(np.mean([run.amse() for run in runs]))
    squared = np.mean([run.rmse[0] ** 2 @ run.weights for run in runs])
    assert sum(
        swept.curve(1, f"amse_{part}")["mean"].iloc[30] for part in ("bias2", "scatter")
    ) == pytest.approx(squared)


def test_the_u_shape_is_noise_on_one_side_and_lag_on_the_other(swept):
    bias, scatter = (swept.curve(0, f"amse_{part}")["mean"] for part in ("bias2", "scatter"))
    assert scatter[5] > bias[5] and bias[4000] > scatter[4000]
    best, mean = swept.best(0), swept.curve(0)["mean"]
    assert best.score == mean.min() and best.near == mean.index[mean <= 1.05 * mean.min()].tolist()
    assert [model.name for model in swept.experiment.models] == ["forgetting", "window", "adaptive"]


def test_a_streams_setting_is_swept_for_every_classifier():
    stream, analysis = (
        {"name": "clusters", "chunks": 60},
        {"name": "sweep", "across": "stream.noise", "seeds": 1},
    )
    swept = dl.run(dl.Experiment.of(stream, ["trained_mlp", "d25"], analysis=analysis), workers=1)
    assert swept.varied == [0, 1]
    assert swept.best(0).value == 0 and swept.curve(0)["mean"][0.5] == pytest.approx(0.5, abs=0.03)


def test_a_study_does_not_depend_on_the_number_of_workers(forget):
    forget()
    alone = dl.run(STUDY, workers=1)
    forget()
    pd.testing.assert_frame_equal(dl.run(STUDY, workers=2).runs, alone.runs, check_exact=True)
    assert alone.scores.shape == (18, 2)
    single = dl.run(alone.single("sudden", 4))
    assert single.stream.length == 4000
    assert single.table["amse"].tolist() == alone.scores.loc["sudden", 4].tolist()


def test_the_matrix_marks_the_better_column():
    study = dl.run(STUDY.set("models.0.W", 500))
    assert study.matrix.to_numpy().tolist() == [["−", "−"], ["+", "−"]]
    assert "significantly better than every other" in study.conclusion
    assert "at least 8" in dl.run(STUDY.set("analysis.seeds", 3)).conclusion


def test_a_model_compared_with_itself_has_no_winner():
    study = dl.run(replace(STUDY, models=STUDY.models[:1] * 2))
    assert (study.matrix == "−").all(axis=None) and study.pairs["p"].tolist() == [1]


def test_raising_from_progress_cancels_and_keeps_what_had_finished(forget):
    def cancel(share):
        if share > 0.3:
            raise InterruptedError

    forget()
    rows = []
    with pytest.raises(InterruptedError):
        run_in(lab.Lab(workers=1), STUDY, cancel, on_row=rows.append)
    assert 10 < len(rows) < 14
    shares = []
    run_in(lab.Lab(workers=1), STUDY, shares.append)
    assert shares[0] > 0.3


@pytest.mark.parametrize("section", ["growing", "moving", "noisy"])
def test_jaworskis_choices_are_within_five_percent_of_our_minimum(section):
    paper = dl.run(dl.Experiment.of("moving", ["window"], analysis={"name": "paper", "section": section}))
    assert [claim.verdict for claim in paper.claims[:2]] == ["✓ Reproduced"] * 2


def test_a_verdict_follows_from_the_numbers():
    assert Claim("a", "b", False, "why").verdict == "✗ Not reproduced: why"


def test_tables_keep_users_words_as_text():
    table = pd.DataFrame({"model": ["a|b_c <i> 5% λ"], "amse": [0.123456]})
    assert tables.markdown(table).splitlines()[2] == r"| a\|b\_c \<i\> 5% λ | 0.1235 |"
    assert r"a|b\_c <i> 5\% $\lambda$ & 0.1235 \\" in tables.latex(table)
    assert "&lt;i&gt;" in tables.web(table)
