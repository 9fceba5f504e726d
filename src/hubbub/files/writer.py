"""Tables to files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from hubbub.errors import HubbubError


def table_format(path: Path) -> str:
    if path.suffix not in (".csv", ".parquet", ".jsonl"):
        raise HubbubError(f"Cannot write {path}: end its name in .csv, .parquet or .jsonl.")
    return path.suffix


def check_destination(path: Path, *, inputs: Iterable[str | Path] = ()) -> None:
    if any(path.resolve() == Path(other).resolve() for other in inputs):
        raise HubbubError(f"{path} is an input. Give -o another name.")


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` only if the block succeeds."""
    path = Path(path)
    with TemporaryDirectory(prefix=".hubbub-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        yield draft
        draft.replace(path)


def write(table: pl.DataFrame, path: str | Path, *, raw_csv: bool = False) -> None:
    writers = {
        ".csv": table.write_csv,
        ".parquet": table.write_parquet,
        ".jsonl": table.write_ndjson,
    }
    with atomic(path) as draft:
        writers[table_format(Path(path))](draft)
