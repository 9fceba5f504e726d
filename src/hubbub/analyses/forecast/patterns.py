"""Tran and Shcherbakov's method: cluster past curves, and go on as the nearest one did."""

from dataclasses import dataclass

import numpy as np

from hubbub.analyses.noise import Floats, Indices

_MOST_CURVES = 5_000
_LEAST_FENCE = 0.02


@dataclass(frozen=True)
class Patterns:
    """Past curves of one sentiment, each one's cluster, and the centres from highest to lowest."""

    past: Floats
    clusters: Indices
    centres: Floats

    @classmethod
    def of(cls, past: Floats, *, clusters: int = 3, mini_batch: bool = False) -> "Patterns":
        from sklearn.cluster import KMeans, MiniBatchKMeans  # Slow to import.

        past = _filled(past[:: -(-len(past) // _MOST_CURVES)])
        number = min(clusters, len(np.unique(past.round(6), axis=0)))
        means = (MiniBatchKMeans if mini_batch else KMeans)(number, n_init=3, random_state=0)
        found, labels = np.unique(means.fit_predict(past), return_inverse=True)
        centres = means.cluster_centers_[found]
        order = np.argsort(-centres.mean(axis=1))
        return cls(past, np.argsort(order)[labels], centres[order])

    def continued(self, curves: Floats, seen: Indices) -> Floats:
        """Each curve's first `seen` periods, then the rest of its cluster's nearest curve."""
        from sklearn.metrics import pairwise_distances_argmin

        result, (clusters, _) = curves.copy(), self.match(curves, seen)
        for cluster, periods in np.unique(np.column_stack([clusters, seen])[clusters >= 0], axis=0):
            rows, members = (
                (clusters == cluster) & (seen == periods),
                self.past[self.clusters == cluster],
            )
            nearest = pairwise_distances_argmin(
                _filled(curves[rows, :periods]), members[:, :periods]
            )
            result[rows, periods:] = members[nearest, periods:]
        return result

    def match(self, curves: Floats, seen: Indices) -> tuple[Indices, Floats]:
        """Each curve's nearest cluster, or -1 if it is empty; and how badly it fits, from 1 up."""
        clusters, misfits = np.full(len(curves), -1), np.zeros(len(curves))
        for periods in np.unique(seen):
            rows = (seen == periods) & np.isfinite(curves[:, periods - 1])
            distances = self._distances(_filled(curves[rows, :periods]))
            low, high = np.quantile(
                self._distances(self.past[:, :periods]).min(axis=1), [0.25, 0.75]
            )
            fence = max(high + 2 * (high - low), _LEAST_FENCE)
            clusters[rows], misfits[rows] = distances.argmin(axis=1), distances.min(axis=1) / fence
        return clusters, misfits

    def _distances(self, beginnings: Floats) -> Floats:
        apart = beginnings[:, None] - self.centres[:, : beginnings.shape[1]]
        return np.asarray(np.sqrt(np.mean(apart**2, axis=2)))


def _filled(curves: Floats) -> Floats:
    """Before its first comment, a curve is taken to be where that comment's period puts it."""
    first = curves[np.arange(len(curves)), np.isfinite(curves).argmax(axis=1)]
    return np.where(np.isfinite(curves), curves, first[:, None])
