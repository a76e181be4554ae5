import numpy as np
import pytest

from driftlab.evaluation.recovery import detection, recovery

DIP = [0.9, 0.9, 0.9, 0.9, 0.45, 0.7, 0.88, 0.9, 0.9, 0.9]


@pytest.mark.parametrize(
    "after, restoration_time, loss, regained",
    [
        ([0.45, 0.7, 0.88, 0.9, 0.9, 0.9], 0.2, 0.5, True),
        ([0.89, 0.9, 0.9, 0.8, 0.9, 0.9], 0, 0, True),
        ([0.35, 0.6, 0.7, 0.7, 0.7, 0.7], 0.2, 0.5, False),
        ([0.5, 0.5, 0.5, 0.5, 0.5, 0.5], 0, 0, False),
        ([0.9, 0.45, 0.9, 0.9, 0.9, 0.9], 0.1, 0.5, True),
        ([0.855, 0.9, 0.9, 0.9, 0.9, 0.9], 0, 0, True),
        ([0, 0, 0, 0, 0, 0], 0, 0, False),
    ],
)
def test_worked_examples(after, restoration_time, loss, regained):
    (row,) = recovery([0.9] * 4 + after, [4], window=2).itertuples()
    assert (row.restoration_time, row.loss) == pytest.approx((restoration_time, loss))
    assert row.regained == regained


def test_what_a_figure_draws():
    drawn = recovery(DIP, [4], window=2).loc[0, ["reference", "threshold", "t1", "t2", "lowest", "lowest_at"]]
    assert drawn.tolist() == pytest.approx([0.9, 0.855, 4, 6, 0.45, 4])


def test_windows_stay_within_their_own_segments():
    table = recovery([np.nan, 1, 1, 0.1, 0.8, 0.8, 0.3, 0.6], [6, 3])
    np.testing.assert_allclose(table[["before", "after", "until"]], [[1, 0.8, 6], [0.8, 0.6, 8]])


def test_the_fall_may_come_anywhere_in_a_transition():
    curve = [0.9] * 6 + [0.6, 0.9, 0.9, 0.9]
    assert recovery(curve, [3], window=2).loss[0] == 0
    assert recovery(curve, [(3, 5)], window=2).loss[0] == pytest.approx(1 / 3)


def test_drift_cost_is_not_won_by_never_adapting():
    costs = [recovery(curve, [4], 2, [0.9] * 10, 100).drift_cost[0] for curve in (DIP, DIP[:4] + [0.5] * 6)]
    assert costs == pytest.approx([67, 240])
    assert "drift_cost" not in recovery(DIP, [4])


def test_drifts_at_the_ends_and_none_at_all():
    assert recovery(DIP, [0, 9])[["restoration_time", "loss"]].notna().all(axis=None)
    assert recovery(DIP, []).empty and "loss" in recovery(DIP, [])


@pytest.mark.parametrize(
    "accuracy, drifts, window, cause",
    [
        (DIP, [10], 2, "from 0 to 9"),
        (DIP, [2.5], 2, "a drift must be"),
        (DIP, [(5, 3)], 2, "a drift must be"),
        (DIP, [(2, 6), 4], 2, "overlap"),
        (DIP, [4], 0, "window"),
        ([90, 45], [1], 2, "from 0 to 1 for each chunk"),
    ],
)
def test_bad_input_names_its_cause(accuracy, drifts, window, cause):
    with pytest.raises(ValueError, match=cause):
        recovery(accuracy, drifts, window)


def test_false_alarms_are_counted():
    assert detection([200, 530], [500], tolerance=100) == {"hits": 1, "delay": 30, "false_alarms": 1}
    assert detection([510, 520, 601], [500], tolerance=100) == {"hits": 1, "delay": 10, "false_alarms": 2}


def test_one_alarm_is_a_hit_for_one_drift_at_most():
    assert detection([15], [10, 14], tolerance=20) == {"hits": 1, "delay": 1, "false_alarms": 0}
    assert np.isnan(detection([], [10])["delay"])


def test_a_stray_dip_early_in_a_transition_does_not_hide_the_real_one():
    accuracy = [0.9] * 4 + [0.8, 0.9, 0.7, 0.45, 0.7] + [0.9] * 11
    row = recovery(accuracy, [(4, 8)], window=3).iloc[0]
    assert (row.t1, row.t2, row.loss) == (4, 9, pytest.approx(0.5))
