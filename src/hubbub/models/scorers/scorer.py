"""What every scorer has in common."""

import msgspec
import polars as pl

from hubbub.models.pieces import Floats
from hubbub.models.scorers.words import words_of


class Scorer(msgspec.Struct, frozen=True, eq=False):
    @staticmethod
    def prepare(posts: pl.DataFrame) -> pl.DataFrame:
        """Add what does not depend on training, so that all folds can share it."""
        return posts.with_columns(words=words_of(pl.col("text")))

    def logits(self, prepared: pl.DataFrame) -> Floats:
        """A row for each post, and a column for each class."""
        raise NotImplementedError
