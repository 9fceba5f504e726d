"""Rank the values of a column, such as themes or reasons, by size, growth and reach."""

import numpy as np
import polars as pl

from hubbub.analyses.noise import latest_move_in_counts
from hubbub.analyses.periods import Windows

TRENDS = {1: "up", 0: "steady", -1: "down"}


def reach(posts: pl.DataFrame) -> pl.Expr:
    """Likes plus reposts; null where the source gives neither."""
    known = [name for name in ("likes", "reposts") if name in posts and posts[name].count()]
    return (pl.sum_horizontal(known) if known else pl.lit(None, pl.Int64)).alias("reach")


def rank(
    posts: pl.DataFrame, column: str, windows: Windows | None, *, weight: str | None = None
) -> pl.DataFrame:
    """`column`, `posts`, `share`, `latest`, `before`, `growth`, `trend` and `reach`, largest first.

    `latest` and `before` count the last two windows. `growth` is the change between them, and
    `trend` is `steady` unless that is beyond noise. A row of a sample stands for `weight` posts.
    """
    rows = posts.select(
        column,
        reach(posts),
        weight=pl.col(weight) if weight else pl.lit(1.0),
        window=windows.index if windows else pl.lit(None, pl.Int64),
    ).drop_nulls(column)

    def total(values: pl.Expr) -> pl.Expr:
        summed = (values * pl.col("weight")).sum().round().cast(pl.Int64)
        return pl.when(values.count() > 0).then(summed)

    def within(ago: int) -> pl.Expr:
        if windows is None:
            return pl.lit(None, pl.Int64)
        return total(pl.col("window").eq_missing(windows.number - 1 - ago))

    table = rows.group_by(column).agg(
        posts=total(pl.col("weight") > 0),
        latest=within(0),
        before=within(1),
        reach=total(pl.col("reach")),
        window=pl.col("window").drop_nulls(),
    )
    trends = [
        TRENDS[latest_move_in_counts(np.bincount(seen, minlength=windows.number), tries=len(table))]
        if windows
        else None
        for seen in table["window"]
    ]
    return table.select(
        column,
        "posts",
        (pl.col("posts") / pl.col("posts").sum()).alias("share"),
        "latest",
        "before",
        pl.when(pl.col("before") > 0).then(pl.col("latest") / pl.col("before") - 1).alias("growth"),
        pl.Series("trend", trends, pl.String),
        "reach",
    ).sort("posts", column, descending=[True, False])
