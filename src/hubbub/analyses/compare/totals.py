"""From verdicts to shares of voice, preference and approval, with intervals."""

from typing import Any

import polars as pl

from hubbub.analyses.noise import bar
from hubbub.intervals import share_columns
from hubbub.models.lexicons import SIGNS
from hubbub.posts import SENTIMENTS

EXAMPLES = 2  # Of each sign.
_READABLE = 280
_APPROVAL = ("approval", "approval_low", "approval_high")


def tally(verdicts: pl.DataFrame, groups: pl.DataFrame, topics: pl.Series) -> pl.DataFrame:
    """A row for each of the `groups` and each topic, also where no post names it.

    `verdicts` has a row for each post and topic that it names: `topic`, `sentiment` and
    `preferred`, which is null if the post prefers none.
    """
    keys = [*groups.columns, "topic"]
    counts = verdicts.group_by(keys).agg(
        posts=pl.len(),
        preferred=pl.col("preferred").sum(),
        passed_over=pl.col("preferred").not_().sum(),
        **{name: (pl.col("sentiment") == name).sum() for name in SENTIMENTS},
    )
    grid = topics.to_frame("topic")
    grid = groups.join(grid, how="cross", maintain_order="left_right") if groups.width else grid
    table = grid.join(counts, on=keys, how="left", maintain_order="left")
    table = table.with_columns(pl.exclude(keys).fill_null(0).cast(pl.Int64))
    group = groups.columns or pl.lit(0)
    return table.select(
        *keys,
        "posts",
        (pl.col("posts") / pl.col("posts").sum().over(group)).fill_nan(None).alias("voice"),
        *("preferred", "passed_over"),
        *share_columns(table["preferred"], table["preferred"] + table["passed_over"]),
        *SENTIMENTS,
        *share_columns(table["positive"], table["positive"] + table["negative"], _APPROVAL),
        leads=_leads().over(group),
    )


def clearly_preferred(overall: pl.DataFrame) -> dict[str, Any] | None:
    """The row of the topic whose wins most clearly outnumber its losses, if beyond noise."""
    wins, losses = pl.col("preferred"), pl.col("passed_over")
    surplus = ((wins - losses) / (wins + losses).sqrt()).fill_nan(0)
    clear = overall.filter(surplus > bar(len(overall) - 1)).top_k(1, by=surplus)
    return clear.row(0, named=True) if len(clear) else None


def net_sentiment(clauses: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """One `sentiment` for each group of clauses, and their `word`s. To be preferred is praise."""
    stated = pl.col("preferred").cast(pl.Int64) * 2 - 1
    net = stated.fill_null(pl.col("sentiment").replace_strict(SIGNS, return_dtype=pl.Int64)).sum()
    names = {sign: name for name, sign in SIGNS.items()}
    table = clauses.group_by(keys).agg("word", sentiment=net.sign())
    return table.with_columns(pl.col("sentiment").replace_strict(names, return_dtype=pl.String))


def examples(verdicts: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """`praise` and `complaints`: a few texts of each sign, short ones and typical ones first."""
    ranked = verdicts.sample(fraction=1, shuffle=True, seed=0).sort(
        "typical", pl.col("text").str.len_chars() <= _READABLE, descending=True, maintain_order=True
    )
    return ranked.group_by(keys).agg(
        pl.col("text").filter(sentiment=sign).unique(maintain_order=True).head(EXAMPLES).alias(name)
        for name, sign in (("praise", "positive"), ("complaints", "negative"))
    )


def _leads() -> pl.Expr:
    """Whether a topic's approval is the highest beyond noise."""
    opinions = pl.col("positive") + pl.col("negative")
    # One more post of each sign keeps a handful of like posts from seeming certain.
    share = (pl.col("positive") + 1) / (opinions + 2)
    variance = share * (1 - share) / (opinions + 2)

    def runner_up(value: pl.Expr) -> pl.Expr:
        ranked = value.sort_by(opinions > 0, share, variance, descending=True)
        return ranked.slice(1, 1).first()

    gap = (share - runner_up(share)) / (variance + runner_up(variance)).sqrt()
    return ((gap > bar()) & (opinions > 0) & (runner_up(opinions) > 0)).fill_null(False)
