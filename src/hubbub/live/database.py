"""The store's SQLite file: its format, its connections, and frames in and out of it."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Self

import polars as pl

from hubbub.errors import HubbubError

FORMAT = 1
APPLICATION_ID = b"Hbub"
IN_LIST = "IN (SELECT value FROM json_each(?))"  # Takes `listed`, however long.

_ROWS_A_STATEMENT = 250
_PATIENCE_SECONDS = 60


class Database:
    """Any thread may read at any time. Writers take turns, also across processes."""

    def __init__(self, path: str | os.PathLike[str], *, create: bool = False) -> None:
        self.path = Path(path).expanduser()
        if not (self.path.is_file() or (create and self.path.parent.is_dir())):
            raise HubbubError(f"There is no store {path}. Check its name and folder.")
        self._turn, self._idle = threading.Lock(), SimpleQueue[sqlite3.Connection]()
        with self._explaining():
            self._writer = self._connect()
        try:
            self._check_format(create=create)
        except HubbubError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._turn:
            while not self._idle.empty():
                self._idle.get().close()
            self._writer.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            connection = self._idle.get_nowait()
        except Empty:
            connection = self._connect()
        try:
            with self._explaining():
                return connection.execute(query, values).fetchall()
        finally:
            self._idle.put(connection)

    def value(self, query: str, *values: object) -> Any:
        return next(iter(self.rows(query, *values)), [None])[0]

    def frame(self, schema: Mapping[str, Any], query: str, *values: object) -> pl.DataFrame:
        return as_frame(self.rows(query, *values), schema)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction, which happens whole or not at all."""
        with self._turn, self._explaining(), self._writer:
            self._writer.execute("BEGIN IMMEDIATE")
            yield self._writer

    def write(self, statement: str, *values: object) -> int:
        """Run one statement, and return how many rows it changed."""
        with self.writing() as db:
            return db.execute(statement, values).rowcount

    def _connect(self) -> sqlite3.Connection:
        address = self.path.resolve().as_uri()
        # Even a reader needs files beside the store, unless it is told that nobody writes.
        if not (os.access(self.path.parent, os.W_OK) or Path(f"{self.path}-wal").exists()):
            address += "?immutable=1"
        return sqlite3.connect(
            address, _PATIENCE_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )

    def _check_format(self, *, create: bool) -> None:
        is_empty = "SELECT count(*) = 0 FROM sqlite_schema"
        if create and self.value(is_empty):
            with self._explaining():
                self._writer.execute("PRAGMA journal_mode = WAL")
            with self.writing() as db:
                if db.execute(is_empty).fetchone()[0]:  # Another process may have been quicker.
                    _lay_out(db)
        if self.value("PRAGMA application_id") != int.from_bytes(APPLICATION_ID):
            raise self._not_a_store()
        if (found := self.value("PRAGMA user_version")) != FORMAT:
            raise HubbubError(
                f"The store {self.path} has format {found}, and this Hubbub reads format {FORMAT}. "
                "Upgrade Hubbub."
            )
        with self._explaining():
            self._writer.executescript(
                """PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;
                PRAGMA cache_size = -32000; PRAGMA journal_size_limit = 64000000"""
            )

    def _not_a_store(self) -> HubbubError:
        return HubbubError(f"{self.path} is not a Hubbub store. Give --store another name.")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise self._not_a_store() from error
            if code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT):
                raise
            is_damaged = code == sqlite3.SQLITE_CORRUPT
            advice = "Restore it from a copy." if is_damaged else "Check its disk and permissions."
            raise StoreError(f"The store {self.path} failed: {error}. {advice}") from error


class StoreError(HubbubError):
    """The store cannot be read or written, as when its disk is full."""


def listed(values: Iterable[object]) -> str:
    return json.dumps(values.to_list() if isinstance(values, pl.Series) else list(values))


def as_frame(rows: Sequence[Any], schema: Mapping[str, Any]) -> pl.DataFrame:
    """SQLite holds times and flags as integers."""
    held = {n: pl.Int64 if t in (pl.Datetime, pl.Boolean) else t for n, t in schema.items()}
    return pl.DataFrame(rows, held, orient="row").cast(pl.Schema(schema))


def insert(db: sqlite3.Connection, table: str, rows: pl.DataFrame, on_conflict: str = "") -> None:
    """Many rows a statement and no empty columns, which is over twice as fast as `executemany`."""
    rows = rows.with_columns(pl.col(pl.Datetime, pl.Boolean).cast(pl.Int64))
    columns = [column for column in rows if column.count()]
    width, names = len(columns), ", ".join(column.name for column in columns)
    cells: list[object] = [None] * (width * len(rows))
    for at, column in enumerate(columns):
        cells[at::width] = column.to_list()
    done, one_row = 0, f"({', '.join('?' * width)})"
    # Only two lengths of statement, so that SQLite's prepared ones are used again.
    for size in (_ROWS_A_STATEMENT, 1):
        statement = f"INSERT INTO {table} ({names}) VALUES {', '.join([one_row] * size)}"
        starts = range(done, len(rows) - size + 1, size)
        if starts:
            parts = (cells[at * width : (at + size) * width] for at in starts)
            db.executemany(f"{statement} {on_conflict}", parts)
        done += len(starts) * size


def _lay_out(db: sqlite3.Connection) -> None:
    # `executescript` would commit first, and a kill could then leave half a store.
    for statement in Path(__file__).with_name("schema.sql").read_text("utf-8").split(";\n"):
        db.execute(statement)
    db.execute(f"PRAGMA application_id = {int.from_bytes(APPLICATION_ID)}")
    db.execute(f"PRAGMA user_version = {FORMAT}")
