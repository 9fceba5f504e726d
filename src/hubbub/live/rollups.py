"""Running sums that change in step with the posts, so that no chart has to read them all."""

import sqlite3

import polars as pl

from hubbub.analyses.forecast.threads import TRAITS
from hubbub.live.database import IN_LIST, insert, listed

MINUTE, HOUR, DAY = 60, 3_600, 86_400
SIZES = (MINUTE, 15 * MINUTE, HOUR, DAY)  # Quarters of an hour fit the days of every time zone.
FACETS = pl.Schema(
    dict.fromkeys(("sentiment", "kind", "reason", "topics", "source", "model"), pl.String())
    | {"waiting": pl.Boolean()}
)
THREAD_STEP = 5


def add(db: sqlite3.Connection, posts: pl.DataFrame, sign: int = 1) -> None:
    """Count these posts in, or with a `sign` of -1 out."""
    if posts.is_empty():
        return
    minutes = posts.group_by(_start(MINUTE), *FACETS).agg(posts=pl.len().cast(pl.Int64) * sign)
    minutes = minutes.with_columns(
        pl.col(pl.String).fill_null(""), pl.col("waiting").fill_null(False)
    )
    totals = pl.concat(
        minutes.with_columns(size=size, start=pl.col("start") // size * size) for size in SIZES
    )
    totals = totals.group_by("size", "start", *FACETS).sum().sort("size", "start")
    insert(db, "totals", totals, _adding("posts"))
    _add_comments(db, posts, sign)
    if sign < 0:
        periods = totals.select("size", "start").unique().rows()
        db.executemany("DELETE FROM totals WHERE size = ? AND start = ? AND posts = 0", periods)


def _add_comments(db: sqlite3.Connection, posts: pl.DataFrame, sign: int) -> None:
    thread = pl.col("thread_id")
    comments = posts.filter(
        thread.is_not_null(), thread.ne_missing(pl.col("id")), pl.col("sentiment").is_not_null()
    )
    if comments.is_empty():
        return
    sums = (
        comments.select(thread, _start(THREAD_STEP), "model", comments=1, **TRAITS)
        .group_by("thread_id", "start", "model")
        .agg(pl.all().sum() * sign)
        .sort("thread_id", "start")
    )
    insert(db, "thread_sums", sums, _adding("comments", *TRAITS))
    threads = sums.group_by("thread_id").agg(pl.sum("comments"), latest=pl.max("start"))
    insert(db, "threads", threads, _adding("comments") + ", latest = max(latest, excluded.latest)")
    if sign < 0:
        for table in ("thread_sums", "threads"):
            emptied = f"DELETE FROM {table} WHERE thread_id {IN_LIST} AND comments = 0"
            db.execute(emptied, [listed(threads["thread_id"])])


def _start(size: int) -> pl.Expr:
    return (pl.col("created_at").dt.epoch("s") // size * size).alias("start")


def _adding(*names: str) -> str:
    return "ON CONFLICT DO UPDATE SET " + ", ".join(f"{n} = {n} + excluded.{n}" for n in names)
