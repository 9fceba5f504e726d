"""How a platform's records are declared."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
import polars as pl

from hubbub.files.account import FileAccount
from hubbub.files.conversion import Conversion
from hubbub.files.options import ReadOptions
from hubbub.files.platforms.fields import Record, has, pick, shape

# What `unwrap` finds: records of posts, and for anything else a few words that say what it is.
Found = Iterator[Record | str]

_MALFORMED = (AttributeError, IndexError, KeyError, TypeError)


@dataclass(frozen=True)
class Platform:
    """The mapping from one platform's records to the post table.

    `columns` are Polars expressions, whose own columns are a record's fields by dotted path. A
    record is the platform's if it has all the fields in any one of `signs`. `unwrap` finds the
    records in a page, a tree or an event.
    """

    name: str
    signs: Sequence[str]
    columns: Mapping[str, pl.Expr]
    unwrap: Callable[[Record], Found] | None = None
    unwrap_reads: Callable[[list[str]], list[str]] | None = None  # Given the records' own paths.
    caution: str = ""

    @cached_property
    def paths(self) -> list[str]:
        return sorted({path for how in self.columns.values() for path in how.meta.root_names()})

    def recognises(self, value: Any) -> bool:
        records = [value, *self._records([value], FileAccount(self.name))[:5]]
        return any(
            all(has(record, path) for path in sign.split())
            for record in records
            for sign in self.signs
        )

    def posts(self, values: Sequence[Any]) -> pl.DataFrame:
        """The post table of some decoded JSON: records, or the pages or events that hold them."""
        account = FileAccount(self.name, platform=self.name)
        table = self.posts_of_fields(self.fields(values, account), account)
        posts = Conversion(table, ReadOptions(), account)(table)
        # No spreadsheet has been at these ids, even if they end in zeros.
        return posts.select(table.columns).with_columns(table.select("^(thread_|parent_)?id$"))

    def decoder(self, keep: Collection[str]) -> "msgspec.json.Decoder[Any]":
        """Most of a record is not needed, and skipping that is where the speed comes from."""
        paths = [*self.paths, *keep]
        if self.unwrap is None:
            return msgspec.json.Decoder(shape(paths))
        return msgspec.json.Decoder(shape(self.unwrap_reads(paths)) if self.unwrap_reads else Any)

    def fields(
        self, values: Sequence[Any], account: FileAccount, *, keep: Collection[str] = ()
    ) -> pl.DataFrame:
        return pick(self._records(values, account), dict.fromkeys([*self.paths, *keep]))

    def posts_of_fields(
        self, fields: pl.DataFrame, account: FileAccount, *, keep: Collection[str] = ()
    ) -> pl.DataFrame:
        kept = [name for name in keep if fields[name].count()]
        posts = fields.with_columns(pl.col(pl.Null).cast(pl.String)).select(**self.columns)
        posts = posts.with_columns(fields[name] for name in kept)
        is_post = posts["id"].is_not_null() | posts["text"].is_not_null()
        account.pass_over("other records", len(posts) - int(is_post.sum()))
        return posts.filter(is_post)

    def _records(self, values: Sequence[Any], account: FileAccount) -> Sequence[Record]:
        if self.unwrap is None and set(map(type, values)) <= {dict}:
            return values
        records = []
        for value in values:
            for item in value if isinstance(value, list) else [value]:
                try:
                    for found in self.unwrap(item) if self.unwrap else [item]:
                        if isinstance(found, dict):
                            records.append(found)
                        else:
                            account.pass_over(found if found is not item else "other records")
                except _MALFORMED:
                    account.broken.add(f"one that is not shaped like {self.name}")
        return records
