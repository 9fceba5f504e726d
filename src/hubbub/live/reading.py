"""A store as input, beside any files."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from hubbub import files
from hubbub.files import formats
from hubbub.files.account import FileAccount
from hubbub.files.paths import AnyPath
from hubbub.files.sources import Source
from hubbub.posts import LABEL_COLUMNS

_SQLITE = b"SQLite format 3\0"
_POSTS_A_BATCH = 50_000


def read(paths: AnyPath | Iterable[AnyPath], **options: Any) -> pl.DataFrame:
    """Read files, folders, globs or stores as one post table.

    The options are those of `ReadOptions`. Records that were broken or doubtful raise a warning.
    """
    return Reader(paths, **options).whole()


class Reader(files.Reader):
    def parts(self, source: Source) -> list[formats.Part]:
        with source.open() as raw:
            is_database = raw.read(len(_SQLITE)) == _SQLITE
        if is_database and source.path and (source.is_named or source.path.suffix == ".hubbub"):
            return [formats.Part(source.name, partial(_tables, source, source.path))]
        return super().parts(source)


def _tables(source: Source, path: Path, account: FileAccount) -> Iterator[pl.DataFrame]:
    """The posts that were there at the start, in short reads, which hold no writer back."""
    from hubbub.live.store import POSTS, REVIEWS, STORED, Store, unpacked  # Slow to import.

    always = {"id", "text", *LABEL_COLUMNS, *REVIEWS}
    account.platform, models = "a store", set[str]()
    with Store(path) as store:
        last = store.value("SELECT max(number) FROM posts") or 0
        for start in range(0, last, _POSTS_A_BATCH):
            stop = min(start + _POSTS_A_BATCH, last)
            query = f"{POSTS} WHERE number > ? AND number <= ?"
            posts = unpacked(store.frame(STORED, query, start, stop))
            models.update(posts["model"].unique())
            source.share_read = stop / last
            yield posts.select(n for n in posts.columns if n in always or posts[n].count())
    if len(models) > 1:
        account.note(
            f"The store's labels come from {' and '.join(sorted(models))}, as its `model` column "
            "says. Add --model to label all posts alike."
        )
