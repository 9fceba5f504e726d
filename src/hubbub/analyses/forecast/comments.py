"""From a table of posts to its threads: whose comment each is, and how long after the start."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import polars as pl

from hubbub import spellings
from hubbub.analyses.columns import own_column
from hubbub.analyses.forecast.threads import Threads, sums_of
from hubbub.analyses.periods import DAY, length_of
from hubbub.errors import HubbubError
from hubbub.posts import or_null

MOST_PERIODS = 500

_THREAD_NAMES = ("thread_id", "thread", "post", "thread_title", "post_title")
_SECONDS_NAMES = ("seconds", "elapsed", "datetime", "time", "timestamp")
_MOST_SECONDS = 1e8  # Three years. Larger numbers are dates.
_FEW_COMMENTS = 8


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How posts are cut into threads and periods. `thread` and `seconds` name columns."""

    every: str | int = "25m"
    periods: int = 20
    thread: str | None = None
    seconds: str | None = None

    def __post_init__(self) -> None:
        if not 2 <= self.periods <= MOST_PERIODS:
            raise HubbubError(f"Give --periods a number from 2 to {MOST_PERIODS}.")
        if not self.length:
            raise HubbubError("A period cannot be 0 seconds long. Try --every 25m.")

    def check(self, observed: int | None) -> None:
        if observed is not None and not 1 <= observed <= self.periods:
            raise HubbubError(f"Give --observed a number from 1 to {self.periods}, the --periods.")

    def ids_in(self, posts: pl.DataFrame) -> pl.Series:
        return _thread_ids(posts, self.thread)

    @property
    def length(self) -> timedelta:
        plain = str(self.every).removesuffix("s")
        is_seconds = plain.isdecimal() and len(plain) < 9
        return timedelta(seconds=int(plain)) if is_seconds else length_of(str(self.every))


def threads_of(posts: pl.DataFrame, layout: Layout) -> tuple[Threads, list[str]]:
    """Each thread with all of its comments, aged by the latest post; and what a reader should know.

    Threads are in the order of their ids, so that the order of the posts makes no difference.
    """
    comments, notes = _timed(posts, layout)
    seconds = layout.length.total_seconds()
    ages = comments.group_by("thread_id").agg(pl.col("age").max() / seconds).sort("thread_id")
    sums = sums_of(comments, seconds=seconds, periods=layout.periods)
    if sums.is_empty():
        raise HubbubError(
            f"No labelled comment came within {layout.periods} periods of its thread's start. "
            "Use a longer --every, or see the `skipped` column of `hubbub label`."
        )
    return Threads.from_sums(sums, ages, periods=layout.periods), notes


def finished(threads: Threads) -> Threads:
    """Those watched into their last period, and not empty: the ones to learn from."""
    return threads[(threads.age >= threads.periods - 1) & (threads.sizes > 0)].at(np.inf)


def is_opening(names_thread: pl.Expr) -> pl.Expr:
    """Row numbers can pass for the ids of threads, but an opening post also comes first."""
    return names_thread & (pl.col("elapsed") < 1)


