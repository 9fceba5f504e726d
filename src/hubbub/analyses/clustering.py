"""Group embeddings by meaning, with no number of groups given and the same answer every time."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from hubbub.analyses.noise import Floats, Indices

MOST_CLUSTERS = 14
_SEEDS = 48
_NEIGHBOURS = 15
_ALIKE = 0.5
_PLENTY = 1_000
_NEAR_COPY = 0.7
_BLOCK = 1_000


def cluster(embeddings: Floats) -> tuple[Indices, Floats]:
    """Each row's cluster, and its cosine with that cluster's centre.

    Far too many clusters are drawn by k-means, and then merged along the graph of neighbours.
    """
    from sklearn.cluster import kmeans_plusplus  # Slow to import.

    # What all the posts have in common, such as being complaints to an airline, is no theme.
    everything = _unit(embeddings - embeddings.mean(axis=0))
    families = _families(everything)
    points = _centres(everything, families)
    links = _neighbours(points, min(2 + len(points) // 12, _NEIGHBOURS, len(points) - 1))
    # A post's neighbours share its subject but not its quirks of wording.
    smooth = _unit(links @ _unit(links @ points))
    seeds, _ = kmeans_plusplus(smooth, min(len(points), _SEEDS), random_state=0)
    small = _settle(smooth, seeds, rounds=15)
    found = _settle(smooth, _centres(smooth, _merge(small, points, links)), rounds=3)
    fit = np.einsum("ij,ij->i", everything, _centres(points, found)[found[families]])
    return found[families], fit


def _cosines(points: Floats) -> Iterator[Floats]:
    return (points[at : at + _BLOCK] @ points.T for at in range(0, len(points), _BLOCK))


def _families(points: Floats) -> Indices:
    """Near copies count as one point, or they would have only each other for neighbours."""
    first = np.concatenate([(block > _NEAR_COPY).argmax(axis=1) for block in _cosines(points)])
    links = sparse.coo_array((np.ones(len(first)), (range(len(first)), first)), (len(first),) * 2)
    families: Indices = sparse.csgraph.connected_components(links, directed=False)[1]
    return families


def _neighbours(points: Floats, count: int) -> sparse.csr_array:
    """Links both ways between each point and its nearest, itself among them."""
    nearest = np.vstack(
        [np.argpartition(-block, count)[:, : count + 1].copy() for block in _cosines(points)]
    )
    starts = np.arange(0, nearest.size + 1, count + 1)
    ones = np.ones(nearest.size, np.float32)
    links = sparse.csr_array((ones, nearest.ravel(), starts), shape=(len(points),) * 2)
    return links + links.T


def _settle(points: Floats, centres: Floats, *, rounds: int) -> Indices:
    for _ in range(rounds):
        _, clusters = np.unique((points @ centres.T).argmax(axis=1), return_inverse=True)
        centres = _centres(points, clusters)
    return clusters


def _merge(clusters: Indices, points: Floats, links: sparse.csr_array) -> Indices:
    """Join clusters that point the same way, or partly so and are linked as often as by chance."""
    members = _members(clusters)
    sums, between = members @ points, (members @ links @ members.T).toarray()
    merged = np.arange(len(sums))
    linked = min(len(points) / _PLENTY, 1) ** 0.2  # Few points cannot support fine distinctions.
    while merged.any():
        parts = _members(merged)
        joined, centres = parts @ between @ parts.T, _unit(parts @ sums)
        by_chance = np.outer(joined.sum(axis=1), joined.sum(axis=1)) / joined.sum()
        cosines = centres @ centres.T
        affinity = np.maximum(joined / by_chance / linked * (cosines > 0), cosines / _ALIKE)
        np.fill_diagonal(affinity, -np.inf)
        if affinity.max() < 1 and len(joined) <= MOST_CLUSTERS:
            break
        kept, gone = np.unravel_index(affinity.argmax(), affinity.shape)
        _, merged = np.unique(np.where(merged == gone, kept, merged), return_inverse=True)
    return merged[clusters]


def _members(clusters: Indices) -> sparse.csr_array:
    return sparse.csr_array(
        (np.ones(len(clusters), np.float32), (clusters, np.arange(len(clusters))))
    )


def _centres(points: Floats, clusters: Indices) -> Floats:
    return _unit(_members(clusters) @ points)


def _unit(vectors: Floats) -> Floats:
    result: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return result
