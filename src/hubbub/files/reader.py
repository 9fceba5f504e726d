"""Read files as post tables, with an account of every record."""

import os
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from hubbub.errors import HubbubError
from hubbub.files import formats, sources
from hubbub.files.account import Account, FileAccount
from hubbub.files.conversion import Conversion
from hubbub.files.limits import NoPostsError
from hubbub.files.options import ReadOptions
from hubbub.files.paths import AnyPath
from hubbub.files.streams import ahead


def read(paths: AnyPath | Iterable[AnyPath], **options: Any) -> pl.DataFrame:
    """Read files, folders or globs of any known format as one post table.

    The options are those of `ReadOptions`. Records that were broken or doubtful raise a warning.
    """
    return Reader(paths, **options).whole()


def as_posts(table: pl.DataFrame, **options: Any) -> pl.DataFrame:
    """Find the text, time, id and other columns of a table in memory, and add the post table's."""
    account = FileAccount("The table")
    try:
        posts = Conversion(table, ReadOptions(**options), account)(table)
    except HubbubError as error:
        raise HubbubError(f"The table: {error}") from None
    for line in account.warnings():
        warnings.warn(line, stacklevel=2)
    return posts


class Reader:
    """Iterate over this for batches of posts, in order. Each pass starts a fresh `account`."""

    def __init__(self, paths: AnyPath | Iterable[AnyPath], **options: Any) -> None:
        self.options = ReadOptions(**options)
        self._unread: list[str] = []
        typed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        self.sources = sources.gather(typed, self._unread)
        if not self.sources:
            raise HubbubError(
                f"There are no files of posts in {', '.join(map(str, typed))}. "
                "Give CSV, Excel, JSON, Parquet or text files."
            )
        self.account = Account()
        self._posts_seen = 0

    @property
    def expected_posts(self) -> int:
        """How many posts there are in all, going by those read so far."""
        size = sum(source.size for source in self.sources)
        done = sum(source.size * source.share_read for source in self.sources)
        return max(round(self._posts_seen * size / max(done, 1)), 1)

    def whole(self) -> pl.DataFrame:
        posts = pl.concat(self, how="diagonal_relaxed")
        for line in self.account.warnings():
            warnings.warn(line, stacklevel=3)
        return posts

    def parts(self, source: sources.Source) -> list[formats.Part]:
        return formats.parts(source, self.options, self.account.unread)

    def __iter__(self) -> Iterator[pl.DataFrame]:
        self.account, self._posts_seen = Account(unread=self._unread.copy()), 0
        for source in self.sources:
            source.share_read = 0
        refusal = None
        for source in self.sources:
            posts_before = self.account.posts
            try:
                for part in self.parts(source):
                    yield from self._posts(part)
            except HubbubError as error:
                is_empty = isinstance(error, NoPostsError) and self.account.posts == posts_before
                refusal = HubbubError(f"{source.name}: {error}")
                if not is_empty or (source.is_named and not isinstance(error, _EmptyError)):
                    raise refusal from error
                self.account.unread.append(str(refusal))
            source.share_read = 1
        if refusal and not self.account.posts:
            raise refusal

    def _posts(self, part: formats.Part) -> Iterator[pl.DataFrame]:
        account = FileAccount(part.name)
        conversion = None
        for table in ahead(self._counted(part.tables(account))):
            if table.is_empty():
                continue
            if conversion is None:
                conversion = Conversion(
                    table, self.options, account, again=lambda: part.tables(FileAccount(part.name))
                )
                self.account.files.append(account)
            account.posts += len(table)
            yield conversion(table)
        if conversion is None:
            broken = f", only broken records ({account.broken})" if account.broken.count else ""
            raise _EmptyError(f"It has no posts{broken}. Check the export that made it.")

    def _counted(self, tables: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        """Counts as they are read, not as they are used, to keep in step with `share_read`."""
        for table in tables:
            self._posts_seen += len(table)
            yield table


class _EmptyError(NoPostsError):
    """One export of many may well be empty, so that stops the work only if all are."""
