"""What every tracker shares: checks of its input, the delay, and calibrated intervals."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from driftlab.arrays import Floats, finite
from driftlab.parameters import Configurable, Number, brief
from driftlab.trackers.intervals import Calibration

DELAY = Number(
    default=0,
    low=0,
    high=100_000,
    label="Rows ahead (delay)",
    help="Each row is predicted from the rows that came at least this many before the previous one. "
    "At 0, copying the last reading often wins.",
    shared=True,
)


class Estimator(Protocol):
    """A method's state. Both calls return two rows: the mean and the variance, NaN where unknown."""

    def learn(self, x: Floats, y: Floats, at: Floats) -> Floats:
        """For each i in turn: estimate at `at[i]`, then learn from (x[i], y[i])."""

    def read(self, at: Floats) -> Floats:
        """The present estimates."""


class Forecast(NamedTuple):
    """What a tracker said of each row before it learned from it. The interval is the 90% one."""

    mean: Floats
    variance: Floats
    low: Floats
    high: Floats


@dataclass(eq=False)
class Tracker(Configurable):
    """Follows y as a function of x, and its noise. A method supplies `_new_estimator`."""

    x_range: tuple[float, float]
    _: KW_ONLY
    delay: int = DELAY.field()

    def __post_init__(self) -> None:
        super().__post_init__()
        ends = finite("x_range", self.x_range)
        if ends.shape != (2,) or not ends[1] - ends[0] >= 1e-100:
            raise ValueError(f"x_range must be (low, high) with low below high, not {brief(self.x_range)}")
        self.x_range = (float(ends[0]), float(ends[1]))
        self._estimator = self._new_estimator()
        # Delayed forecasts come from a twin that gets each row `delay` rows late.
        self._twin = self._new_estimator() if self.delay else self._estimator
        self._waiting = np.empty((2, 0))
        self._calibration = Calibration(self.x_range, self.delay)

    def update(self, x: ArrayLike, y: ArrayLike) -> None:
        """Learn from numbers or arrays, in stream order."""
        self._absorb(x, y)

    def test_then_train(self, x: ArrayLike, y: ArrayLike) -> Forecast:
        """`update`, and return the forecast of each row i from the rows up to i − 1 − delay."""
        (mean, variance), half_width = self._absorb(x, y)
        return Forecast(mean, variance, mean - half_width, mean + half_width)

    def estimate(self, x: ArrayLike) -> Floats:
        """The mean and the variance at once, as two rows."""
        return self._estimator.read(finite("x", x).ravel())

    def predict(self, x: ArrayLike) -> Any:
        """The function at x; NaN where there is no estimate."""
        return _shaped(self.estimate(x)[0], x)

    def predict_variance(self, x: ArrayLike) -> Any:
        """The variance of the noise at x; NaN where there is no estimate."""
        return _shaped(self.estimate(x)[1], x)

    def predict_interval(self, x: ArrayLike, level: float = 0.9) -> tuple[Any, Any]:
        """The ends of the interval that holds a new y at x with probability `level`."""
        at = finite("x", x).ravel()
        mean, variance = self._estimator.read(at)
        half_width = self._calibration.multiplier(at, level) * np.sqrt(variance)
        return _shaped(mean - half_width, x), _shaped(mean + half_width, x)

    @property
    def status(self) -> dict[str, float]:
        """Figures that show what a self-tuning method is doing now."""
        return {}

    def _new_estimator(self) -> Estimator:
        raise NotImplementedError

    def _absorb(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        xs, ys = finite("x", x), finite("y", y)
        if xs.ndim > 1 or ys.ndim > 1:
            raise ValueError(f"x and y must be one-dimensional, not of shapes {xs.shape} and {ys.shape}")
        if len(xs) != len(ys):
            raise ValueError(f"x and y must have the same length, not {len(xs)} and {len(ys)}")
        forecast = self._estimator.learn(xs, ys, xs)
        if self.delay:
            forecast = self._delayed_forecast(xs, ys)
        return forecast, self._calibration.learn(xs, ys, forecast)

    def _delayed_forecast(self, x: Floats, y: Floats) -> Floats:
        queue = np.concatenate([self._waiting, [x, y]], axis=1)
        due = max(queue.shape[1] - self.delay, 0)
        self._waiting = queue[:, due:].copy()
        forecast = np.full((2, len(x)), np.nan)
        forecast[:, len(x) - due :] = self._twin.learn(queue[0, :due], queue[1, :due], x[len(x) - due :])
        return forecast


def _shaped(values: Floats, like: Any) -> Any:
    shape = np.shape(like)
    return values.reshape(shape) if shape else float(values[0])
