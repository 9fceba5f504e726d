"""Periods in which negative posts jump beyond noise, judged from the past alone."""

import numpy as np
import polars as pl

from hubbub.analyses.baseline import follow, rhythms
from hubbub.analyses.noise import Floats
from hubbub.analyses.periods import DAY, calendar, length_of, period

# A jump must be both unlikely and large enough to act on.
SURPRISE = 3.6
FEWEST_POSTS = 5
LEAST_RATIO = 1.5
LEAST_POINTS = 0.05
FEWEST_PERIODS, ENOUGH_PERIODS = 5, 12  # Between these, a day of history will do.
# With no post at all where this many negative ones were due, collection had stopped.
_DUE_IN_A_GAP = 4
# The most that one period lends the next, or an incident would drag on into an ordinary one.
_CARRIED = 0.8


def tally(posts: pl.DataFrame, *, every: str, timezone: str = "UTC") -> pl.DataFrame:
    """`period`, `posts` and `negative` for every period in the labelled posts' span."""
    labelled = posts.select(pl.col("^(created_at|sentiment)$")).drop_nulls()
    periods = calendar(labelled, every, timezone)
    counts = labelled.group_by(period(every, timezone)).agg(
        posts=pl.len(), negative=(pl.col("sentiment") == "negative").sum()
    )
    return periods.join(counts, on="period", how="left", maintain_order="left").fill_null(0)


def detect(counts: pl.DataFrame, *, every: str, surprise: float = SURPRISE) -> pl.DataFrame:
    """Add `expected`, `expected_share`, `volume_jump`, `share_jump` and `jump` to a tally.

    A period's verdict never depends on later ones, so a replay and a live watcher agree. Null
    counts mark periods in which nothing was collected. The expectations are null until there is
    enough history to judge by.
    """
    length = length_of(every)
    terms = rhythms(counts["period"], length)
    posts, negative = (counts[name].cast(pl.Float64).to_numpy() for name in ("posts", "negative"))

    def volume_noise(step: int, expected: float) -> float:
        due = np.exp(expected)
        # The first period is seldom a whole one.
        if step == 0 or (posts[step] == 0 and due > _DUE_IN_A_GAP):
            return np.inf
        return float(2 / (due + negative[step] + 0.5))

    def share_noise(step: int, _: float) -> float:
        return float(4 / (posts[step] + 0.5)) if posts[step] else np.inf

    volume = follow(np.log(negative + 0.5), volume_noise, terms, length)
    # The angle makes every share equally noisy. Shares keep a much fainter rhythm than volumes.
    angle = 4 * np.arcsin(np.sqrt((negative + 3 / 8) / (posts + 3 / 4)))
    share = follow(angle, share_noise, terms / 2, length)

    history = (pl.col("posts") > 0).fill_null(False).cum_sum().shift(fill_value=0)
    ready = pl.when(history >= np.clip(DAY / length, FEWEST_PERIODS, ENOUGH_PERIODS))
    seen = pl.col("negative")
    many = seen >= LEAST_RATIO * pl.col("expected")
    most = seen / pl.col("posts") >= pl.col("expected_share") + LEAST_POINTS
    return (
        counts.with_columns(
            expected=ready.then(pl.Series(np.exp(volume.expected) - 0.5).clip(0)),
            expected_share=ready.then(pl.Series(share.expected / 4).clip(0, np.pi / 2).sin() ** 2),
        )
        .with_columns(
            volume_jump=_jump(volume.surprise / surprise, many),
            share_jump=_jump(share.surprise / surprise, most),
        )
        .with_columns(jump=pl.col("volume_jump") | pl.col("share_jump"))
    )


def _jump(surprise: Floats, large: pl.Expr) -> pl.Expr:
    """Large, and unlikely (over 1) either alone or together with the period before."""
    before = np.minimum(np.append(np.nan, surprise[:-1]), _CARRIED)
    unlikely = pl.Series(np.fmax(surprise, (surprise + before) / np.sqrt(2)) > 1)
    return (large & unlikely & (pl.col("negative") >= FEWEST_POSTS)).fill_null(False)
