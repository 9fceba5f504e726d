"""Posts and an outcome as series over the same periods, with NaN for any not fully seen."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import polars as pl

from hubbub.analyses import baseline
from hubbub.analyses.noise import Floats
from hubbub.analyses.periods import calendar, ends_of, length_of, period, without_strays
from hubbub.errors import HubbubError
from hubbub.outcome import Outcome

LEAST_OVERLAP = 8
MOST_PERIODS = 10_000
_MOST_REASONS = 50
_NEIGHBOURS = 9
_UNLIKELY_SILENCE = 7  # The posts or events that would have come.
_PART, _GAP = "part", "gap"
_LISTED = 5


@dataclass(frozen=True)
class Series:
    periods: pl.Series
    every: str
    outcome: Floats
    signals: dict[str, Floats]

    @property
    def overlap(self) -> pl.Series:
        """The periods that both cover in full."""
        return self.periods.filter(np.isfinite(self.outcome + self.signals["negative"]))

    def rhythms(self) -> Floats:
        """Periods by terms for time of day, weekday or month, which unrelated series share."""
        length = length_of(self.every)
        if self.every.endswith(("mo", "q")) and len(self.overlap) * length > 3 * length_of("1y"):
            return self.periods.dt.month().to_dummies().to_numpy().astype(float)
        return baseline.rhythms(self.periods, length)

    def table(self) -> pl.DataFrame:
        columns = {"period": self.periods, "outcome": self.outcome, **self.signals}
        return pl.DataFrame(columns, nan_to_null=True)


def shifted(values: Floats, by: int) -> Floats:
    """Each period's value from `by` periods before, along the last axis."""
    padding = np.full((*values.shape[:-1], by), np.nan)
    return np.concatenate([padding, values], axis=-1)[..., : values.shape[-1]]


def series_of(
    posts: pl.DataFrame, outcome: Outcome, *, every: str, timezone: str
) -> tuple[Series, list[str]]:
    """The series, and sentences that name the periods left out."""
    ends_of(posts)
    timed = without_strays(posts)
    events = without_strays(outcome.table)
    counts = _signals(timed)
    amount = pl.col("value").mean() if outcome.averaged else pl.col("value").sum()
    sides = {
        "the posts": _by_period(timed, counts, every, timezone, pl.len()),
        outcome.name: _by_period(
            events, {"outcome": amount}, every, timezone, amount if outcome.of_events else None
        ),
    }
    notes = [line for name, side in sides.items() for line in _left_out(side, name, every)]
    if lost := len(posts) - len(timed):
        notes.append(f"Posts with no time, or one far from all others, are left out: {lost:,}.")

    ends = pl.concat(side.select(created_at="period") for side in sides.values())
    table = calendar(ends, every, timezone)
    for side in sides.values():
        whole = side.filter(pl.col("flaw").is_null()).drop("flaw")
        table = table.join(whole, on="period", how="left", maintain_order="left")
    numbers = table.drop("period").cast(pl.Float64)
    signals = {name: numbers[name].to_numpy() for name in counts}
    series = Series(table["period"], every, numbers["outcome"].to_numpy(), signals)
    # Only periods next to each other give a change.
    changes = np.isfinite(np.diff(series.outcome + signals["negative"])).sum()
    if changes + 1 < LEAST_OVERLAP:
        spans = (f"{name} {_dates(side['period'], every)}" for name, side in sides.items())
        raise HubbubError(
            f"Too little overlap: {changes + bool(changes)} whole periods of {every} in a row, "
            f"where {LEAST_OVERLAP} are needed ({'; '.join(spans)}). Collect more posts, or "
            "change --every to suit both."
        )
    if len(table) > MOST_PERIODS:
        raise HubbubError(
            f"That is over {MOST_PERIODS:,} periods of {every}. Use a longer --every."
        )
    return series, notes


