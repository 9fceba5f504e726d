"""Where threads are heading, by any method, as tables."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

import numpy as np
import polars as pl

from hubbub.analyses.forecast import arrivals, pooled, shipped
from hubbub.analyses.forecast.patterns import Patterns
from hubbub.analyses.forecast.threads import CURVES, Threads
from hubbub.analyses.noise import Floats, Indices
from hubbub.errors import HubbubError

METHODS = ("pooled", "nearest", "last")
CLUSTERINGS = ("kmeans", "minibatch")
MOST_CLUSTERS = 20
_MOST_AGES = 6


@dataclass(frozen=True, kw_only=True)
class Method:
    """How to forecast. The clusters are those of `nearest`, and of the patterns on a page."""

    method: str = METHODS[0]
    clusters: int = 3
    clustering: str = CLUSTERINGS[0]

    def __post_init__(self) -> None:
        for option, choices in (("method", METHODS), ("clustering", CLUSTERINGS)):
            if (given := getattr(self, option)) not in choices:
                raise HubbubError(f"{given!r} is no {option}. Use one of: {', '.join(choices)}.")
        if not 1 <= self.clusters <= MOST_CLUSTERS:
            raise HubbubError(f"Give --clusters a number from 1 to {MOST_CLUSTERS}.")


@dataclass(frozen=True)
class Outlook:
    """`threads` as observed, and the finished ones to learn from, if there are any."""

    threads: Threads
    past: Threads
    priors: pooled.Priors
    how: Method
    length: timedelta = timedelta()  # Of a period.
    notes: tuple[str, ...] = ()

    @cached_property
    def prediction(self) -> pooled.Prediction:
        """Only the default method has more than values; the rest is NaN where not observed."""
        if self.how.method == "pooled":
            return pooled.predict(self.threads, self._learned())
        value = curves = self.threads.curves
        if self.how.method == "nearest":
            continued = (p.continued(curves[:, i], self.seen) for i, p in enumerate(self.patterns))
            value = np.stack(list(continued), axis=1)
        known = np.where(self.threads.observed, 1, np.nan)
        edge, ahead = curves * known[:, None], (curves[:, 1] > curves[:, 0]).astype(float)
        return pooled.Prediction(value, edge, edge, self.threads.counts * known, ahead * known)

    @cached_property
    def patterns(self) -> list[Patterns]:
        """For each of `CURVES`."""
        past = self.past.curves if self.past else shipped.curves(self.threads.periods)
        mini_batch = self.how.clustering == "minibatch"
        return [
            Patterns.of(curves, clusters=self.how.clusters, mini_batch=mini_batch)
            for curves in past.swapaxes(0, 1)
        ]

    @property
    def seen(self) -> Indices:
        """The periods that each thread's curves are known for, if only in part."""
        return np.ceil(self.threads.age).astype(int)

    def table(self, *, only: str | None = None) -> pl.DataFrame:
        """A row for each thread, or `only` one, by sentiment and period, observed or not."""
        found, ids = self.prediction, self.threads.ids
        rows = np.arange(len(ids)) if only is None else np.flatnonzero(ids == only)
        row, curve, period = np.indices((len(rows), *found.value.shape[1:])).reshape(3, -1)
        thread = rows[row]
        return pl.DataFrame(
            {
                "thread_id": ids[thread],
                "sentiment": pl.Series(CURVES)[curve],
                "period": period + 1,
                "value": found.value[rows].ravel(),
                "low": found.low[rows].ravel(),
                "high": found.high[rows].ravel(),
                "observed": self.threads.observed[thread, period],
                "comments": found.counts[rows].cumsum(axis=1)[row, period],
                "p_overtake": found.p_overtake[thread, period],
                "fades": self._fades[thread],
            },
            nan_to_null=True,
        ).cast({"fades": pl.Int64})

    def summary(self) -> pl.DataFrame:
        """A row for each thread: now, and at its last period. Those turning sour come first."""
        found, now = self.prediction, self.threads.curves[..., -1]
        table = pl.DataFrame(
            {
                "thread_id": self.threads.ids,
                "observed": self.threads.observed.sum(axis=1),
                "comments": self.threads.sizes.astype(int),
                "expected": found.counts.sum(axis=1),
                **{name: now[:, i] for i, name in enumerate(CURVES)},
                **{f"{name}_end": found.value[:, i, -1] for i, name in enumerate(CURVES)},
                "p_overtake": found.p_overtake[:, -1],
                "fades": self._fades,
            },
            nan_to_null=True,
        ).cast({"fades": pl.Int64})
        is_open = pl.col("observed") < self.threads.periods
        is_sour = (pl.col("negative") > pl.col("positive")).fill_null(False)
        chance = pl.coalesce("p_overtake", pl.col("negative_end") > pl.col("positive_end"), 0)
        # A likely turn matters more where many are talking.
        urgency = pl.when(is_open & ~is_sour).then(chance * pl.col("comments").log1p())
        order = (urgency.fill_null(-1), is_open, "comments")
        return table.sort(order, descending=True, maintain_order=True)

    @cached_property
    def _fades(self) -> Floats:
        return arrivals.fading(self.prediction.counts)

    def _learned(self) -> pooled.Priors:
        ages = self.threads.age[self.threads.age < self.threads.periods]
        if not (self.past and len(ages)):
            return self.priors
        return pooled.learn(
            self.past, np.quantile(ages, np.linspace(0, 1, _MOST_AGES)), self.priors
        )
