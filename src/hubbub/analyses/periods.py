"""Cutting time into calendar periods, and into equal windows that end at the latest post."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import cast

import numpy as np
import polars as pl

from hubbub.errors import HubbubError

HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
WEEK = timedelta(weeks=1)
MOST_PERIODS = 1_000_000

_UNITS = {
    "s": timedelta(seconds=1),
    "m": timedelta(minutes=1),
    "h": HOUR,
    "d": DAY,
    "w": WEEK,
    "mo": 30 * DAY,
    "q": 91 * DAY,
    "y": 365 * DAY,
}
_USUAL = ("1m", "5m", "15m", "1h", "3h", "6h", "1d", "1w", "1mo", "1q", "1y")
_READABLE_PERIODS = (31, 100)  # With few posts, and with plenty.
_POSTS_A_PERIOD = 40
_POSTS_A_FINE_PERIOD, _MOST_FINE_PERIODS = 10, 5_000
# How many must fit: people ask about last week until they have half a year of posts.
_WINDOWS = {52 * WEEK: 5, 4 * WEEK: 6, WEEK: 2, DAY: 2, HOUR: 2}
_MOST_WINDOWS = 30


def length_of(every: str) -> timedelta:
    """How long a period such as `6h` or `1w` is; months, quarters and years are approximate."""
    match = re.fullmatch(rf"([1-9]\d{{0,2}})({'|'.join(_UNITS)})", every)
    if not match:
        raise HubbubError(f"{every!r} is not a period. Use --every 15m, 1h, 1d, 1w, 1mo, 1q or 1y.")
    return int(match[1]) * _UNITS[match[2]]


def times_of(posts: pl.DataFrame) -> pl.Series:
    """The times that are known; empty where the posts have none."""
    return posts.get_column("created_at", default=pl.Series("created_at")).drop_nulls()


def ends_of(posts: pl.DataFrame) -> tuple[datetime, datetime]:
    times = times_of(posts)
    if times.is_empty():
        raise HubbubError("No post has a time. Name the column of times with --time COL.")
    return cast(datetime, times.min()), cast(datetime, times.max())


def period(every: str, timezone: str) -> pl.Expr:
    """The start of each post's period on the local clock. Weeks start on Monday."""
    length_of(every)
    return pl.col("created_at").dt.convert_time_zone(timezone).dt.truncate(every).alias("period")


def calendar(posts: pl.DataFrame, every: str, timezone: str) -> pl.DataFrame:
    """Every period from the first post's to the last post's, the empty ones too."""
    length = length_of(every)
    first, last = ends_of(posts)
    if (last - first) / length > MOST_PERIODS:
        raise HubbubError(
            f"{first:%Y-%m-%d} to {last:%Y-%m-%d} is over {MOST_PERIODS:,} periods of {every}. "
            "Use a longer --every, or --since and --until."
        )
    # Half steps land in every period, even one shortened by February or a change of clocks.
    ticks = pl.datetime_range(first, last, length / 2, eager=True).append(pl.Series([last]))
    return ticks.to_frame("created_at").select(period(every, timezone).unique().sort())


def readable_every(posts: pl.DataFrame) -> str:
    first, last = ends_of(posts)
    return readable(last - first, len(posts), precision=_precision(posts))


def readable(span: timedelta, posts: int, *, precision: timedelta = timedelta()) -> str:
    """The shortest usual period that fits so many posts over this span on one chart."""
    most = np.clip(posts / _POSTS_A_PERIOD, *_READABLE_PERIODS)
    shortest = max(span / float(most), precision * 0.9)
    return next((every for every in _USUAL if length_of(every) >= shortest), _USUAL[-1])


def periods_to_search(posts: pl.DataFrame) -> list[str]:
    """A readable period, and then days and hours where the posts are dense enough to judge them."""
    first, last = ends_of(posts)
    most = min(posts.height / _POSTS_A_FINE_PERIOD, _MOST_FINE_PERIODS)
    shortest = max((last - first) / most, _precision(posts))
    dense = [every for every in ("1d", "1h") if length_of(every) >= shortest]
    return list(dict.fromkeys([readable_every(posts), *dense]))


def without_strays(posts: pl.DataFrame) -> pl.DataFrame:
    """The timed posts, less the odd one dated so far off that it would flatten every chart."""
    time = pl.col("created_at")
    early, late = time.quantile(0.01, "lower"), time.quantile(0.99, "higher")
    return posts.filter(time.is_between(early - (late - early), late + (late - early)))


@dataclass(frozen=True)
class Windows:
    """Equal stretches of time, counted back from the latest post.

    Unlike calendar periods they are never part-filled, so the latest compares fairly.
    """

    length: timedelta
    end: datetime
    number: int

    @property
    def index(self) -> pl.Expr:
        """Each post's window, from 0 for the oldest; null for a post outside them all."""
        age = (pl.lit(self.end) - pl.col("created_at")).dt.total_microseconds()
        ago = age // (self.length // timedelta(microseconds=1))
        inside = ago.is_between(0, self.number - 1)
        return pl.when(inside).then(self.number - 1 - ago).alias("window")


def windows_of(posts: pl.DataFrame, every: str | None = None) -> Windows | None:
    """Windows as long as `every`, or of the usual length that suits; None unless two fit."""
    lengths = {length_of(every): 2} if every else _WINDOWS
    if times_of(posts).is_empty():
        return None
    timed = without_strays(posts.select("created_at"))
    first, last = ends_of(timed)
    span = last - first + _precision(timed)
    for length, needed in lengths.items():
        if (number := int(span / length + 0.05)) >= needed:
            return Windows(length, last, min(number, _MOST_WINDOWS))
    return None


def _precision(posts: pl.DataFrame) -> timedelta:
    """The finest step between times: a day, for exports that hold dates alone."""
    return min(cast(timedelta, times_of(posts).unique().sort().diff().min() or DAY), DAY)
