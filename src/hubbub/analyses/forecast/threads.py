"""Threads as sums over their comments, period by period."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hubbub.analyses.noise import Floats, Indices
from hubbub.errors import HubbubError

CURVES = ("positive", "negative")
MOST_CELLS = 20_000_000  # Threads times periods.

_positive, _negative = (pl.col(f"p_{name}").cast(pl.Float64) for name in CURVES)
# A long comment says more about its thread than "lol" does.
_length = (pl.col("text").str.len_chars().fill_null(0).clip(0, 1000) / 100).sqrt()
TRAITS = {
    "positive": _positive,
    "negative": _negative,
    "positive_squared": _positive**2,
    "negative_squared": _negative**2,
    "gap_squared": (_negative - _positive) ** 2,
    "length": _length,
    "positive_by_length": _positive * _length,
    "negative_by_length": _negative * _length,
}


def sums_of(comments: pl.DataFrame, *, seconds: float, periods: int) -> pl.DataFrame:
    """The count of labelled comments and the sum of each trait, by `thread_id` and `period`.

    `comments` has `elapsed`, the seconds since its thread began. The tables of any parts of the
    comments may be stacked: `Threads.from_sums` adds them up.
    """
    period = (pl.col("elapsed").clip(0) // seconds + 1).cast(pl.Int64)
    return (
        comments.lazy()
        .filter(period <= periods, (_positive + _negative).is_finite())
        .select("thread_id", period=period, comments=1, **TRAITS)
        .group_by("thread_id", "period")
        .sum()
        .collect()
    )


@dataclass(frozen=True)
class Threads:
    ids: pl.Series
    counts: Floats  # Threads by periods.
    sums: Floats  # Threads by periods by traits.
    age: Floats  # The periods that each has been watched for. Nothing later is counted.

    @classmethod
    def from_sums(cls, sums: pl.DataFrame, ages: pl.DataFrame, *, periods: int) -> "Threads":
        """`ages` has a row for each `thread_id`, with its `age` in periods."""
        size = len(ages) * periods
        if size > MOST_CELLS:
            raise HubbubError(
                f"{len(ages):,} threads of {periods:,} periods are over the limit of "
                f"{MOST_CELLS:,} periods in all. Use --since, or fewer --periods."
            )
        sums = sums.join(ages.with_row_index("row"), on="thread_id")
        cells = (sums["row"].cast(pl.Int64) * periods + sums["period"] - 1).to_numpy()
        dense = np.zeros((size, 1 + len(TRAITS)))
        for column, name in enumerate(("comments", *TRAITS)):
            dense[:, column] = np.bincount(cells, sums[name].to_numpy(), size)
        cube = dense.reshape(len(ages), periods, -1)
        return cls(
            ages["thread_id"].cast(pl.String), cube[..., 0], cube[..., 1:], ages["age"].to_numpy()
        )

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: Indices | NDArray[np.bool_]) -> "Threads":
        picked = np.arange(len(self))[rows]
        return Threads(self.ids[picked], self.counts[picked], self.sums[picked], self.age[picked])

    def __add__(self, other: "Threads") -> "Threads":
        pairs = (self.counts, other.counts), (self.sums, other.sums), (self.age, other.age)
        return Threads(pl.concat([self.ids, other.ids]), *map(np.concatenate, pairs))

    def at(self, age: Floats | float) -> "Threads":
        """These threads as they looked at this age."""
        age = np.broadcast_to(np.minimum(age, self.periods), len(self)).astype(float)
        begun = self.period - 1 < age[:, None]
        return replace(self, counts=self.counts * begun, sums=self.sums * begun[..., None], age=age)

    @property
    def periods(self) -> int:
        return int(self.counts.shape[1])

    @property
    def period(self) -> Indices:
        return np.arange(1, self.periods + 1)

    @cached_property
    def observed(self) -> NDArray[np.bool_]:
        """Threads by periods: whether the period is over."""
        return self.period <= self.age[:, None]

    @cached_property
    def sizes(self) -> Floats:
        return np.asarray(self.counts.sum(axis=1))

    @cached_property
    def means(self) -> Floats:
        """Threads by traits; zero for a thread with no comments."""
        return np.asarray(self.sums.sum(axis=1) / np.maximum(self.sizes, 1)[:, None])

    @cached_property
    def curves(self) -> Floats:
        """Threads by `CURVES` by periods: the running means, NaN before the first comment."""
        with np.errstate(invalid="ignore"):
            running = self.sums[..., :2].cumsum(axis=1) / self.counts.cumsum(axis=1)[..., None]
        return np.asarray(running.swapaxes(1, 2))

    def latest(self, share: float) -> Floats:
        """Threads by periods: how much of each lies in this last share of the thread's life."""
        age = self.age[:, None]
        inside = np.minimum(self.period, age) - age * (1 - share)
        return np.asarray(np.clip(inside / np.minimum(age, 1), 0, 1))
