"""What changed: the latest window against the one before, and the story behind each jump."""

from dataclasses import dataclass
from datetime import UTC
from typing import Any

import numpy as np
import polars as pl

from hubbub.analyses.noise import bar, latest_move, latest_move_in_counts, standard_error
from hubbub.analyses.periods import (
    DAY,
    Windows,
    ends_of,
    periods_to_search,
    without_strays,
)
from hubbub.analyses.shares import shares
from hubbub.analyses.spikes import LEAST_RATIO, SURPRISE, detect, tally
from hubbub.analyses.themes import OTHER, assign, varied
from hubbub.posts import SENTIMENTS

_TRICKLE = 0.005
_ONE = pl.lit(1.0)


@dataclass(frozen=True)
class Change:
    before: float
    latest: float
    move: int  # 1 or -1 beyond noise, and otherwise 0.


def compare_latest(
    posts: pl.DataFrame, windows: Windows, *, method: str | None = None
) -> dict[str, Change]:
    """The change in `posts`, and in each sentiment's share if both windows hold any."""
    table = shares(posts.with_columns(_window=windows.index), by=["_window"], method=method)
    every_window = pl.DataFrame({"_window": range(windows.number)})
    changes = {}
    for sentiment in SENTIMENTS:
        series = every_window.join(
            table.filter(sentiment=sentiment), on="_window", how="left", maintain_order="left"
        )
        share, counts = series["share"].to_numpy(), series["posts"].fill_null(0).to_numpy()
        changes["posts"] = Change(counts[-2], counts[-1], latest_move_in_counts(counts))
        if np.isfinite(share[-2:]).all():
            errors = standard_error(series["low"].to_numpy(), series["high"].to_numpy())
            move = latest_move(share, errors, tries=2)
            changes[sentiment] = Change(share[-2], share[-1], move)
    return changes


def spikes(
    posts: pl.DataFrame,
    *,
    every: str | None = None,
    timezone: str = "UTC",
    themed: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """One row for each jump in negative posts, in order of time, with what lies behind it.

    The columns are `start`, `end`, `posts`, `negative`, `expected`, `share`, `expected_share`,
    `volume_jump`, `themes` and `examples`. Pass `themed` if `themes.assign` has been run already.
    """
    ends_of(posts)  # Refuses posts with no times.
    timed = without_strays(posts.select("created_at", "sentiment"))
    # A sharp hour would be lost in its day, and a slow day among its hours.
    searched = [every] if every else periods_to_search(timed)
    found, *others = (_incidents(timed, each, timezone) for each in searched)
    for other in others:
        for start, end in found.select("start", "end").rows():
            other = other.filter((pl.col("end") < start) | (pl.col("start") > end))
        found = pl.concat([found, other])
    if themed is None and len(found):
        themed = assign(posts)
    stories = [_story(themed, jump) for jump in found.to_dicts() if themed is not None]
    schema = dict.fromkeys(("themes", "examples"), pl.List(pl.String))
    return found.hstack(pl.DataFrame(stories, schema, orient="row")).sort("start")


def _incidents(posts: pl.DataFrame, every: str, timezone: str) -> pl.DataFrame:
    """Runs of periods that jumped, with the rise that led in. One calmer period splits no run."""
    counts = _from_the_real_start(tally(posts, every=every, timezone=timezone))
    # Looking back over many periods at once gives chance many tries.
    judged = detect(counts, every=every, surprise=max(SURPRISE, bar(len(counts))))
    jump = pl.col("jump")
    rising = pl.col("negative") >= LEAST_RATIO * pl.col("expected")
    inside = jump | (jump.shift(-1) & (jump.shift(1) | rising)).fill_null(False)
    runs = (
        judged.with_columns(run=inside.rle_id())
        .filter(inside)
        .group_by("run", maintain_order=True)
        .agg(
            pl.col("posts", "negative", "expected").sum(),
            pl.col("volume_jump").any(),
            start=pl.col("period").first(),
            last=pl.col("period").last(),
            expected_share=pl.col("expected_share").dot("posts") / pl.col("posts").sum(),
        )
    )
    return runs.select(
        "start",
        pl.col("last").dt.offset_by(every).alias("end"),
        *("posts", "negative", "expected"),
        (pl.col("negative") / pl.col("posts")).alias("share"),
        *("expected_share", "volume_jump"),
    )


def _from_the_real_start(counts: pl.DataFrame) -> pl.DataFrame:
    """Exports often open with a trickle, beside which the next morning would look like a flood."""
    first_day = pl.col("period") < pl.col("period").first() + DAY
    trickle = pl.col("posts").cum_sum() < _TRICKLE * pl.sum("posts")
    return counts.filter(~(first_day & trickle))


def _story(themed: pl.DataFrame, jump: dict[str, Any]) -> tuple[list[str], list[str]]:
    """The themes behind a jump, and typical posts of the first."""
    names = [
        name for name in behind(jump, themed, "theme", weight=pl.col("weight")) if name != OTHER
    ]
    posts = themed.filter(_during(jump), pl.col("theme") == names[0] if names else True)
    return names, varied(posts["text"])


def behind(
    jump: dict[str, Any],
    negative: pl.DataFrame,
    column: str,
    *,
    weight: pl.Expr = _ONE,
    least: float = 0.2,
) -> list[Any]:
    """The values of a column that each account for at `least` this part of a jump, most first."""
    ordinary = min(jump["expected"], jump["expected_share"] * jump["posts"]) / jump["negative"]
    mix = negative.select(
        value=column, then=weight * _during(jump), otherwise=weight * ~_during(jump)
    )
    then, otherwise = ((pl.col(name) / pl.sum(name)).fill_nan(0) for name in ("then", "otherwise"))
    return (
        mix.group_by("value")
        .sum()
        .with_columns(excess=(then - ordinary * otherwise) / (1 - ordinary))
        .filter(pl.col("excess") >= least)
        .sort("excess", "value", descending=True)["value"]
        .to_list()
    )


def _during(jump: dict[str, Any]) -> pl.Expr:
    start, end = (jump[edge].astimezone(UTC) for edge in ("start", "end"))
    return pl.col("created_at").is_between(start, end, closed="left")
