"""Group embeddings by meaning, with no number of groups given and the same answer every time."""

import numpy as np
from scipy import sparse
from sklearn.cluster import kmeans_plusplus

from hubbub.analyses.noise import Floats, Indices

MOST_CLUSTERS = 14
_SEEDS = 48
_NEIGHBOURS = 15
# Two clusters are one if they are linked nearly as often as by chance, or point much the same way.
_LINKED, _ALIKE = 0.8, 0.55
_BLOCK = 1_000


def cluster(embeddings: Floats) -> tuple[Indices, Floats]:
    """Each row's cluster, and its cosine with that cluster's centre.

    Far too many clusters are drawn by k-means, and then merged along the graph of neighbours.
    """
    # What all the posts have in common, such as being complaints to an airline, is no theme.
    points = _unit(embeddings - embeddings.mean(axis=0))
    links = _neighbours(points, int(np.clip(len(points) // 20, 1, _NEIGHBOURS)))
    # A post's neighbours share its subject but not its quirks of wording.
    smooth = _unit(links @ _unit(links @ points))
    seeds, _ = kmeans_plusplus(smooth, int(np.clip(len(points) // 3, 1, _SEEDS)), random_state=0)
    small = _settle(smooth, seeds, rounds=15)
    clusters = _settle(smooth, _centres(smooth, _merge(small, points, links)), rounds=3)
    return clusters, np.einsum("ij,ij->i", points, _centres(points, clusters)[clusters])


def _neighbours(points: Floats, count: int) -> sparse.csr_array:
    """Links both ways between each point and its nearest, itself among them."""
    nearest = np.vstack(
        [
            np.argpartition(-points[at : at + _BLOCK] @ points.T, count)[:, : count + 1].copy()
            for at in range(0, len(points), _BLOCK)
        ]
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
    members = _members(clusters)
    sums, between = members @ points, members @ (links @ members.T)
    merged = np.arange(len(members))
    while merged.any():
        parts = _members(merged)
        joined, centres = parts @ between @ parts.T, _unit(parts @ sums)
        by_chance = np.outer(joined.sum(axis=1), joined.sum(axis=1)) / joined.sum()
        affinity = np.maximum(joined / by_chance / _LINKED, centres @ centres.T / _ALIKE)
        np.fill_diagonal(affinity, -1)
        if affinity.max() < 1 and len(parts) <= MOST_CLUSTERS:
            break
        kept, gone = np.unravel_index(affinity.argmax(), affinity.shape)
        _, merged = np.unique(np.where(merged == gone, kept, merged), return_inverse=True)
    return merged[clusters]


def _members(clusters: Indices) -> Floats:
    return np.eye(clusters.max() + 1, dtype=np.float32)[:, clusters]


def _centres(points: Floats, clusters: Indices) -> Floats:
    return _unit(_members(clusters) @ points)


def _unit(vectors: Floats) -> Floats:
    result: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return result
