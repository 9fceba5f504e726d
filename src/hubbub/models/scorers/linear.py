"""Scorers that are linear in a bag of words."""

import numpy as np
import polars as pl
from scipy import sparse

from hubbub.models.pieces import Floats
from hubbub.models.scorers.bags import Bag
from hubbub.models.scorers.scorer import Scorer


def sparse_affine(rows: sparse.csr_matrix, weights: Floats) -> Floats:
    """The bias is the last row of `weights`."""
    result: Floats = rows @ weights[:-1] + weights[-1]
    return result


class Linear(Scorer, frozen=True, tag="linear"):
    bag: Bag
    weights: Floats

    def logits(self, prepared: pl.DataFrame) -> Floats:
        return sparse_affine(self.bag.matrix(prepared), self.weights)


class Hierarchy(Scorer, frozen=True, tag="hierarchy"):
    """Objective or subjective first, and then negative or positive."""

    subjectivity: Linear
    polarity: Linear

    def logits(self, prepared: pl.DataFrame) -> Floats:
        subjective = np.diff(self.subjectivity.logits(prepared))[:, 0]
        poles = self.polarity.logits(prepared)
        # The likelier pole keeps the first stage's whole margin, so that stage alone finds neutral.
        negative, positive = (poles - poles.max(axis=1, keepdims=True)).T + subjective
        return np.column_stack([negative, np.zeros_like(subjective), positive])
