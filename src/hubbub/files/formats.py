"""Recognise a source's format by its content, and read it as tables."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

import polars as pl

from hubbub.files import decoding, delimited, formulas, headers, json_values
from hubbub.files.account import FileAccount
from hubbub.files.conversion import is_own_output
from hubbub.files.limits import NoPostsError
from hubbub.files.options import ReadOptions
from hubbub.files.sources import Source
from hubbub.files.streams import ahead, gathered

_OTHER_KINDS = re.compile(rb"\s*+(<!doctype|<html|<\?xml|%PDF|\{\\rtf)|.{257}ustar", re.I | re.S)
_TABLE_NAME = re.compile(r"\.(csv|tsv|tab)(\.\w+)?$", re.IGNORECASE)
_ROWS_AT_ONCE = 4_096
_HEAD_CHUNKS = 8  # Enough for a whole line of JSON, even one with a page of posts.


@dataclass(frozen=True)
class Part:
    """What has one header and one account: a file, or one sheet of a workbook."""

    name: str
    tables: Callable[[FileAccount], Iterator[pl.DataFrame]]


def parts(source: Source, options: ReadOptions, unread: list[str]) -> list[Part]:
    if source.is_workbook:
        return _sheets(source, options, unread)
    start = source.first_chunk()
    if start.startswith(b"PAR1"):
        return [Part(source.name, partial(_parquet, source))]
    if _OTHER_KINDS.match(start) or start.startswith(b"SQLite format 3\0"):
        raise NoPostsError("It is not a kind of file that Hubbub reads. Export CSV, Excel or JSON.")
    return [Part(source.name, partial(_text, source, start.startswith(codecs.BOM_UTF8), options))]


def _sheets(source: Source, options: ReadOptions, unread: list[str]) -> list[Part]:
    from hubbub.files import workbooks

    def tables(cells: pl.DataFrame, account: FileAccount) -> Iterator[pl.DataFrame]:
        account.format = "Excel"
        table = workbooks.table(cells, options, account)
        return _in_batches(table.iter_slices(_ROWS_AT_ONCE), len(table), source)

    chosen, others = workbooks.sheets(source.whole(), options)
    unread += (f"{source.name}, sheet {name}: It has no column of posts." for name in others)
    is_alone = len(chosen) + len(others) == 1
    return [
        Part(source.name if is_alone else f"{source.name}, sheet {name}", partial(tables, cells))
        for name, cells in chosen.items()
    ]


def _parquet(source: Source, account: FileAccount) -> Iterator[pl.DataFrame]:
    """Arrow reads a page at a time. Polars would hold a row group, which can be the whole file."""
    import pyarrow.parquet

    account.format, whole = "Parquet", source.whole()
    readable = whole if isinstance(whole, Path) else pyarrow.BufferReader(whole)
    try:
        with pyarrow.parquet.ParquetFile(readable, buffer_size=1 << 20, pre_buffer=False) as file:
            batches = map(pl.DataFrame, file.iter_batches(_ROWS_AT_ONCE))
            yield from _in_batches(batches, file.metadata.num_rows, source)
    except (pyarrow.ArrowException, OSError) as error:
        raise NoPostsError(
            "It is cut off or damaged, or has 128-bit integers. Download or export it again."
        ) from error


def _in_batches(parts: Iterator[pl.DataFrame], rows: int, source: Source) -> Iterator[pl.DataFrame]:
    done = 0
    for batch in gathered(parts):
        source.share_read = (done := done + len(batch)) / rows
        yield batch


def _text(
    source: Source, has_mark: bool, options: ReadOptions, account: FileAccount
) -> Iterator[pl.DataFrame]:
    scratch = FileAccount(source.name)
    head = b"".join(islice(decoding.as_utf8(source, options.encoding, scratch), _HEAD_CHUNKS))
    chunks = ahead(decoding.as_utf8(source, options.encoding, account))
    is_lines = json_values.is_lines(head)
    if is_lines or json_values.is_document(head):
        from hubbub.files import json_tables

        if is_lines:
            yield from json_tables.from_lines(chunks, source, options, account)
        else:
            yield from json_tables.from_document(chunks, options, account)
    else:
        blocks = decoding.blocks(chunks, source)
        is_named_table = _TABLE_NAME.search(source.name) is not None
        if dialect := delimited.sniff(head, is_named_table=is_named_table, text=options.text):
            is_wide = len(dialect.header) > 1
            account.format = delimited.SEPARATORS[dialect.separator] if is_wide else "one column"
            tables = gathered(delimited.tables(blocks, dialect, account))
            tables = (headers.without_filler(table, dialect.header, account) for table in tables)
            # Hubbub's guarded CSV has a byte-order mark, and line feeds until Excel saves it.
            is_own = is_own_output(dialect.header) or not head.endswith(b"\r\n", 0, dialect.start)
            yield from _unguarded(tables) if has_mark and is_own else tables
        else:
            account.format = "plain text"
            yield from gathered(delimited.lines(blocks, account))
    if source.is_damaged:
        account.broken.add("the end, where the packed file is cut off or damaged")


def _unguarded(tables: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    for first in tables:
        rest = chain([first], tables)
        yield from map(formulas.unguard, rest) if formulas.is_guarded(first) else rest
