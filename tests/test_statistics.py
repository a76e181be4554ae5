import numpy as np
import pandas as pd
import pytest

from driftlab.evaluation.statistics import holm, margin, pairwise, streams_needed, wilcoxon


def test_rounding_does_not_split_ties():
    a, b = np.array([0.8, 0.3, 0.6, 0.9, 0.75, 0.95]), np.array([0.7, 0.4, 0.5, 0.7, 0.45, 0.55])
    assert wilcoxon(a, b) == wilcoxon(a * 1e-20, b * 1e-20) == pytest.approx(0.125)


def test_a_sample_compared_with_itself_has_no_winner():
    table = pairwise(pd.DataFrame({"a": [0.1, 0.5, 0.7], "b": [0.1, 0.5, 0.7]}), True, 0.99)
    assert not table.isna().any(axis=None)
    assert table.loc[0, ["p", "ties", "effect", "significant"]].tolist() == [1, 3, 0, False]


def test_holm_on_a_worked_example():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_the_margin_is_students():
    assert margin([1, 2, 3, 4, 5], 0.95) == pytest.approx(2.776445 * 0.5**0.5)


@pytest.mark.parametrize("higher_is_better", [True, False])
def test_the_fewest_streams_that_can_be_significant(higher_is_better):
    assert streams_needed(1, 0.99) == 8
    for streams in (7, 8):
        scores = pd.DataFrame({"low": 0.0, "high": np.arange(1.0, streams + 1)})
        row = pairwise(scores, higher_is_better, 0.99).iloc[0]
        assert (row.leader, row.wins) == ("high" if higher_is_better else "low", streams)
        assert row.significant == (streams == 8)
