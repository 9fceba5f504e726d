"""The true share of each sentiment: overall, by any columns and by period."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from hubbub.analyses import checking, estimates, two_models
from hubbub.analyses.columns import labelled_rows, own_column
from hubbub.analyses.groups import Groups
from hubbub.analyses.noise import Floats
from hubbub.analyses.periods import calendar, period
from hubbub.analyses.quantifiers import Tuning, shipped_tuning, votes
from hubbub.errors import HubbubError
from hubbub.intervals import wilson
from hubbub.models.columns import attach
from hubbub.posts import PROBABILITIES, SENTIMENTS

MOST_GROUPS = 5_000_000
OUTPUTS = pl.col("^(created_at|(_second_)?(sentiment|p_.*))$")  # All that ungrouped shares need.
_POSTS = "_posts"
_STEPS = 50  # Posts whose probabilities differ by less than one of these are added up.
_RESULTS = ("period", "sentiment", "share", "low", "high", "posts", "count", "checked")


def shares(
    posts: pl.DataFrame,
    *,
    by: Sequence[str] = (),
    every: str | None = None,
    timezone: str = "UTC",
    checked: str | None = None,
    method: str | None = None,
    tuning: Tuning | None = None,
) -> pl.DataFrame:
    """The groups, `period`, `sentiment`, `share`, `low`, `high`, `posts` and the plain `count`.

    `low` and `high` bound a 95% interval, which covers the model's bias only if `checked` names a
    column of true labels for a random sample. A period with no posts has a null share.
    """
    tuning = tuning or shipped_tuning()
    method = method or tuning.method
    usable = labelled_rows(posts)
    labelled = posts.select(OUTPUTS)[usable]
    keys = [_key(posts, name)[usable] for name in dict.fromkeys(by)]
    periods = None
    if every:
        periods = calendar(labelled, every, timezone)
        keys.append(labelled.select(period(every, timezone)).to_series())
    table, groups = _group(pl.DataFrame(keys), periods) if keys else _one_group(len(usable))
    if _POSTS in posts.columns:
        groups = replace(groups, weights=posts[_POSTS][usable].to_numpy())

    labels, probabilities = _outputs(labelled)
    counts = {"posts": groups.sizes.repeat(len(SENTIMENTS)), "count": groups.sum(labels).ravel()}
    if checked:
        truth = checking.true_labels(posts, checked)[usable]
        rows = truth.is_not_null().arg_true().to_numpy()
        estimate = estimates.from_checked(probabilities, groups, rows, _one_hot(truth[rows]))
        counts["checked"] = groups.among(rows).sizes.repeat(len(SENTIMENTS))
    elif two_models.sample_size(labelled):
        rows, second = two_models.second_opinions(labelled)
        cast = votes(method, *_outputs(second), groups.among(rows), tuning)
        first = votes(method, labels, probabilities, groups, tuning)
        estimate = estimates.from_second_model(first, groups, rows, cast)
    else:
        cast = votes(method, labels, probabilities, groups, tuning)
        estimate = estimates.from_votes(cast, groups, amplified=method in ("adjusted", "em"))

    low, high = wilson(*estimate)
    figures = {"share": estimate.shares, "low": low, "high": high}
    return (
        table.join(
            pl.DataFrame({"sentiment": SENTIMENTS}), how="cross", maintain_order="left_right"
        )
        .with_columns(
            *(pl.Series(name, values.ravel()) for name, values in figures.items()),
            *(pl.Series(name, values).cast(pl.Int64) for name, values in counts.items()),
        )
        .with_columns(pl.when(pl.col("posts") > 0).then(pl.col(*figures)))
        .drop("_group")
    )


def sums_of(
    posts: pl.DataFrame, *, by: Sequence[str], every: str | None, timezone: str
) -> pl.DataFrame:
    """Counts and summed probabilities of like posts. The floats of several tables add up."""
    keys = [own_column(posts, name, "--by").cast(pl.String).alias(name) for name in by]
    start = (
        [period(every, timezone).dt.convert_time_zone("UTC").alias("created_at")] if every else []
    )
    cells = (pl.col(PROBABILITIES) * _STEPS).cast(pl.Int8).name.prefix("_cell_")
    return (
        posts.select(
            *keys, *start, cells, pl.col(PROBABILITIES).cast(pl.Float64), _sentiment="sentiment"
        )
        .drop_nulls("_sentiment")
        .group_by(pl.exclude(pl.Float64))
        .agg(pl.col(PROBABILITIES).sum(), pl.len().cast(pl.Float64).alias(_POSTS))
    )


def from_sums(sums: pl.DataFrame) -> pl.DataFrame:
    """Rows that `shares` takes in place of the posts, each standing for many."""
    posts = sums.with_columns(pl.col(PROBABILITIES) / pl.col(_POSTS))
    return attach(posts, posts.select(sentiment="_sentiment"))


def _key(posts: pl.DataFrame, name: str) -> pl.Series:
    return own_column(posts, name, "--by").alias(f"{name}_input" if name in _RESULTS else name)


def _one_group(size: int) -> tuple[pl.DataFrame, Groups]:
    return pl.DataFrame({"_group": [0]}), Groups(np.zeros(size, np.intp), 1)


def _group(keys: pl.DataFrame, periods: pl.DataFrame | None) -> tuple[pl.DataFrame, Groups]:
    """A row for each group in each of the periods, in order, and the group of each post."""
    table = keys.unique()
    if periods is not None:
        named = table.drop("period").unique() if keys.width > 1 else None
        if named is not None and len(named) * len(periods) > MOST_GROUPS:
            raise HubbubError(
                f"{len(named):,} groups in {len(periods):,} periods are over {MOST_GROUPS:,} "
                "rows. Use a longer --every, or a --by column with fewer values."
            )
        grid = periods if named is None else named.join(periods, how="cross")
        table = pl.concat([table, grid]).unique()
    table = table.sort(table.columns, nulls_last=True).with_row_index("_group")
    numbered = keys.join(table, on=keys.columns, nulls_equal=True, maintain_order="left")
    return table, Groups(numbered["_group"].to_numpy().astype(np.intp), len(table))


def _outputs(posts: pl.DataFrame) -> tuple[Floats, Floats]:
    return _one_hot(posts["sentiment"]), posts.select(PROBABILITIES).to_numpy()


def _one_hot(sentiments: pl.Series) -> Floats:
    columns = {name: (sentiments == name).cast(pl.Float32) for name in SENTIMENTS}
    return pl.DataFrame(columns).to_numpy()


def basis(posts: pl.DataFrame, *, checked: str | None = None) -> list[str]:
    """In sentences, what the estimates for these posts rest on and what their intervals cover."""
    if checked:
        count = checking.true_labels(posts, checked)[labelled_rows(posts)].count()
        return [
            f"The shares are corrected by {count:,} checked posts. If those are a random sample, "
            "the 95% intervals hold whatever the model's bias."
        ]
    lines = [
        "The 95% intervals allow for chance, but do not cover the model's bias on your subject. "
        "For intervals that do, run `hubbub sample INPUT -n 300 -o check.xlsx`, fill in the sheet, "
        "and add `--checked check.xlsx`."
    ]
    if size := two_models.sample_size(posts):
        lines.append(
            "The fast model labelled every post, and the counts are its own. The accurate model "
            f"labelled a random sample of {size:,}, which corrects the shares."
        )
    return lines
