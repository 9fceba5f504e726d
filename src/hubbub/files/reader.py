"""Files to posts."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from hubbub.errors import HubbubError
from hubbub.files.account import Account, FileAccount
from hubbub.files.options import ReadOptions
from hubbub.posts import LABEL_COLUMNS, POST_COLUMNS


class Reader:
    def __init__(self, paths: Any, **options: Any) -> None:
        self.paths = [Path(paths)] if isinstance(paths, str | Path) else [*map(Path, paths)]
        self.options = options
        self.account = Account()
        self.current = 0
        self.expected_posts = 1

    def __iter__(self) -> Iterator[pl.DataFrame]:
        for number, path in enumerate(self.paths):
            self.current = number
            match path.suffix:
                case ".parquet":
                    table = pl.read_parquet(path)
                case ".jsonl":
                    table = pl.read_ndjson(path)
                case _:
                    table = pl.read_csv(path, infer_schema=False)
            self.account.files.append(FileAccount(str(path), path.suffix[1:], posts=len(table)))
            self.expected_posts = max(self.account.posts, 1)
            yield as_posts(table, **self.options)


def read(paths: Any, **options: Any) -> pl.DataFrame:
    return pl.concat(Reader(paths, **options), how="diagonal_relaxed")


def as_posts(table: pl.DataFrame, **options: Any) -> pl.DataFrame:
    given = ReadOptions(**options)
    names = {
        "text": [given.text or "text"],
        "created_at": [given.time or "created_at", "tweet_created"],
        "id": [given.id or "id", "tweet_id"],
    }
    for role, candidates in names.items():
        if name := next((name for name in candidates if name in table.columns), None):
            table = table.with_columns(table[name].alias(role))
    if "text" not in table.columns:
        raise HubbubError("No text column was found. Name it with --text.")
    if table.schema.get("created_at") == pl.String:
        table = table.with_columns(
            pl.coalesce(
                pl.col("created_at").str.to_datetime(f, time_zone="UTC", strict=False)
                for f in ("%+", "%F %T %z", "%F %T", "%F")
            )
        )
    types = {**POST_COLUMNS, **LABEL_COLUMNS}
    return table.cast({n: t for n, t in types.items() if n in table.columns}, strict=False)