def _signals(posts: pl.DataFrame) -> dict[str, pl.Expr]:
    negative = pl.col("sentiment") == "negative"
    signals = {"negative": negative}
    if "kind" in posts and posts["kind"].count():
        signals["negative_opinion"] = negative & (pl.col("kind") == "opinion")
    if "reason" in posts:
        reason = pl.col("reason").cast(pl.String)
        sizes = posts.filter(negative).group_by(reason).len().drop_nulls()
        for name in sizes.sort("len", "reason", descending=[True, False])["reason"][:_MOST_REASONS]:
            taken = name in (*signals, "period", "outcome", "flaw")
            signals[f"{name}_reason" if taken else name] = negative & (reason == name)
    return {name: chosen.sum() for name, chosen in signals.items()}


def _by_period(
    rows: pl.DataFrame, values: dict[str, pl.Expr], every: str, timezone: str, size: pl.Expr | None
) -> pl.DataFrame:
    """The values in every period, and its `flaw` if it was not fully seen.

    Flaws are judged against the rows' own rhythm, so that quiet weekends or one row a week are
    none. `size` counts a period's events; without it, rows are readings and never simply absent.
    """
    time, start = pl.col("created_at").dt.convert_time_zone(timezone), pl.col("period").first()
    found = (
        rows.with_columns(period(every, timezone))
        .group_by("period")
        .agg(
            _size=pl.len() if size is None else size,
            _before=_share(time.min() - start, every),
            _after=_share(start.dt.offset_by(every) - time.max(), every),
            _between=_share(time.sort().diff().max(), every),
            **values,
        )
    )
    table = calendar(rows, every, timezone).join(found, "period", how="left", maintain_order="left")

    def usual(column: pl.Expr) -> pl.Expr:
        near = column.rolling_median(_NEIGHBOURS, min_samples=1, center=True)
        return near.forward_fill()

    def cut_short(name: str, row: int) -> pl.Expr:
        inner = pl.col(name).slice(1, len(table) - 2 if len(table) > 2 else 0)
        return (pl.int_range(pl.len()) == row) & (pl.col(name) > inner.quantile(0.9) + 0.05)

    empty, sizes = pl.col("_size").is_null(), pl.col("_size")
    missed = pl.len().over(empty.rle_id()) * pl.min_horizontal(
        usual(sizes), sizes.fill_null(0).mean()
    )
    silence = pl.max_horizontal("_before", "_after", "_between")
    is_long = (silence > 0.25) & (silence > 2.5 * usual(silence))
    flaw = (
        pl.when(cut_short("_before", 0) | cut_short("_after", len(table) - 1))
        .then(pl.lit(_PART))
        .when(empty & ((missed >= _UNLIKELY_SILENCE) | (size is None)))
        .then(pl.lit(_GAP))
        .when(is_long & ((usual(sizes) * silence >= _UNLIKELY_SILENCE) | (size is None)))
        .then(pl.lit(_GAP))
    )
    return table.select("period", *(table[name].fill_null(0) for name in values), flaw=flaw)


def _share(duration: pl.Expr, every: str) -> pl.Expr:
    return duration.dt.total_seconds() / length_of(every).total_seconds()


def _left_out(side: pl.DataFrame, name: str, every: str) -> list[str]:
    lines = []
    runs = side.with_columns(run=pl.col("flaw").rle_id())
    for flaw, what in ((_PART, "Part periods at the ends of"), (_GAP, "Gaps in")):
        stretches = runs.filter(flaw=flaw).partition_by("run")
        if stretches:
            dates = ", ".join(_dates(stretch["period"], every) for stretch in stretches[:_LISTED])
            more = f" and {len(stretches) - _LISTED:,} more" * (len(stretches) > _LISTED)
            lines.append(f"{what} {name} are left out, by their first day: {dates}{more}.")
    return lines


def _dates(periods: pl.Series, every: str) -> str:
    spelling = "%F" if length_of(every) >= timedelta(days=1) else "%F %R"
    return " to ".join(periods[[0, -1]].dt.to_string(spelling).unique(maintain_order=True))
