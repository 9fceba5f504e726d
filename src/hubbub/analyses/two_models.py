"""Totals for large inputs: the fast model labels every post, and the accurate one a sample."""

from pathlib import Path

import numpy as np
import polars as pl

from hubbub.analyses.noise import Indices
from hubbub.models import Labeller
from hubbub.posts import LABEL_COLUMNS, PROBABILITIES

LARGE = 30_000
SAMPLE = 15_000
_SECOND = {name: f"_second_{name}" for name in ("sentiment", *PROBABILITIES)}


def complete(
    posts: pl.DataFrame,
    *,
    model: str | Path | None = None,
    reasons: str | Path | None = None,
    rough: bool = False,
) -> pl.DataFrame:
    """Posts labelled for totals: as `Labeller.complete` does, but with two models if they are many.

    `rough` settles for the fast model alone.
    """
    labeller = Labeller(model, reasons=reasons)
    if model is not None:
        return labeller.complete(posts)
    if labeller.reuses(posts):
        return _complete_the_rest(posts, labeller, reasons)
    if not rough and len(posts) <= LARGE:
        return labeller(posts)
    posts = Labeller("fast", reasons=reasons)(posts)
    return posts if rough else add_second_opinions(posts)


def add_second_opinions(posts: pl.DataFrame, *, size: int = SAMPLE) -> pl.DataFrame:
    """Add the accurate model's labels for a seeded random sample, for `shares` to correct by."""
    labelled = posts["sentiment"].is_not_null().arg_true().to_numpy()
    rows = np.random.default_rng(0).choice(labelled, min(size, len(labelled)), replace=False)
    second = Labeller("accurate")(posts.select("text")[rows])
    return posts.with_columns(
        second[name].clear(len(posts)).scatter(rows, second[name]).alias(alias)
        for name, alias in _SECOND.items()
    )


def sample_size(posts: pl.DataFrame) -> int:
    """How many posts have a second opinion."""
    return posts[_SECOND["sentiment"]].count() if _SECOND["sentiment"] in posts.columns else 0


def second_opinions(posts: pl.DataFrame) -> tuple[Indices, pl.DataFrame]:
    """The sampled rows, and the accurate model's labels for them under the usual names."""
    rows = posts[_SECOND["sentiment"]].is_not_null().arg_true().to_numpy()
    return rows, posts.select(**_SECOND)[rows]


def _complete_the_rest(
    posts: pl.DataFrame, labeller: Labeller, reasons: str | Path | None
) -> pl.DataFrame:
    """Where a labelled file was read together with one that is not, label the second."""
    bare = pl.all_horizontal(pl.col(f"^({PROBABILITIES[0]}|skipped)$").is_null())
    rest = posts.filter(bare)
    if rest.is_empty():
        return labeller.complete(posts)
    rest = rest.drop(name for name in LABEL_COLUMNS if name in rest and not rest[name].count())
    # Second opinions would be a sample of this part only, so they are not taken.
    second_part = Labeller("fast" if len(rest) > LARGE else None, reasons=reasons)(rest)
    return pl.concat([labeller.complete(posts.filter(~bare)), second_part], how="diagonal_relaxed")
