import numpy as np
import pytest

from driftlab.learners.detectors import DDM, DETECTORS, new_detector

EVERY = pytest.mark.parametrize("name", DETECTORS)
RARE, FREQUENT = np.arange(500) % 10 == 9, np.arange(500) % 2 == 1


def first_alarm(name, wrong, size=50):
    """The first row of the chunk that raises it."""
    detector = new_detector(name, 1.5)
    return next((i for i in range(0, len(wrong), size) if detector.fires(wrong[i : i + size])), None)


@EVERY
@pytest.mark.parametrize("size", [1, 50])
@pytest.mark.parametrize("wrong", [False, True])
def test_no_alarm_where_there_is_no_spread(name, wrong, size):
    assert first_alarm(name, np.full(200, wrong), size) is None


@EVERY
def test_only_a_rise_in_errors_raises_an_alarm(name):
    assert 500 <= first_alarm(name, np.append(RARE, FREQUENT)) < 800
    assert first_alarm(name, np.append(FREQUENT, RARE)) is None


@pytest.mark.parametrize("sigmas, errors, fires", [(1.5, 13, False), (1.5, 15, True), (3, 15, False)])
def test_ddms_threshold(sigmas, errors, fires):
    # After 10 errors in 100 rows the limit at 1.5σ is 0.145. 23 in 200 give p + s = 0.138, and 25 give 0.148.
    detector = DDM(sigmas)
    assert not detector.fires(np.arange(100) < 10)
    assert detector.fires(np.arange(100) < errors) == fires
