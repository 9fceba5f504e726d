"""Write tables to files that appear whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import TYPE_CHECKING

import polars as pl

from hubbub.errors import HubbubError
from hubbub.files import formulas, paths, values
from hubbub.files.paths import AnyPath
from hubbub.files.streams import BATCH_ROWS

if TYPE_CHECKING:
    from hubbub.files.spool import Spool

_FORMATS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".parquet": "parquet",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".xlsx": "xlsx",
}


def write(
    table: pl.DataFrame | Iterable[pl.DataFrame], path: AnyPath, *, raw_csv: bool = False
) -> None:
    """Write a table, or batches of one, in the format that the file's name ends in.

    CSV is safe to open in a spreadsheet, unless `raw_csv`: it has a byte-order mark, and an
    apostrophe before any text that starts like a formula.
    """
    kind = table_format(path)
    batches = iter([table] if isinstance(table, pl.DataFrame) else table)
    with atomic(path) as draft:
        first = list(islice(batches, 2)) or [pl.DataFrame()]
        spool = _spooled(chain(first, batches), draft, path) if len(first) > 1 else None
        with _explaining_failure(path):
            if kind != "parquet":
                _write_cells(spool or _in_slices(first[0]), draft, kind, raw_csv=raw_csv)
            elif spool is None:
                first[0].write_parquet(draft, compression_level=1)
            else:
                whole = spool if len(spool.files) == 1 else _spooled(spool, draft, path)
                whole.files[0].replace(draft)


def table_format(path: AnyPath) -> str:
    if kind := _FORMATS.get(Path(path).suffix.lower()):
        return kind
    raise HubbubError(
        f"Cannot tell the format of {path}. End its name in .csv, .tsv, .parquet, .jsonl or .xlsx."
    )


def check_destination(path: AnyPath, *, inputs: Iterable[AnyPath] = ()) -> None:
    """Refuse a path that cannot be written, or that is one of the inputs under any name."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise HubbubError(
            f"There is no folder {target.parent}. Create it, or give -o another path."
        )
    if not os.access(target.parent, os.W_OK):
        raise HubbubError(f"You may not write in {target.parent}. Give -o another path.")
    if not target.exists():
        return
    if not target.is_file() or not os.access(target, os.W_OK):
        raise HubbubError(f"{path} is not a file that may be replaced. Give -o another name.")
    if any(os.path.samestat(target.stat(), status) for status in _statuses(inputs)):
        raise HubbubError(f"{path} is also an input, and would be lost. Give -o another name.")


@contextmanager
def atomic(path: AnyPath) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` only if the block succeeds."""
    check_destination(path)
    target = Path(path).expanduser().resolve()
    with _explaining_failure(path):
        folder = TemporaryDirectory(prefix=".hubbub-", dir=target.parent)
    with folder:
        draft = Path(folder.name, f"draft{Path(path).suffix}")
        yield draft
        with _explaining_failure(path), draft.open("rb+") as written:
            os.fsync(written.fileno())
        with _explaining_failure(path):
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


def _statuses(inputs: Iterable[AnyPath]) -> Iterator[os.stat_result]:
    for typed in inputs:
        if typed == paths.STANDARD_INPUT:
            with suppress(OSError):
                yield os.fstat(sys.stdin.fileno())
        else:
            yield from (file.stat() for file in paths.find(typed)[0])


def _spooled(batches: Iterable[pl.DataFrame], draft: Path, path: AnyPath) -> "Spool":
    from hubbub.files.spool import Spool  # Arrow is slow to import.

    with closing(Spool(Path(mkdtemp(dir=draft.parent)))) as spool:
        for batch in batches:
            with _explaining_failure(path):
                spool.add(batch)
        with _explaining_failure(path):
            spool.close()
    return spool


def _in_slices(table: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Cells are copied on their way out. A table with no rows still has a header."""
    return (table[at : at + BATCH_ROWS] for at in range(0, len(table) or 1, BATCH_ROWS))


def _write_cells(batches: Iterable[pl.DataFrame], draft: Path, kind: str, *, raw_csv: bool) -> None:
    if kind == "xlsx":
        from hubbub.files import excel

        excel.write(map(_flat, batches), draft)
        return
    with draft.open("wb") as file:
        for number, batch in enumerate(batches):
            if kind == "jsonl":
                batch.with_columns(pl.col(pl.Binary).bin.encode("hex")).write_ndjson(file)
                continue
            cells = _flat(batch) if raw_csv else formulas.guard(_flat(batch))
            _with_iso_times(cells).write_csv(
                file,
                separator="\t" if kind == "tsv" else ",",
                include_header=number == 0,
                include_bom=number == 0 and not raw_csv,
            )


def _flat(table: pl.DataFrame) -> pl.DataFrame:
    """Turn what a cell cannot hold, such as a list, into text."""
    return table.with_columns(
        pl.nth(at).map_batches(values.texts, pl.String, is_elementwise=True)
        for at, dtype in enumerate(table.dtypes)
        if dtype.is_nested()
        or isinstance(dtype, pl.BaseExtension)
        or dtype in (pl.Categorical, pl.Enum, pl.Duration, pl.Binary, pl.Object)
    )


def _with_iso_times(table: pl.DataFrame) -> pl.DataFrame:
    endings = {None: "", "UTC": "Z"}
    return table.with_columns(
        pl.nth(at).dt.to_string(f"%Y-%m-%dT%H:%M:%S%.f{endings.get(dtype.time_zone, '%:z')}")
        for at, dtype in enumerate(table.dtypes)
        if isinstance(dtype, pl.Datetime)
    )


@contextmanager
def _explaining_failure(path: AnyPath) -> Iterator[None]:
    try:
        yield
    except (OSError, pl.exceptions.PolarsError) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise HubbubError(
            f"Could not write {path}: {cause}. Nothing was changed. "
            "Make room, close the file if it is open, or give -o another path."
        ) from error
