"""Telling a difference from chance."""

from statistics import NormalDist
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hubbub.intervals import Z95

Floats = NDArray[np.floating]
Indices = NDArray[np.integer]

Value = TypeVar("Value", float, Floats)

FALSE_FINDINGS = 0.01
_ORDINARY_STEP = NormalDist().inv_cdf(0.75)  # The median size of a step by chance alone.


def standard_error(low: Value, high: Value) -> Value:
    """Of an estimate with this 95% interval."""
    return (high - low) / (2 * Z95)


def bar(tries: int = 1) -> float:
    """The standard errors that a difference must exceed when it is the largest of `tries`."""
    return NormalDist().inv_cdf(1 - FALSE_FINDINGS / 2 / max(tries, 1))


def latest_move(values: ArrayLike, errors: ArrayLike, *, tries: int = 1) -> int:
    """1 or -1 if the last value is above or below the one before beyond noise, and otherwise 0.

    Posts come in bursts, so series wobble more than their standard `errors` say. The earlier steps
    show by how much, and a move has to stand out from them too.
    """
    variances = np.square(errors)
    steps = np.diff(values) / np.sqrt(variances[1:] + variances[:-1])
    # One past incident makes two large steps, which a few imagined ordinary ones outvote.
    earlier = np.append(np.abs(steps[:-1]), [_ORDINARY_STEP] * 3)
    wobble = max(float(np.nanmedian(earlier)) / _ORDINARY_STEP, 1)
    return int(np.sign(steps[-1])) if abs(steps[-1]) > wobble * bar(tries) else 0


def latest_move_in_counts(counts: ArrayLike, *, tries: int = 1) -> int:
    # The square root of a count has the same standard error whatever the count.
    roots = np.sqrt(np.add(counts, 3 / 8))
    return latest_move(roots, np.full(len(roots), 0.5), tries=tries)
