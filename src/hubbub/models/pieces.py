"""Texts as one buffer of bytes, cut into pieces short enough for a model."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hubbub.models.compiling import inlined, kernel

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Indices = NDArray[np.int64]

PIECE_BYTES = 480
TEXT_BYTES = 16_000  # Of a longer text, half of this is read from each end.

_SPACE, _NEWLINE = b" \n"
_SENTENCE_ENDS = tuple(b".!?")


@dataclass(frozen=True)
class Pieces:
    """Every text has at least one piece, and a text's pieces are consecutive."""

    data: Bytes
    bounds: Indices  # Each piece's start and end in `data`.
    firsts: Indices  # Each text's first piece.

    @classmethod
    def of(cls, texts: pl.Series) -> Self:
        data = np.frombuffer(texts.str.join("").cast(pl.Binary).item(), np.uint8)
        sizes = texts.str.len_bytes().fill_null(0).to_numpy().astype(np.int64)
        return cls(data, *_cut(sizes, data))

    def texts(self) -> pl.Series:
        view = self.data.data
        return pl.Series(
            [str(view[a:b], "utf-8") for a, b in self.bounds.tolist()], dtype=pl.String
        )

    @property
    def are_whole_texts(self) -> bool:
        return len(self.bounds) == len(self.firsts)

    def total(self, values: Floats) -> Floats:
        """Each text's sum of its pieces' rows."""
        return values if self.are_whole_texts else np.add.reduceat(values, self.firsts)

    def mean(self, values: Floats, weights: Floats | float = 1.0) -> Floats:
        """Each text's mean of its pieces' rows, weighted by their lengths times `weights`."""
        if self.are_whole_texts:
            return values
        mass = ((self.bounds[:, 1] - self.bounds[:, 0] + 1) * weights).astype(np.float32)
        counts = np.diff(self.firsts, append=len(self.bounds))
        return self.total(values * (mass / self.total(mass).repeat(counts))[:, None])


@inlined
def _character_start(data: Bytes, at: int) -> int:
    while data[at] & 0xC0 == 0x80:
        at -= 1
    return at


@inlined
def _piece_end(data: Bytes, start: int, end: int) -> int:
    """The last sentence end in the window's second half, or else its last space."""
    if end - start <= PIECE_BYTES:
        return end
    space = 0
    for at in range(start + PIECE_BYTES, start + PIECE_BYTES // 2, -1):
        if data[at] == _NEWLINE or (data[at] == _SPACE and data[at - 1] in _SENTENCE_ENDS):
            return at
        if data[at] == _SPACE:
            space = max(space, at)
    return space or _character_start(data, start + PIECE_BYTES)


@kernel
def _cut(sizes: Indices, data: Bytes) -> tuple[Indices, Indices]:
    bounds = np.empty((len(sizes) + len(data) // (PIECE_BYTES // 2), 2), np.int64)
    firsts = np.empty(len(sizes), np.int64)
    count = end = 0
    for text in range(len(sizes)):
        start, end = end, end + sizes[text]
        middle = start + TEXT_BYTES // 2
        firsts[text] = count
        while start < end or count == firsts[text]:
            if middle <= start < end - TEXT_BYTES // 2:
                start = _character_start(data, end - TEXT_BYTES // 2)
            stop = _piece_end(data, start, end)
            bounds[count, 0], bounds[count, 1] = start, stop
            start, count = stop, count + 1
    return bounds[:count], firsts
