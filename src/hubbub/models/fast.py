"""The fast model: pooled vectors of hashed features, then one hidden layer."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hubbub.models.alphabet import Characters
from hubbub.models.compiling import inlined, kernel
from hubbub.models.features import (
    FAMILIES,
    FAMILY_BITS,
    FOREIGN_WORD,
    MAX_CHARACTERS,
    MAX_FEATURES,
    extract,
)
from hubbub.models.folders import SHIPPED, load_model
from hubbub.models.heads import combine
from hubbub.models.pieces import Bytes, Floats, Indices, Pieces

Table = NDArray[np.uint32]
Vectors = NDArray[np.int8]
Sums = NDArray[np.int32]

# Constants, so that the compiler unrolls the loops over them into vector instructions.
WIDTH = 32  # A feature's last number is its evidence that the text is English.
HIDDEN = 64
OUTPUTS = 16
EVIDENCE_STEP = 1 / 16


class Scores(NamedTuple):
    """What one pass over the bytes says of each text."""

    logits: Floats
    english: Floats  # Roughly the log odds that the text is English.
    words: Floats


class FastModel:
    def __init__(self, folder: Path) -> None:
        _, self._arrays = load_model(folder)
        self._table = build_table(self._arrays["hashes"])

    def scores(self, pieces: Pieces) -> Scores:
        layers = (self._arrays[name] for name in ("alphabet", "vectors", "hidden", "output"))
        logits, english, words = _predict(pieces.data, pieces.bounds, self._table, *layers)
        return Scores(combine(pieces, logits), pieces.total(english), pieces.total(words))

    def logits(self, pieces: Pieces) -> Floats:
        return self.scores(pieces).logits


@cache
def fast_model() -> FastModel:
    return FastModel(SHIPPED / "fast")


@inlined
def _slot(table: Table, value: int) -> int:
    """Where a hash is, or would go."""
    slot = (value * 0x9E3779B1 >> 24) & (len(table) - 1)
    while table[slot, 0] != value and table[slot, 1] != 0:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel
def build_table(hashes: Table) -> Table:
    """Open addressing from a hash to its row. The families' own rows come first."""
    size = 1
    while size < 3 * len(hashes):
        size *= 2
    table = np.zeros((size, 2), np.uint32)
    for index in range(len(hashes)):
        slot = _slot(table, np.int64(hashes[index]))
        table[slot, 0], table[slot, 1] = hashes[index], FAMILIES + index
    return table


@kernel
def to_rows(table: Table, features: Indices, count: int) -> None:
    """Replace the first `count` features by their rows."""
    for index in range(count):
        row = np.int64(table[_slot(table, features[index] >> FAMILY_BITS), 1])
        features[index] = row if row else features[index] & (FAMILIES - 1)


@inlined
def pool(
    vectors: Vectors, rows: Indices, start: int, end: int, sums: Sums, peaks: Vectors, out: Floats
) -> None:
    """The rows' sum over the root of their number, then their maximum."""
    for column in range(WIDTH):
        sums[column], peaks[column] = 0, -128
    for index in range(start, end):
        row = np.uint64(rows[index])
        for column in range(WIDTH):
            sums[column] += vectors[row, column]
            peaks[column] = max(peaks[column], vectors[row, column])
    scale = np.float32(1 / np.sqrt(end - start))
    for column in range(WIDTH):
        out[column], out[WIDTH + column] = sums[column] * scale, peaks[column]


@inlined
def _affine(inputs: Floats, weights: Floats, out: Floats, size: int) -> None:
    """The bias is the last row of `weights`."""
    for column in range(size):
        out[column] = weights[len(inputs), column]
    for row in range(len(inputs)):
        value = inputs[row]
        for column in range(size):
            out[column] += value * weights[row, column]


@kernel
def _predict(
    data: Bytes,
    bounds: Indices,
    table: Table,
    alphabet: Characters,
    vectors: Vectors,
    hidden_weights: Floats,
    output_weights: Floats,
) -> tuple[Floats, Floats, Floats]:
    logits = np.empty((len(bounds), OUTPUTS), np.float32)
    english, words = np.empty(len(bounds), np.float32), np.zeros(len(bounds), np.float32)
    text, features = np.zeros(MAX_CHARACTERS, np.int32), np.empty(MAX_FEATURES, np.int64)
    sums, peaks = np.empty(WIDTH, np.int32), np.empty(WIDTH, np.int8)
    pooled, hidden = np.empty(2 * WIDTH, np.float32), np.empty(HIDDEN, np.float32)
    for piece in range(len(bounds)):
        count = extract(data, bounds[piece, 0], bounds[piece, 1], alphabet, text, features)
        for index in range(count):
            words[piece] += features[index] & (FAMILIES - 1) <= FOREIGN_WORD
        to_rows(table, features, count)
        pool(vectors, features, 0, count, sums, peaks, pooled)
        _affine(pooled, hidden_weights, hidden, HIDDEN)
        for column in range(HIDDEN):
            hidden[column] = max(hidden[column], np.float32(0))
        _affine(hidden, output_weights, logits[piece], OUTPUTS)
        english[piece] = sums[WIDTH - 1] * EVIDENCE_STEP
    return logits, english, words
