"""A selection's counts as the tables that charts, alerts and the API take."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import polars as pl

from hubbub.analyses.periods import calendar, period, readable
from hubbub.errors import HubbubError
from hubbub.intervals import share_columns
from hubbub.live.queries.selection import Selection
from hubbub.live.queries.view import EVER, seconds_in
from hubbub.live.rollups import DAY, MINUTE
from hubbub.live.store import TOPIC_NAMES
from hubbub.posts import SENTIMENTS

MOST_PERIODS = 2_000

_MICRO = 1_000_000


@dataclass(frozen=True)
class Series:
    """The periods of `every` from the second `first` to the second `last`."""

    selection: Selection
    first: int
    last: int
    every: str

    @classmethod
    def of(cls, selection: Selection) -> "Series | None":
        """Over the stretch that the posts span, in the view's periods or in readable ones."""
        counts = selection.counts([]).sort("start")
        if counts.is_empty():
            return None
        first, last = _ends(selection, counts)
        span = timedelta(seconds=last - first)
        every = selection.view.every or readable(span, int(counts["posts"].sum()))
        if (last - first) / seconds_in(every) > MOST_PERIODS and selection.view.every:
            raise HubbubError(f"That is over {MOST_PERIODS:,} periods of {every}. Use longer ones.")
        return cls(selection, first, last, every)

    @property
    def seconds(self) -> int:
        return seconds_in(self.every)

    def periods(self) -> pl.DataFrame:
        ends = pl.DataFrame({"created_at": [as_time(self.first), as_time(self.last)]})
        return calendar(ends, self.every, self.selection.timezone)

    def counts(self, *by: str) -> pl.DataFrame:
        """`period`, these facets and `posts`, where there are any."""
        counts = self.selection.counts(by, step=self._step())
        starts = pl.from_epoch("start").cast(pl.Datetime("us", "UTC"))
        return (
            counts.with_columns(created_at=starts)
            .group_by(period(self.every, self.selection.timezone), *by)
            .agg(pl.sum("posts"))
            .join(self.periods(), on="period")
            .sort("period")
        )

    def _step(self) -> int:
        """The longest stretch of seconds that never straddles two periods."""
        zone, year = ZoneInfo(self.selection.timezone), as_time(self.last).year
        offsets = (zone.utcoffset(datetime(year, month, 1)) for month in (1, 7))
        cuts = (int(offset.total_seconds()) for offset in offsets if offset)
        return max(math.gcd(DAY, self.seconds, *cuts) // MINUTE, 1) * MINUTE


def shares(counts: pl.DataFrame, groups: pl.DataFrame | None = None) -> pl.DataFrame:
    """Counted shares with 95% intervals for each of `groups`, as `hubbub.shares` names them."""
    grid, keys = pl.DataFrame({"sentiment": SENTIMENTS}), [] if groups is None else groups.columns
    if groups is not None:
        grid = groups.join(grid, how="cross", maintain_order="left_right")
    counted = counts.group_by(*keys, "sentiment").agg(count=pl.sum("posts"))
    table = grid.join(counted, on=grid.columns, how="left", maintain_order="left")
    count = pl.col("count").fill_null(0)
    table = table.with_columns(count, posts=count.sum().over(keys or pl.lit(0)))
    figures = share_columns(table["count"], table["posts"])
    return table.select(*grid.columns, *figures, "posts", "count")


def by_topic(counts: pl.DataFrame) -> pl.DataFrame:
    """With a `topic` in place of `topics`. A post that names two counts for both."""
    named = counts.drop_nulls("topics").with_columns(topic=TOPIC_NAMES)
    return named.explode("topic").drop("topics")


def ranked(counts: pl.DataFrame, column: str) -> pl.DataFrame:
    """Each value of the column with its `posts` and its `share` of them, largest first."""
    table = counts.drop_nulls(column).group_by(column).agg(pl.sum("posts"))
    return table.with_columns(share=pl.col("posts") / pl.sum("posts")).sort(
        -pl.col("posts"), column
    )


def as_time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def as_filter(seconds: float) -> str:
    """A time as `since` and `until` take it."""
    return f"{as_time(seconds):%Y-%m-%dT%H:%MZ}"


def _ends(selection: Selection, counts: pl.DataFrame) -> tuple[int, int]:
    """The times to chart. The odd post dated far off would flatten the rest, and is left out."""
    share = counts["posts"].cum_sum() / counts["posts"].sum()
    early, late = (counts["start"][share.search_sorted(part)] for part in (0.01, 0.99))
    reach = max(late - early, DAY)
    inside = counts.filter(pl.col("start").is_between(early - reach, late + reach))
    bounds = inside["start"][0] * _MICRO, (inside["start"] + inside["size"])[-1] * _MICRO
    query = "SELECT {}(created_at) FROM posts WHERE created_at >= ? AND created_at < ?"
    first, last = (
        (selection.store.value(query.format(end), *bounds) or bounds[0]) // _MICRO
        for end in ("min", "max")
    )
    if selection.view.last or (selection.stop == EVER and selection.clock - last < reach):
        last = max(last, min(selection.clock, selection.stop - 1))  # A silence up to now must show.
    return first, last
