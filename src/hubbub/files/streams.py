"""Two ways to pass a stream along: in bigger batches, and from another thread."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import polars as pl

BATCH_ROWS = 60_000
_BATCH_BYTES = 16 << 20

T = TypeVar("T")


def ahead(items: Iterable[T]) -> Iterator[T]:
    """The same items, with the next being made in a thread while the caller works on this one."""
    remaining = iter(items)
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, remaining, None)
        while (item := coming.result()) is not None:
            coming = thread.submit(next, remaining, None)
            yield item


def gathered(tables: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Join small tables into batches. Parsing is quickest in small pieces, and Polars in large."""
    batch: list[pl.DataFrame] = []
    rows = size = 0.0
    for table in tables:
        if table.is_empty():
            continue
        batch.append(table)
        rows += len(table)
        size += table.estimated_size() + 16 * len(table) * table.width  # Empty cells take room too.
        if rows >= BATCH_ROWS or size >= _BATCH_BYTES:
            yield pl.concat(batch, how="diagonal_relaxed", rechunk=True)
            batch, rows, size = [], 0, 0
    if batch:
        yield pl.concat(batch, how="diagonal_relaxed", rechunk=True)