def _timed(posts: pl.DataFrame, layout: Layout) -> tuple[pl.DataFrame, list[str]]:
    """The comments, each with the seconds `elapsed` before it and its thread's `age` in seconds."""
    ids, elapsed = layout.ids_in(posts), _seconds(posts, layout.seconds)
    clock, start = (
        posts.get_column(name).dt.epoch("ms") / 1000 if name in posts else pl.lit(None, pl.Float64)
        for name in ("created_at", "thread_created_at")
    )
    if elapsed is not None:
        clock, start = elapsed, pl.lit(0.0)
    table = posts.select(
        "text",
        "p_positive",
        "p_negative",
        thread_id=ids.cast(pl.Categorical),
        clock=clock,
        start=start,
        names_thread=or_null(posts, "id").eq_missing(ids),
    ).drop_nulls(["thread_id", "clock"])
    if table.is_empty():
        raise HubbubError(
            "No comment has a time. Name its column with --time COL, or with --seconds COL if it "
            "counts seconds from the post."
        )
    notes = []
    if lost := len(posts) - len(table):
        notes.append(f"Posts with no thread or no time are left out: {lost:,}.")

    time, given = pl.col("clock"), pl.col("start").min().over("thread_id")
    table = table.with_columns(given=given, begun=given.fill_null(time.min().over("thread_id")))
    table = table.with_columns(elapsed=time - pl.col("begun"), age=time.max() - pl.col("begun"))
    opens = is_opening(pl.col("names_thread"))
    is_known = pl.col("given").is_not_null() | opens.any().over("thread_id")
    comments = table.with_columns(is_known=is_known).filter(~opens)
    if comments.is_empty():
        raise HubbubError("These posts open threads, but have no comments. Add the comments' file.")
    if elapsed is None:
        _check_precision(comments, layout.length)
    if guessed := comments["thread_id"].filter(~comments["is_known"]).n_unique():
        notes.append(f"Threads with no known start begin at their first comment: {guessed:,}.")
    return comments, notes


def _thread_ids(posts: pl.DataFrame, name: str | None) -> pl.Series:
    named = (
        _columns(posts, _THREAD_NAMES) if name is None else [own_column(posts, name, "--thread")]
    )
    if not named:
        raise HubbubError(
            "No column says which thread a comment is in. Name it with --thread COL, or add "
            "--one-thread if all are comments on one post."
        )
    ids = named[0].cast(pl.String).str.strip_chars().replace("", None)
    # The paper's layout has a topic above each post, and two topics can hold posts of one name.
    topics = _columns(posts, ["topic"]) if named[0].name.strip().lower() == "post" else []
    if topics and (both := topics[0].cast(pl.String) + ": " + ids).n_unique() > ids.n_unique():
        return both.fill_null(ids)
    return ids


def _seconds(posts: pl.DataFrame, name: str | None) -> pl.Series | None:
    """The column of seconds since the post, if one is named, or if the posts have no real dates."""
    if name is not None:
        column = spellings.column(posts, name, "--seconds")
        return column.cast(pl.Float64, strict=False).fill_nan(None)
    # Some seconds pass for a spreadsheet's dates, but those are of the last century.
    if "created_at" in posts and (posts["created_at"].dt.year() >= 2000).sum() > len(posts) / 2:
        return None
    for column in _columns(posts, _SECONDS_NAMES):
        if column.dtype.is_temporal():
            continue
        numbers = column.cast(pl.Float64, strict=False).fill_nan(None)
        if (numbers.abs() < _MOST_SECONDS).sum() > column.count() / 2:
            return numbers
    return None


def _columns(posts: pl.DataFrame, names: Sequence[str]) -> list[pl.Series]:
    """Those of these columns that hold plain values, however their names are capitalised."""
    own = {name.strip().lower().replace(" ", "_"): name for name in posts.columns}
    found = (posts[own[name]] for name in names if name in own)
    found = (column for column in found if column.count() and not column.dtype.is_nested())
    return [column for column in found if not column.equals(posts["text"])]


def _check_precision(comments: pl.DataFrame, length: timedelta) -> None:
    """Refuse times rounded to hours or days, if that is longer than a period."""
    rounded = comments.filter(pl.col("clock") % 900 == 0)  # Some zones are 45 minutes off the hour.
    tied = rounded.filter(pl.struct("thread_id", "clock").is_duplicated())
    if len(tied) < max(len(comments) / 2, _FEW_COMMENTS):
        return
    times = np.unique(rounded["clock"])
    step = min(timedelta(seconds=np.diff(times).min()), 30 * DAY) if len(times) > 1 else DAY
    if step > max(length, timedelta(minutes=59)):
        hours = step // timedelta(hours=1)
        every = f"{hours // 24}d" if step >= DAY else f"{hours}h"
        raise HubbubError(
            f"The times are too coarse to forecast from: {len(rounded):,} comments share "
            f"{len(times):,} rounded times, as when they are dates alone or yt-dlp's estimates. "
            f"Export exact times, or use periods of at least --every {every}."
        )
