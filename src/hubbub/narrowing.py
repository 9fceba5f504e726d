"""Choose the posts that matter, and count each only once."""

from dataclasses import dataclass

import polars as pl

from hubbub.files.account import Account


@dataclass(frozen=True, kw_only=True)
class Narrowing:
    kind: str | None = None

    def before_labels(self, posts: pl.DataFrame, account: Account) -> pl.DataFrame:
        return posts

    def after_labels(self, posts: pl.DataFrame, account: Account) -> pl.DataFrame:
        return posts


class Repeats:
    def __init__(self) -> None:
        self._count = 0

    def note(self, posts: pl.DataFrame, *, source: int) -> None:
        self._count += len(posts)

    def is_first(self) -> pl.Series:
        return pl.repeat(True, self._count, eager=True)
