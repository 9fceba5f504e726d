"""Posts as a sparse matrix of runs of words, of the nine cues, or of both."""

from typing import Self

import msgspec
import numpy as np
import polars as pl
from scipy import sparse

from hubbub.models.cues import Cues
from hubbub.models.pieces import Indices
from hubbub.models.scorers.words import Numbered, flat

MOST_GRAMS = 500_000  # Few enough for three words' ids to fit in one code.


class Grams(msgspec.Struct, frozen=True, eq=False):
    """Runs of up to `longest` words. A run's code has its words' ids as digits."""

    words: list[str]
    longest: int
    codes: Indices

    @classmethod
    def of(
        cls,
        words: pl.Series,
        *,
        longest: int,
        least: int = 1,
        most: float = 1,
        size: int = MOST_GRAMS,
    ) -> Self:
        """The `size` commonest runs that are in at `least` so many posts, and `most` this share."""

        def common(pairs: pl.DataFrame, share: float) -> pl.Series:
            name = pairs.columns[1]
            counts = pairs.unique().group_by(name).len()
            wanted = counts.filter(pl.col("len").is_between(least, share * len(words)))
            return wanted.sort("len", name, descending=True)[name].head(size).sort()

        vocabulary = common(flat(words), 1).to_list()
        codes = common(_runs(words, vocabulary, longest), most)
        return cls(vocabulary, longest, codes.to_numpy())

    @property
    def lengths(self) -> Indices:
        return np.searchsorted(
            (len(self.words) + 1) ** np.arange(self.longest), self.codes, "right"
        )

    def counts(self, words: pl.Series) -> sparse.csr_matrix:
        known = pl.DataFrame({"code": self.codes}).with_row_index("column")
        found = _runs(words, self.words, self.longest).join(known, on="code")
        cells = found["post"].to_numpy(), found["column"].to_numpy()
        return sparse.csr_matrix((np.ones(len(found), np.float32), cells), (len(words), len(known)))


class Bag(msgspec.Struct, frozen=True, eq=False):
    """With `presence`, a run counts once however often a post repeats it."""

    grams: Grams | None = None
    cues: Cues | None = None
    presence: bool = False

    def matrix(self, prepared: pl.DataFrame) -> sparse.csr_matrix:
        parts = []
        if self.grams:
            counts = self.grams.counts(prepared["words"])
            parts.append(counts.sign() if self.presence else counts)
        if self.cues:
            parts.append(sparse.csr_matrix(self.cues(prepared).to_numpy(), dtype=np.float32))
        return sparse.hstack(parts, format="csr")


def _runs(words: pl.Series, vocabulary: list[str], longest: int) -> pl.DataFrame:
    """The `post` and the `code` of every run of known words."""
    numbered = Numbered.of(words, vocabulary)
    code, is_known = np.zeros_like(numbered.ids), np.ones(len(numbered.ids), bool)
    runs = []
    for step in range(longest):
        last = numbered.following(step)
        code, is_known = code * (len(vocabulary) + 1) + last, is_known & (last > 0)
        runs.append(pl.DataFrame({"post": numbered.posts[is_known], "code": code[is_known]}))
    return pl.concat(runs)
