"""Posts from text that is still being written: CSV, JSON Lines or a post a line."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO

import polars as pl

from hubbub.files import (
    ReadOptions,
    decoding,
    delimited,
    formulas,
    headers,
    json_tables,
    json_values,
    limits,
)
from hubbub.files.account import FileAccount
from hubbub.files.conversion import Conversion, is_own_output
from hubbub.files.sources import Source

BLOCK_BYTES = 4 << 20

_NOT_LINES = re.compile(rb"\x1f\x8b|\x28\xb5\x2f\xfd|BZh\d|PK\x03|PAR1|\s*<[!?h]|%PDF")
_LONGEST_QUOTED = 1 << 20  # A quote that stays open for longer is a stray one.


def are_lines(head: bytes) -> bool:
    """Whether what starts like this can be read a line at a time."""
    head = head.removeprefix(codecs.BOM_UTF8)
    if b"\0" in head[:1000] or _NOT_LINES.match(head):
        return False
    return json_values.is_lines(head) or not json_values.is_document(head)


class Lines:
    """Give it one stream's bytes in order. The first posts settle its format and its columns."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self.account, self._options = FileAccount(name), options
        self._conversion: Conversion | None = None
        self._dialect: delimited.Dialect | None = None
        self._is_json = self._is_guarded = False

    def read(self, data: bytes, *, is_all: bool = False) -> tuple[int, pl.DataFrame]:
        """How many bytes the whole records take up, and their posts. `is_all` takes every byte."""
        data = data + b"\n" * (not data.endswith(b"\n")) if is_all else data
        if self._conversion is None:
            self._recognise(data if is_all else data[: data.rfind(b"\n") + 1])
        used = len(data) if is_all else self._whole(data)
        limits.check_record(len(data) - used, "its end")
        tables = [table for table in self._tables(data[:used]) if len(table)] if used else []
        if not tables:  # A header alone is read again, with the rows that are to come.
            return used if self._conversion else 0, pl.DataFrame()
        table = pl.concat(tables, how="diagonal_relaxed")
        if self._conversion is None:
            self._conversion = Conversion(table, self._options, self.account)
            self._dialect = self._dialect and replace(self._dialect, start=0, title_rows=0)
        return used, self._conversion(table)

    def _recognise(self, data: bytes) -> None:
        head = self._as_utf8(data)
        self._is_json = json_values.is_lines(head)
        is_table = self.account.name.lower().endswith((".csv", ".tsv", ".tab"))
        self._dialect = (
            None
            if self._is_json or not head
            else delimited.sniff(head, is_named_table=is_table, text=self._options.text)
        )
        has_mark = data.startswith(codecs.BOM_UTF8)
        self._is_guarded = has_mark and is_own_output(self._dialect.header if self._dialect else ())

    def _whole(self, data: bytes) -> int:
        end = data.rfind(b"\n") + 1
        if self._dialect is None or b'"' not in data:
            return end
        separator = re.escape(self._dialect.separator)
        cell = rb'(?:"(?:[^"]++|"")*+"|(?!"))[^\n%s]*+' % separator
        rows = re.match(rb"(?:\xef\xbb\xbf)?+(?:%s(?:%s%s)*+\n)*+" % (cell, separator, cell), data)
        return rows.end() if rows and end - rows.end() < _LONGEST_QUOTED else end

    def _tables(self, data: bytes) -> Iterator[pl.DataFrame]:
        text = self._as_utf8(data)
        if self._is_json:
            yield from json_tables.from_lines(
                [text], self._source(text), self._options, self.account
            )
        elif self._dialect:
            for table in delimited.tables([(1, text)], self._dialect, self.account):
                table = headers.without_filler(table, self._dialect.header, self.account)
                yield formulas.unguard(table) if self._is_guarded else table
        else:
            yield from delimited.lines([(1, text)], self.account)

    def _as_utf8(self, data: bytes) -> bytes:
        return b"".join(decoding.as_utf8(self._source(data), self._options.encoding, self.account))

    def _source(self, data: bytes) -> Source:
        return Source(self.account.name, lambda: BytesIO(data), len(data))
