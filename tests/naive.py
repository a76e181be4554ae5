"""The first paper's equations as plain sums, to test the streaming code against."""

import numpy as np

PROFILES = {
    "epanechnikov": lambda u: 0.75 * (1 - u**2),
    "uniform": lambda u: 0.5 + 0 * u,
    "triangular": lambda u: 1 - abs(u),
    "biweight": lambda u: 15 / 16 * (1 - u**2) ** 2,
    "triweight": lambda u: 35 / 32 * (1 - u**2) ** 3,
    "tricube": lambda u: 70 / 81 * (1 - abs(u) ** 3) ** 3,
    "cosine": lambda u: np.pi / 4 * np.cos(np.pi / 2 * u),
}


def kernel(name, u):
    if name == "gaussian":
        return np.exp(-(u**2) / 2) / np.sqrt(2 * np.pi)
    return np.where(abs(u) <= 1, PROFILES[name](u), 0.0)


def estimates(x, y, grid, lam=1.0, W=None, D=2.0, H=0.3, name="epanechnikov"):
    """The mean (12, 15, 20) and both variances (26 or 28, and 25) on the grid, after all the samples."""
    count = np.arange(1, len(x) + 1)
    effective = np.minimum(count, W) if W else np.cumsum(lam ** (count - 1.0))
    h = (D * effective**-H)[:, None]
    k = kernel(name, (grid - x[:, None]) / h) / h
    squares = np.zeros(len(x))
    with np.errstate(invalid="ignore"):
        for n in count:
            age = n - count[:n]
            w = (age < W if W else lam**age)[:, None] * k[:n]
            R, f = y[:n] @ w, w.sum(axis=0)
            squares[n - 1] = (y[n - 1] - np.interp(x[n - 1], grid, R) / np.interp(x[n - 1], grid, f)) ** 2
        return R / f, squares @ w / f, (w * (y[:, None] - R / f) ** 2).sum(axis=0) / f
