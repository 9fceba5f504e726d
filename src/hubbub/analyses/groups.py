"""Sums and means over groups of posts, each post numbered by its group."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hubbub.analyses.noise import Floats, Indices


@dataclass(frozen=True)
class Groups:
    """With `weights`, each row stands for that many posts."""

    of: Indices
    number: int
    weights: Floats | None = None

    @cached_property
    def sizes(self) -> Floats:
        """Posts in each group, as a column so that it divides a table of sums."""
        return np.bincount(self.of, self.weights, self.number)[:, None].astype(float)

    def among(self, rows: Indices) -> "Groups":
        return Groups(self.of[rows], self.number)

    def sum(self, values: Floats) -> Floats:
        values = values if self.weights is None else values * self.weights[:, None]
        return np.column_stack([np.bincount(self.of, column, self.number) for column in values.T])

    def mean(self, values: Floats) -> Floats:
        """Zero for a group with no posts."""
        return self.sum(values) / np.maximum(self.sizes, 1)

    def spread(self, by_group: Floats) -> Floats:
        """Each post's group's row, laid out by column, since NumPy is slow along short rows."""
        return by_group.T.take(self.of, axis=1).T

    def centre(self, values: Floats) -> Floats:
        return values - self.spread(self.mean(values))


def summing_to_one(rows: Floats) -> Floats:
    rows = np.clip(rows, 0, None)
    scaled: Floats = rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-12)
    return scaled
