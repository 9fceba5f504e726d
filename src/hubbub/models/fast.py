"""The fast model: pooled vectors of hashed features, then one hidden layer."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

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
_BUCKET_BITS, _ROW_BITS = 18, 19
BUCKETS, WAYS = 2**_BUCKET_BITS, 4
EVIDENCE_STEP = 1 / 16
# A feature that is typical of one of these votes for it, by its place here from 1.
VOTING_LANGUAGES = ("en", "ca", "de", "es", "eu", "fr", "gl", "it", "pt")
_BALLOTS = 1 + len(VOTING_LANGUAGES)


class Scores(NamedTuple):
    """What one pass over the bytes says of each text."""

    logits: Floats
    english: Floats  # Roughly the log odds that the text is English.
    words: Floats
    votes: Floats  # For each of `VOTING_LANGUAGES`, unless the text looks English.


class FastModel:
    def __init__(self, folder: Path) -> None:
        _, arrays = load_model(folder)
        votes = arrays.get("votes", np.zeros(len(arrays["vectors"]), np.uint8))
        layers = (arrays[name] for name in ("alphabet", "vectors", "hidden", "output"))
        self._weights = (build_table(arrays["hashes"]), votes, *layers)

    def scores(self, pieces: Pieces) -> Scores:
        logits, *counts = _predict(pieces.bounds, pieces.data, *self._weights)
        return Scores(combine(pieces, logits), *map(pieces.total, counts))

    def logits(self, pieces: Pieces) -> Floats:
        return self.scores(pieces).logits


@cache
def fast_model(lang: str = "en") -> FastModel:
    return FastModel(SHIPPED / f"fast-{lang}")


@cache
def other_languages() -> list[str]:
    """The languages besides English that have a model. Theirs give sentiment alone."""
    return sorted({path.name.removeprefix("fast-") for path in SHIPPED.glob("fast-*")} - {"en"})


@inlined
def _address(value: Any) -> tuple[Any, Any]:
    """A hash's bucket, and the fingerprint that tells it from the others there."""
    mixed = value * 0x9E3779B1 >> 20
    return mixed & (BUCKETS - 1), mixed >> _BUCKET_BITS << _ROW_BITS & 0xFFFFFFFF


def build_table(hashes: Table) -> Table:
    """Buckets of fingerprints and rows, small enough to stay in the processor's cache.

    A full bucket drops its rarest features, about 1% in all. In return a look-up never branches.
    """
    buckets, fingerprints = _address(hashes.astype(np.int64))
    table, rows = np.empty((BUCKETS, WAYS), np.uint32), np.arange(len(hashes))
    entries = np.append(fingerprints | rows, 0xFFFFFFFF)  # The last is an empty place.
    for way in range(WAYS):
        commonest = np.full(BUCKETS, len(hashes))
        np.minimum.at(commonest, buckets[rows], rows)
        table[:, way], rows = entries[commonest], rows[commonest[buckets[rows]] != rows]
    return table.ravel()


@inlined
def row_of(feature: int, table: Table, known: int) -> int:
    """A feature's row. The families' own rows follow those of the `known` hashes."""
    bucket, fingerprint = _address(int(feature) >> FAMILY_BITS)
    row = known + (feature & (FAMILIES - 1))
    for way in range(WAYS):  # Another fingerprint leaves high bits set, and so is never the least.
        row = min(row, table[bucket * WAYS + way] ^ fingerprint)
    return row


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
    for row in range(0, len(inputs), 4):  # Four rows a time, to store a quarter as often.
        a, b, c, d = inputs[row], inputs[row + 1], inputs[row + 2], inputs[row + 3]
        for column in range(size):
            first = a * weights[row, column] + b * weights[row + 1, column]
            out[column] += first + (c * weights[row + 2, column] + d * weights[row + 3, column])


@kernel
def _predict(
    bounds: Indices,
    data: Bytes,
    table: Table,
    ballots: Bytes,
    alphabet: Characters,
    vectors: Vectors,
    hidden_weights: Floats,
    output_weights: Floats,
) -> tuple[Floats, Floats, Floats, Floats]:
    logits = np.empty((len(bounds), OUTPUTS), np.float32)
    english, words = np.empty(len(bounds), np.float32), np.empty(len(bounds), np.float32)
    votes = np.zeros((len(bounds), _BALLOTS), np.float32)
    text, features = np.zeros(MAX_CHARACTERS, np.int32), np.empty(MAX_FEATURES, np.int64)
    sums, peaks = np.empty(WIDTH, np.int32), np.empty(WIDTH, np.int8)
    pooled, hidden = np.empty(2 * WIDTH, np.float32), np.empty(HIDDEN, np.float32)
    for piece in range(len(bounds)):
        count = extract(data, bounds[piece, 0], bounds[piece, 1], alphabet, text, features)
        index = word_count = 0
        features[count] = -1
        while features[index] >= 0:  # A counted loop would be compiled to slow gather instructions.
            word_count += features[index] & (FAMILIES - 1) <= FOREIGN_WORD
            features[index] = row_of(features[index], table, len(vectors) - FAMILIES)
            index += 1
        pool(vectors, features, 0, count, sums, peaks, pooled)
        _affine(pooled, hidden_weights, hidden, HIDDEN)
        for column in range(HIDDEN):
            hidden[column] = max(hidden[column], np.float32(0))
        _affine(hidden, output_weights, logits[piece], OUTPUTS)
        english[piece], words[piece] = sums[WIDTH - 1] * EVIDENCE_STEP, word_count
        if english[piece] < 0:
            for index in range(count):
                votes[piece, ballots[features[index]]] += 1
    return logits, english, words, votes[:, 1:]
