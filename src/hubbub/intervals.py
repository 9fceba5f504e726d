"""The 95% interval of a share."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
import polars as pl

Z95 = NormalDist().inv_cdf(0.975)


def wilson(share: Any, posts: Any) -> tuple[Any, Any]:
    """The ends for shares counted among this many posts; 0 to 1 where there are none."""
    spread = Z95 * np.sqrt(posts * share * (1 - share) + Z95**2 / 4)
    middle = posts * share + Z95**2 / 2
    low, high = ((middle + side * spread) / (posts + Z95**2) for side in (-1, 1))
    return np.clip(low, 0, share), np.clip(high, share, 1)


def proportion(hits: Any, posts: Any) -> np.ndarray:
    """Rows of share, low and high. Of no posts the share is 0."""
    share = hits / np.maximum(posts, 1)
    return np.array([share, *wilson(share, posts)])


def share_columns(
    hits: pl.Series, posts: pl.Series, names: Sequence[str] = ("share", "low", "high")
) -> list[pl.Expr]:
    """`proportion` as three columns, which are null where there are no posts."""
    figures = zip(names, proportion(hits.to_numpy(), posts.to_numpy()), strict=True)
    return [pl.when(posts > 0).then(pl.Series(values)).alias(name) for name, values in figures]
