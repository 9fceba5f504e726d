"""Run functions of Polars frames on a Spark frame's partitions."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import polars as pl
import pyarrow as pa
from pyspark import TaskContext, cloudpickle
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from hubbub.files import ReadOptions
from hubbub.files.account import FileAccount
from hubbub.files.conversion import Conversion
from hubbub.models import Labeller, columns
from hubbub.posts import POST_COLUMNS

Step = Callable[[pl.DataFrame], pl.DataFrame]

_ROWS_SAMPLED = 1_000  # On the driver, to find the columns of text, time and id.


def extend(df: DataFrame, add: Step, **read_options: Any) -> DataFrame:
    """Make a post table of `df`, with the same columns in every partition, and pass it to `add`."""
    sample = pl.DataFrame(df.limit(_ROWS_SAMPLED).toArrow())
    conversion = Conversion(sample, ReadOptions(**read_options), FileAccount("The table"))
    shape = conversion(
        pl.concat([sample, _unreadable(df, sample, conversion)], how="diagonal")
    ).clear()

    def step(table: pl.DataFrame) -> pl.DataFrame:
        return add(pl.concat([shape, conversion(table)], how="diagonal"))

    return mapped(df, step, sample.clear())


def summed(df: DataFrame, summarise: Step) -> pl.DataFrame:
    """Summarise each batch, and add up the 64-bit floats of the rows that are otherwise alike."""
    empty = pl.DataFrame(df.limit(0).toArrow())
    shape = summarise(empty)
    values = shape.select(pl.col(pl.Float64)).columns
    keys = [name for name in shape.columns if name not in values]
    parts = _numbered(mapped(df, lambda part: summarise(part).select(*keys, *values), empty))
    totals = parts.groupBy(*parts.columns[: len(keys)]).sum(*parts.columns[len(keys) :])
    return pl.DataFrame(totals.toArrow().rename_columns([*keys, *values])).cast(shape.schema)


def label_batch(session: SparkSession, posts: pl.DataFrame, labeller: Labeller) -> pl.DataFrame:
    """Label posts that are held here, sending the cluster only the columns that it needs."""
    if posts.is_empty():  # Spark Connect cannot make a frame of no rows.
        return labeller(posts)
    needed = labeller.needs(posts).with_columns(_row=pl.int_range(pl.len()))
    labels = mapped(
        session.createDataFrame(needed.to_arrow()),
        lambda part: labeller.labels(part).with_columns(part["_row"]),
        needed.clear(),
    )
    return columns.attach(posts, pl.DataFrame(labels.toArrow()).sort("_row").drop("_row"))


def mapped(df: DataFrame, step: Step, empty: pl.DataFrame) -> DataFrame:
    """`step` on every batch. Its columns are learned from `empty`, a batch with no rows."""
    shape = step(empty)
    inferred = df.sparkSession.createDataFrame(shape.clear(1).to_arrow()).schema
    is_own = {name for name, dtype in empty.schema.items() if shape.schema.get(name) == dtype}
    schema = StructType([df.schema[f.name] if f.name in is_own else f for f in inferred.fields])
    arrow_schema = df.sparkSession.createDataFrame([], schema).toArrow().schema

    def on_batch(batch: pa.RecordBatch) -> Any:
        result = step(pl.DataFrame(batch.rename_columns(empty.columns)))
        return result.to_arrow().cast(arrow_schema).to_batches()

    work = cloudpickle.dumps(on_batch)  # type: ignore[no-untyped-call]

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        # Polars sizes its threads once, and Hubbub follows it, so this comes before any import.
        task = TaskContext.get()
        for variable in ("POLARS_MAX_THREADS", "RAYON_NUM_THREADS"):
            os.environ[variable] = str(task.cpus() if task else 1)
        for results in map(pickle.loads(work), batches):
            yield from results

    return _numbered(df).mapInArrow(run, schema)


def _numbered(df: DataFrame) -> DataFrame:
    """Spark would read a dot or a backtick in a column's name as syntax."""
    return df.toDF(*(f"c{at}" for at in range(len(df.columns))))


def _unreadable(df: DataFrame, sample: pl.DataFrame, conversion: Conversion) -> pl.DataFrame:
    """Of each batch, a row for each column, such as `created_at`, with an unreadable value.

    Those are kept in a further column, and Spark must know of it before it starts.
    """
    exact = {
        name for name, dtype in POST_COLUMNS.items() if dtype == pl.String and "id" not in name
    }
    risky = [
        name
        for name, dtype in sample.schema.items()
        if name in POST_COLUMNS.keys() - exact and not (dtype.is_integer() and "id" in name)
    ]
    if not risky:
        return sample.clear()

    def kept_aside(table: pl.DataFrame) -> pl.DataFrame:
        added = conversion(table).drop(*table.columns, *POST_COLUMNS, strict=False)
        return table[[at for column in added for at in column.is_not_null().arg_true().head(1)]]

    found = mapped(df.select(*risky), kept_aside, sample.select(risky).clear())
    return pl.DataFrame(found.toArrow())
