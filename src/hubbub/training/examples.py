"""Labelled posts to learn from, and folds of them that keep duplicates together."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hubbub.models.cleaning import clean
from hubbub.models.pieces import Indices


@dataclass(frozen=True)
class Examples:
    """`posts` has `text`, its duplicates' `group`, and any metadata. `labels` is an Enum."""

    posts: pl.DataFrame
    labels: pl.Series

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: NDArray[np.bool_]) -> Self:
        return replace(self, posts=self.posts.filter(rows), labels=self.labels.filter(rows))

    @property
    def classes(self) -> list[str]:
        assert isinstance(self.labels.dtype, pl.Enum)
        return self.labels.dtype.categories.to_list()

    @property
    def targets(self) -> Indices:
        return self.labels.to_physical().to_numpy().astype(np.int64)

    @property
    def groups(self) -> pl.DataFrame:
        """Each `group` of duplicates, with the `label` of its first."""
        table = self.posts.select("group", label=self.labels)
        return table.unique("group", keep="first", maintain_order=True)

    def folds(self, number: int) -> Indices:
        """Deal each class's groups round the folds, so that all folds see the class."""
        dealt = self.groups.sample(fraction=1, shuffle=True, seed=0).sort(
            "label", maintain_order=True
        )
        folds = np.arange(len(dealt)) % number
        return self.posts["group"].replace_strict(dealt["group"], folds).to_numpy()


def duplicate_key(text: pl.Expr) -> pl.Expr:
    """The same for a post and its reposts, whatever their handles, links, case and punctuation."""
    plain = clean(text).str.to_lowercase()
    return plain.str.replace_all(r"^rt\b|@user|\bhttp\b|[\p{P}\s]", "")
