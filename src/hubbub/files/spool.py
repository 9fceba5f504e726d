"""Park a table's batches on disk, since a header must name columns that only the last may bring."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import polars as pl
from pyarrow import parquet

_BEYOND_ARROW = pl.col(pl.Int128, pl.UInt128)


class Spool:
    """Each run of batches with the same columns goes into one Parquet file in `folder`.

    Polars' own streaming writers hold rows for every core, so their memory has no bound.
    """

    def __init__(self, folder: Path) -> None:
        self.files: list[Path] = []
        self._folder, self._shapes = folder, list[pl.DataFrame]()
        self._writer: parquet.ParquetWriter | None = None
        self._thread, self._writing = ThreadPoolExecutor(1), list[Future[None]]()

    def add(self, batch: pl.DataFrame) -> None:
        """It is written while the caller makes the next."""
        self._wait()
        table = batch.with_columns(_BEYOND_ARROW.cast(pl.String)).to_arrow()
        if self._writer is None or batch.schema != self._shapes[-1].schema:
            self.close()
            self.files.append(self._folder / f"{len(self.files)}.parquet")
            self._shapes.append(batch.clear())
            # Dictionaries double the time and, under zstd, make posts no smaller.
            self._writer = parquet.ParquetWriter(
                self.files[-1], table.schema, compression="zstd", use_dictionary=False
            )
        self._writing.append(self._thread.submit(self._writer.write_table, table))

    def close(self) -> None:
        self._wait()
        if self._writer:
            self._writer.close()

    def __iter__(self) -> Iterator[pl.DataFrame]:
        """The batches again, all with every column."""
        shape = pl.concat(self._shapes, how="diagonal_relaxed")
        for path in self.files:
            with parquet.ParquetFile(path) as file:
                for batch in map(file.read_row_group, range(file.num_row_groups)):
                    yield pl.concat([shape, pl.DataFrame(batch)], how="diagonal_relaxed")

    def _wait(self) -> None:
        while self._writing:
            self._writing.pop().result()
