"""How many comments are still to come.

The rate goes on as a power of the thread's age, set by how it has changed so far. Only ratios of
ages come into it, so what was learned at one length of period carries over to another.
"""

import numpy as np

from hubbub.analyses.forecast.threads import Threads
from hubbub.analyses.noise import Floats

# Of the terms in `_terms`: today's rate, falling in inverse proportion to age.
PLAIN = np.array([[0.0, 0, 0, 0], [-1, 0, 0, 0], [0, 0, 0, 0]])
_BURSTINESS = 0.5  # Past a few comments, a period's count is no surer for being larger.
_FADED = 0.2  # Of the busiest period's comments.


def expected(threads: Threads, weights: Floats) -> Floats:
    """Threads by periods: the comments still to come in each."""
    base, about, ahead = _terms(threads)
    return np.asarray(base * np.exp(np.einsum("tpa,ta->tp", ahead, about @ weights.T)))


def learn(early: Threads, counts: Floats, start: Floats, faith: float) -> Floats:
    """Weights by negative binomial regression of the final `counts`, held towards `start`."""
    base, about, ahead = _terms(early)
    thread, period = np.nonzero(~early.observed)
    terms = (ahead[thread, period, :, None] * about[thread, None]).reshape(len(thread), start.size)
    weights, hold = start.ravel(), faith * len(terms) / 20
    for _ in range(12):
        mean = base[thread, period] * np.exp(terms @ weights)
        trust = 1 / (1 + _BURSTINESS * mean)
        slope = terms.T @ (trust * (counts[thread, period] - mean))
        bend = (trust * mean * terms.T) @ terms + hold * np.eye(start.size)
        step = np.linalg.solve(bend, slope - hold * (weights - start.ravel()))
        weights = weights + step / max(1, np.abs(step).max())
    return np.asarray(weights.reshape(start.shape))


def fading(counts: Floats) -> Floats:
    """The period from which each thread stays far below its busiest; NaN if it is still lively."""
    lively = ~(counts < _FADED * counts.max(axis=1, keepdims=True))  # As is one not known.
    quiet_at_end = lively[:, ::-1].argmax(axis=1)
    return np.where(quiet_at_end > 0, counts.shape[1] + 1 - quiet_at_end, np.nan)


def _terms(threads: Threads) -> tuple[Floats, Floats, Floats]:
    """The comments at an unchanged rate; facts about each thread; how far off each period is."""
    whole, half, fifth = (
        ((threads.counts * threads.latest(share)).sum(axis=1) + share) / share
        for share in (1, 0.5, 0.2)
    )
    about = [
        np.ones(len(threads)),
        np.log(half / whole).clip(-3),
        np.log(fifth / half).clip(-3),
        10 / (10 + whole),  # A thread that few have noticed mostly stays so.
    ]
    age = threads.age[:, None]
    to_come = np.clip(threads.period - age, 0, 1)
    far = np.log((threads.period - to_come / 2) / age).clip(0)
    ahead = np.stack([np.ones_like(far), far, np.minimum(far, 1)], axis=-1)
    return half[:, None] / age * to_come, np.column_stack(about), ahead
