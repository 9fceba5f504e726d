"""Whatever a Python caller holds as posts, and results in the caller's own kind of frame."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import polars as pl

from hubbub.errors import HubbubError
from hubbub.files import ReadOptions, as_posts
from hubbub.live.reading import Reader
from hubbub.narrowing import Repeats


def to_posts(x: Any, **read_options: Any) -> pl.DataFrame:
    """A post table from a string, list or `Path`, or a Polars, pandas or Arrow column or frame."""
    if isinstance(x, os.PathLike):
        return Reader(x, **read_options).whole()
    if (table := table_of(x)) is not None:
        return as_posts(table, **read_options)
    ReadOptions(**read_options)  # A mistyped option, such as of the model, must not pass unseen.
    return _texts(x).to_frame("text")


def to_many_posts(x: Any, **read_options: Any) -> pl.DataFrame:
    """For jobs that make no sense of one post: a string is a path, read as the commands read it."""
    if not is_path(x):
        return to_posts(x, **read_options)
    reader, repeats, start = Reader(x, **read_options), Repeats(), 0
    posts = reader.whole()
    for number, file in enumerate(reader.account.files):
        repeats.note(posts[start : (start := start + file.posts)], source=number)
    return posts.filter(repeats.is_first())


def is_path(x: Any) -> bool:
    return isinstance(x, str | os.PathLike)


def like(result: pl.DataFrame, x: Any) -> Any:
    """`result` as the kind of frame that `x` is, or as it stands if `x` is no frame."""
    if _is(x, "pandas", "DataFrame"):
        return result.to_pandas()
    if _is(x, "pyarrow", "Table"):
        return result.to_arrow()
    if _is(x, "pyarrow", "RecordBatch"):
        table = result.to_arrow()
        return type(x).from_arrays([c.combine_chunks() for c in table.columns], schema=table.schema)
    return result.lazy() if isinstance(x, pl.LazyFrame) else result


def extend(x: Any, add: Callable[[pl.DataFrame], pl.DataFrame], **read_options: Any) -> Any:
    """Give `x` the columns that `add` gives a post table.

    A pandas frame keeps its index and its own columns, whose types Polars may not have.
    """
    if not _is(x, "pandas", "DataFrame"):
        return like(add(to_posts(x, **read_options)), x)
    own = _from_pandas(x)
    columns = []
    for column in add(as_posts(own, **read_options)):
        name = column.name
        if name in own.columns and column.equals(own[name], check_dtypes=True):
            columns.append(x.iloc[:, own.get_column_index(name)])
        else:
            columns.append(column.to_pandas().set_axis(x.index))
    return sys.modules["pandas"].concat(columns, axis="columns")


def _is(x: Any, library: str, *kinds: str) -> bool:
    """`isinstance`, without importing a library that the caller has not."""
    module = sys.modules.get(library)
    return module is not None and isinstance(x, tuple(getattr(module, kind) for kind in kinds))


def table_of(x: Any) -> pl.DataFrame | None:
    """Any kind of frame as a Polars one, with its columns as they are; None for anything else."""
    if isinstance(x, pl.DataFrame | pl.LazyFrame):
        return x.lazy().collect()
    if _is(x, "pandas", "DataFrame"):
        return _from_pandas(x)
    is_records = isinstance(x, list) and bool(x) and all(isinstance(row, Mapping) for row in x)
    if _is(x, "pyarrow", "Table", "RecordBatch") or isinstance(x, Mapping) or is_records:
        return pl.DataFrame(x, strict=False, infer_schema_length=None)
    return None


def _from_pandas(frame: Any) -> pl.DataFrame:
    if len(set(map(str, frame.columns))) < len(frame.columns):
        raise HubbubError("The frame has two columns of one name. Rename or drop one of them.")
    return pl.DataFrame({str(name): _from_pandas_column(column) for name, column in frame.items()})


def _from_pandas_column(column: Any) -> pl.Series:
    import pyarrow

    values = getattr(column.dtype, "categories", column)
    if not str(values.dtype).startswith(("period", "interval")):  # Arrow holds bare numbers.
        with suppress(pyarrow.ArrowException, OverflowError, UnicodeError):  # Mixed types.
            return pl.Series(pyarrow.array(column, from_pandas=True))
    return _texts(column.astype(object).where(column.notna(), None).tolist())


def _texts(x: Any) -> pl.Series:
    if isinstance(x, pl.Series) or _is(x, "pyarrow", "Array", "ChunkedArray"):
        return pl.Series(x).cast(pl.String)
    if _is(x, "pandas", "Series"):
        return _from_pandas_column(x).cast(pl.String)
    if not isinstance(x, Iterable) or isinstance(x, bytes):
        raise HubbubError(
            f"Cannot take posts from {type(x).__name__}. Give a string, a list, a column, a "
            "frame or a Path."
        )
    values = [x] if isinstance(x, str) else list(x)
    try:
        return pl.Series(values, dtype=pl.String)
    except (TypeError, ValueError):
        return pl.Series([_text(value) for value in values], dtype=pl.String)


def _text(value: object) -> str | None:
    """NaN is how pandas spells null, and half an emoji is what a cut-off post ends with."""
    return None if value is None or value != value else str(value).encode(errors="ignore").decode()
