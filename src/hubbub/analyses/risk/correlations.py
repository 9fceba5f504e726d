"""Pearson correlations of series with gaps, and 95% intervals that allow for autocorrelation."""

from typing import NamedTuple

import numpy as np

from hubbub.analyses.noise import Floats
from hubbub.intervals import Z95

LEAST_PAIRS = 6
_MOST_LAGS = 10


class Estimate(NamedTuple):
    r: float
    low: float
    high: float


def pearson(x: Floats, y: Floats) -> float:
    """Over the periods that both have; NaN if those are few, or if either is constant."""
    both = np.isfinite(x + y)
    if both.sum() < LEAST_PAIRS or not (np.ptp(x[both]) and np.ptp(y[both])):
        return np.nan
    return float(np.corrcoef(x[both], y[both])[0, 1])


def estimate(x: Floats, y: Floats) -> Estimate:
    r = pearson(x, y)
    if np.isnan(r):
        return Estimate(r, r, r)
    middle = np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12))
    reach = Z95 / np.sqrt(max(_independent_pairs(x, y) - 3, 0.5))
    return Estimate(r, min(np.tanh(middle - reach), r), max(np.tanh(middle + reach), r))


def difference(first: Floats, second: Floats, y: Floats) -> Estimate:
    """How much more `first` correlates with `y` than `second` does, by Zou's (2007) interval."""
    a, b = estimate(first, y), estimate(second, y)
    shared = pearson(np.where(np.isfinite(y), first, np.nan), second)
    linked = (shared - a.r * b.r / 2) * (1 - a.r**2 - b.r**2 - shared**2) + shared**3
    linked = np.clip(linked / max((1 - a.r**2) * (1 - b.r**2), 1e-12), -1, 1)

    def reach(one: float, other: float) -> float:
        return float(np.sqrt(np.maximum(one**2 + other**2 - 2 * linked * one * other, 0)))

    gain = a.r - b.r
    return Estimate(
        gain, gain - reach(a.r - a.low, b.high - b.r), gain + reach(a.high - a.r, b.r - b.low)
    )


def _independent_pairs(x: Floats, y: Floats) -> float:
    """Bartlett's formula: the periods of two sluggish series are worth fewer independent ones."""
    both = np.isfinite(x + y)
    centred = np.where(both, [x - x[both].mean(), y - y[both].mean()], 0)
    lags = range(1, min(both.sum() // 4, _MOST_LAGS) + 1)
    echoes = [(centred[:, lag:] * centred[:, :-lag]).sum(axis=1).prod() for lag in lags]
    return float(both.sum() / max(1 + 2 * sum(echoes) / (centred**2).sum(axis=1).prod(), 1))
