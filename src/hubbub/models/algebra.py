"""Arithmetic whose result for a row is the same, to the last bit, in a batch of any size."""

import numpy as np

from hubbub.models.pieces import Floats


def product(rows: Floats, matrix: Floats) -> Floats:
    """`rows @ matrix`, but without BLAS, whose rounding depends on the number of rows."""
    result: Floats = np.einsum("ri,ic->rc", rows, np.ascontiguousarray(matrix))
    return result


def affine(rows: Floats, weights: Floats) -> Floats:
    """The bias is the last row of `weights`."""
    result: Floats = product(rows, weights[:-1]) + weights[-1]
    return result


def unit(vectors: Floats) -> Floats:
    result: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return result


def softmax(logits: Floats) -> Floats:
    # NumPy reduces short rows slowly, so the classes are laid out as long ones.
    by_class = np.ascontiguousarray(logits.T)
    odds = np.exp(by_class - by_class.max(axis=0))
    probabilities: Floats = (odds / sum(odds)).T
    return probabilities
