"""What a thread's few comments say about its next ones, given how threads differ.

This is multivariate credibility theory. It needs only the comments so far, so it suits itself to
whichever model gave the scores and whichever platform the threads are from.
"""

from dataclasses import dataclass

import numpy as np

from hubbub.analyses.forecast.threads import Threads
from hubbub.analyses.noise import Floats

_USUAL_SPREAD = 0.1  # The variance between threads, as a share of that within one.
_LEAST_SPREAD = 0.003
_NEUTRAL_LEEWAY = 0.1
# What each starting belief is worth, in threads.
_FAITH_IN_MEAN, _FAITH_IN_SPREAD, _FAITH_IN_EVEN_SPREAD = 0.5, 1, 20
_FAITH_IN_WITHIN = 6  # In periods.
_FAITH_IN_VARIANCE = 10  # In comments.


@dataclass(frozen=True)
class Crowd:
    """The traits' mean over threads, and their covariance within a thread and between threads."""

    mean: Floats
    within: Floats
    between: Floats

    @classmethod
    def usual(cls, mean: Floats, within: Floats) -> "Crowd":
        return cls(mean, within, _USUAL_SPREAD * within)

    def adapted_to(self, threads: Threads) -> "Crowd":
        """The crowd that these threads make up, with this one to go by where they are few."""
        has_any = threads.sizes > 0
        if not has_any.any():
            return self
        sizes, means = threads.sizes[has_any], threads.means[has_any]
        weights = sizes / (sizes + 1 / _USUAL_SPREAD)
        found = np.average(means, axis=0, weights=weights)
        # Models differ in how much they call neutral, far more than threads do.
        alike = 1 / (1 + ((found - self.mean)[:2].sum() / _NEUTRAL_LEEWAY) ** 2)
        mean = _blend(found, weights.sum(), self.mean, _FAITH_IN_MEAN * alike)

        thread, period = np.nonzero(threads.counts)
        counts = threads.counts[thread, period, None]
        wobbles = (threads.sums[thread, period] - counts * threads.means[thread]) / np.sqrt(counts)
        freedom = len(wobbles) - len(sizes)
        found = wobbles.T @ wobbles / max(freedom, 1)
        within = _blend(found, freedom, self.within, _FAITH_IN_WITHIN * alike)

        # How much more threads differ than sampling explains. The mean uses up one thread.
        weights, apart = weights**2, means - mean
        evidence = weights.sum() - weights.max()
        excess = (weights * apart.T) @ apart / (evidence or 1)
        excess -= within * np.average(1 / sizes, weights=weights)
        spread = np.trace(excess[:2, :2]) / np.trace(within[:2, :2])
        spread = _blend(spread, evidence, _USUAL_SPREAD, _FAITH_IN_SPREAD)
        return Crowd(mean, within, _blend(excess, evidence, spread * within, _FAITH_IN_EVEN_SPREAD))

    def expect(self, threads: Threads) -> tuple[Floats, Floats, Floats]:
        """The mean of the comments to come, the variance of that estimate, and of one comment.

        Each is threads by positive, negative and their gap.
        """
        # In these axes the traits are independent, with unit variance within a thread.
        root = np.linalg.cholesky(self.within)
        spreads, axes = np.linalg.eigh(np.linalg.solve(root, np.linalg.solve(root, self.between).T))
        back = root @ axes
        sizes = threads.sizes[:, None]
        doubts = 1 / (sizes + 1 / np.maximum(spreads, _LEAST_SPREAD))
        apart = np.linalg.solve(back, (threads.means - self.mean).T).T
        level = with_gap(self.mean + (sizes * doubts * apart) @ back.T)

        usual = np.diag(with_gap(with_gap(self.within).T))
        own = np.maximum(threads.means[:, 2:5] - with_gap(threads.means) ** 2, 0)
        variance = (sizes * own + _FAITH_IN_VARIANCE * usual) / (
            np.maximum(sizes - 1, 0) + _FAITH_IN_VARIANCE
        )
        return level, doubts @ with_gap(back.T) ** 2 * variance / usual, variance


def with_gap(traits: Floats) -> Floats:
    """Positive, negative, and negative less positive, from the last axis's first two."""
    positive, negative = traits[..., 0], traits[..., 1]
    return np.stack([positive, negative, negative - positive], axis=-1)


def _blend(found: Floats, evidence: float, usual: Floats | float, faith: float) -> Floats:
    return (evidence * found + faith * usual) / (evidence + faith)
