"""Lively threads: their curves so far, where those cross, and where they are heading."""

import json
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from hubbub.analyses.forecast import YOUNGEST, Layout, Method, Outlook, shipped
from hubbub.analyses.forecast.threads import CURVES, TRAITS, Threads
from hubbub.live.queries.selection import Selection
from hubbub.live.rollups import THREAD_STEP

FEWEST_COMMENTS = 5  # As in the store's index of lively threads.
STATUSES = ("turning", "turned", "negative", "positive")

_POINTS = 128  # The most on a curve.
_LIVELY = """
    SELECT threads.thread_id, latest,
        min(ifnull(thread_created_at, created_at), created_at) / 1000000,
        coalesce(thread_title, iif(id = threads.thread_id, text, NULL), threads.thread_id)
    FROM threads CROSS JOIN posts ON number = (
        SELECT number FROM posts WHERE thread_id = threads.thread_id ORDER BY created_at LIMIT 1
    )
    WHERE {} ORDER BY latest DESC LIMIT ?
"""
_SUMS = f"""
    SELECT thread_id, max(start - begun, 0) / step + 1, max(start),
        {", ".join(f"sum({name})" for name in ("comments", *TRAITS))}
    FROM (
        SELECT json_extract(value, '$[0]') AS thread, json_extract(value, '$[1]') AS begun,
            json_extract(value, '$[2]') AS step
        FROM json_each(?1) LIMIT -1  -- The limit has each taken apart only once.
    ) CROSS JOIN thread_sums ON thread_id = thread
    WHERE ?2 IN ('', model) GROUP BY 1, 2
"""


@dataclass(frozen=True)
class LiveThreads:
    """The `most` threads with the latest comments. Of the view, time, thread and model count."""

    selection: Selection
    most: int = 48

    @cached_property
    def layout(self) -> Layout:
        return Layout(every=self.selection.store.setting("thread_period", Layout.every))

    @cached_property
    def curves(self) -> pl.DataFrame:
        """Each thread's running means at each `time`, and whether they have just `crossed`."""
        life = (pl.col("latest") - pl.col("begun")).clip(1)
        doublings = (life / THREAD_STEP / _POINTS).log(2).ceil().clip(0).cast(pl.Int64)
        sums = self._sums(self._lively.with_columns(step=THREAD_STEP * 2**doublings))
        running = sums.sort("thread_id", "period").select(
            "thread_id", "time", pl.col("comments", *CURVES).cum_sum().over("thread_id")
        )
        is_sour = pl.when(pl.col("comments") >= FEWEST_COMMENTS).then(
            pl.col("negative") > pl.col("positive")
        )
        return running.with_columns(
            pl.col(CURVES) / pl.col("comments"),
            crossed=(is_sour != is_sour.shift()).over("thread_id").fill_null(False),
        )

    @cached_property
    def outlook(self) -> Outlook | None:
        """The forecast for those still young enough to have one."""
        periods = self.layout.periods
        young = self._lively.filter(pl.col("age") < periods)
        sums = self._sums(young.with_columns(begun="origin", step=self._seconds))
        if sums.is_empty():
            return None
        ages = young.join(sums, on="thread_id", how="semi").select("thread_id", "age")
        threads = Threads.from_sums(sums.filter(pl.col("period") <= periods), ages, periods=periods)
        priors = shipped.priors().adapted_to(threads)
        return Outlook(threads, threads[np.arange(0)], priors, Method(), self.layout.length)

    @cached_property
    def summary(self) -> pl.DataFrame:
        """A row for each thread, with its `status`. Those turning sour come first."""
        now = self.curves.group_by("thread_id").agg(
            pl.col("comments", *CURVES).last(), crossings=pl.col("time").filter("crossed")
        )
        ahead = {"expected": pl.Float64, "p_overtake": pl.Float64, "fades": pl.Int64}
        forecast = pl.DataFrame(schema={"thread_id": pl.String, **ahead})
        if self.outlook:
            forecast = self.outlook.summary().select(forecast.columns)
        gap = pl.col("negative") - pl.col("positive")
        status = (
            pl.when(gap <= 0)
            .then(pl.when(pl.col("p_overtake") >= 0.5).then(0).otherwise(3))
            .otherwise(pl.when(pl.col("crossings").list.len() > 0).then(1).otherwise(2))
        )
        horizon = self.layout.periods * self._seconds
        is_over = pl.col("latest") < self.selection.clock - horizon
        return (
            self._lively.join(now, on="thread_id")
            .join(forecast, on="thread_id", how="left")
            .sort(is_over, status, -gap, "thread_id")
            .with_columns(status=status.replace_strict(dict(enumerate(STATUSES))))
        )

    @cached_property
    def _lively(self) -> pl.DataFrame:
        view, schema = self.selection.view, {"thread_id": pl.String, "latest": pl.Int64}
        test, values = "threads.thread_id = ?", list[object]([view.thread])
        if not view.thread:
            test = f"comments >= {FEWEST_COMMENTS} AND latest >= ? AND latest < ?"
            values = [self.selection.start, self.selection.stop]
        schema |= {"begun": pl.Int64, "title": pl.String}
        threads = self.selection.store.frame(schema, _LIVELY.format(test), *values, self.most)
        # Periods are counted back from now, to an `origin`, so that the newest comments count.
        now = pl.max_horizontal("latest", self.selection.clock) + 1
        age = (now - pl.col("begun")) / self._seconds
        return threads.with_columns(
            age=pl.when(age < 1).then(age.clip(YOUNGEST)).otherwise(age.ceil()),
            origin=pl.when(age < 1)
            .then("begun")
            .otherwise(now - age.ceil().cast(pl.Int64) * self._seconds),
        )

    @property
    def _seconds(self) -> int:
        return int(self.layout.length.total_seconds())

    def _sums(self, threads: pl.DataFrame) -> pl.DataFrame:
        """For periods of each thread's own `step`, with the `time` of their last comments."""
        numbers = dict.fromkeys(("period", "time", "comments"), pl.Int64)
        schema = {"thread_id": pl.String, **numbers, **dict.fromkeys(TRAITS, pl.Float64)}
        wanted = json.dumps(threads.select("thread_id", "begun", "step").rows())
        return self.selection.store.frame(schema, _SUMS, wanted, self.selection.view.model)
