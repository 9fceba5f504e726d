"""Hubbub on a Spark cluster, classic or Connect. Every worker needs Hubbub installed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from hubbub.analyses import forecast as forecasting
from hubbub.analyses import shares as sharing
from hubbub.analyses.forecast import Layout, Method, threads
from hubbub.analyses.forecast.comments import is_opening
from hubbub.analyses.quantifiers import method_for
from hubbub.errors import HubbubError, require
from hubbub.models import Labeller
from hubbub.posts import or_null

require("pyspark", extra="spark", job="hubbub.spark")

from pyspark.sql import DataFrame, Window, functions

from hubbub.spark.partitions import extend, summed

Name = str | Path | None


def label(
    df: DataFrame,
    *,
    model: Name = None,
    reasons: Name = None,
    all_posts: bool = False,
    target: str | None = None,
    target_column: str | None = None,
    **read_options: Any,
) -> DataFrame:
    """`hubbub.label` for a Spark frame. A model's folder need only be on the driver."""
    labeller = Labeller(
        model, reasons=reasons, all_posts=all_posts, target=target, target_column=target_column
    )
    return extend(df, labeller, **read_options)


def shares(
    df: DataFrame,
    *,
    by: str | Sequence[str] = (),
    every: str | None = None,
    method: str | None = None,
    model: Name = None,
    timezone: str = "UTC",
    **read_options: Any,
) -> pl.DataFrame:
    """`hubbub.shares`, from sums made on the workers. Groups come back as text."""
    grouping: dict[str, Any] = {"by": [by] if isinstance(by, str) else by, "every": every}
    posts = extend(df, Labeller(model).complete, timezone=timezone, **read_options)
    sums = summed(posts, lambda part: sharing.sums_of(part, timezone=timezone, **grouping))
    method = method or method_for(model)
    return sharing.shares(sharing.from_sums(sums), timezone=timezone, method=method, **grouping)


def forecast(
    df: DataFrame,
    *,
    observed: int | None = None,
    method: str = Method.method,
    every: str | int = Layout.every,
    periods: int = Layout.periods,
    model: Name = None,
    **read_options: Any,
) -> pl.DataFrame:
    """`hubbub.forecast`'s curves, from sums made on the workers."""
    layout, how = Layout(every=every, periods=periods), Method(method=method)
    layout.check(observed)
    posts = _with_starts(extend(df, Labeller(model).complete, **read_options))
    seconds = layout.length.total_seconds()
    sums = summed(posts, lambda part: _thread_sums(part, seconds, periods))
    if sums.is_empty():
        raise HubbubError("No labelled comment has both a thread and a time.")
    begun = sums.select("thread_id", "begun").unique().sort("thread_id")
    times = extend(df, lambda part: part, **read_options).dropna(subset="thread_id")
    latest = times.select(functions.unix_millis(functions.max("created_at"))).collect()[0][0]
    ages = begun.select("thread_id", age=(latest - pl.col("begun")) / 1000 / seconds)
    whole = threads.Threads.from_sums(sums.drop_nulls("period"), ages, periods=periods)
    return forecasting.outlook_of(whole, [], observed=observed, layout=layout, how=how).table()


def _with_starts(posts: DataFrame) -> DataFrame:
    """Add when each post's thread had `begun`, in milliseconds."""
    if not {"thread_id", "created_at"} <= set(posts.columns):
        raise HubbubError("A forecast needs the columns thread_id and created_at. Add them.")
    thread = Window.partitionBy("thread_id")
    clues = [name for name in ("thread_created_at", "created_at") if name in posts.columns]
    begun = functions.coalesce(*(functions.min(name).over(thread) for name in clues))
    needed = {"id", "text", "thread_id", "p_positive", "p_negative", *clues}
    posts = posts.select(*sorted(needed.intersection(posts.columns)))
    timed = posts.dropna(subset=["thread_id", "created_at"])
    return timed.withColumn("begun", functions.unix_millis(begun))


def _thread_sums(posts: pl.DataFrame, seconds: float, periods: int) -> pl.DataFrame:
    """A thread with no comment in its periods has a row all the same, with no `period`."""
    elapsed = (pl.col("created_at").dt.epoch("ms") - pl.col("begun")) / 1000
    opens = is_opening(or_null(posts, "id").eq_missing(pl.col("thread_id")))
    comments = posts.with_columns(elapsed=elapsed).filter(~opens)
    sums = threads.sums_of(comments, seconds=seconds, periods=periods)
    sums = sums.cast({"comments": pl.Float64})
    return comments.select("thread_id", "begun").unique().join(sums, on="thread_id", how="left")
