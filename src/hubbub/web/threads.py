"""What a page says about where threads are heading."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from hubbub.analyses.forecast import Outlook, forecast
from hubbub.analyses.forecast.threads import CURVES
from hubbub.analyses.noise import Floats, Indices
from hubbub.errors import HubbubError
from hubbub.phrases import number, plural
from hubbub.web import thread_charts
from hubbub.web.findings import Finding
from hubbub.web.study import Row
from hubbub.web.wording import name, percent

SECTION = "threads"
_SHOWN, _MISFITS_SHOWN = 6, 3
_LIVELY = 10  # Comments. With fewer, a curve is mostly chance.
_LEVEL = 0.015  # A pattern that moves less is steady.
_IS_SOUR = pl.col("negative") > pl.col("positive")
_ENDS_SOUR = pl.coalesce(
    pl.col("p_overtake") > 0.5, pl.col("negative_end") > pl.col("positive_end")
)


@dataclass(frozen=True)
class ThreadsView:
    """`posts` supply the threads' titles, and `scores` is a backtest's table."""

    outlook: Outlook
    posts: pl.DataFrame
    scores: pl.DataFrame | None = None

    @classmethod
    def if_any(cls, posts: pl.DataFrame) -> "ThreadsView | None":
        """For a report, which has no use for the reason why its posts cannot be forecast."""
        try:
            outlook = forecast(posts)
        except HubbubError:
            return None
        return cls(outlook, posts) if outlook.threads.sizes.max() >= _LIVELY else None

    def findings(self) -> list[Finding]:
        return [*([] if self.scores is None else [_backtested(self.scores)]), *self._heading()]

    def leading(self) -> list[Row]:
        lively_first = self._summary.sort(pl.col("comments") < _LIVELY, maintain_order=True)
        return self._cards(lively_first.head(_SHOWN))

    def misfits(self) -> list[Row]:
        return self._cards(self.unusual.head(_MISFITS_SHOWN))

    @cached_property
    def unusual(self) -> pl.DataFrame:
        """The lively threads that fit no pattern, worst first."""
        worst = np.max([misfits for _, misfits in self._matches], axis=0)
        misfits = pl.DataFrame({"thread_id": self.outlook.threads.ids, "misfit": worst})
        odd = self._summary.join(misfits.filter(pl.col("misfit") > 1), "thread_id")
        return odd.filter(pl.col("comments") >= _LIVELY).sort(-pl.col("misfit"), "thread_id")

    def patterns(self) -> Iterator[Row]:
        for curve, found in enumerate(self.outlook.patterns):
            clusters = self._matches[curve][0]
            sizes = np.bincount(clusters[clusters >= 0], minlength=len(found.centres))
            shares = sizes / max(sizes.sum(), 1)
            lines = [
                (thread_charts.pattern_colour(cluster), describe(centre), shares[cluster])
                for cluster, centre in enumerate(found.centres)
            ]
            yield {
                "sentiment": CURVES[curve],
                "chart": thread_charts.pattern_chart(found),
                "lines": lines,
            }

    @cached_property
    def _summary(self) -> pl.DataFrame:
        return self.outlook.summary()

    @cached_property
    def _matches(self) -> list[tuple[Indices, Floats]]:
        threads = self.outlook.threads
        # A wild first comment or two is no pattern of its own.
        is_early = threads.counts.cumsum(axis=1) < threads.sizes.clip(max=_LIVELY / 2)[:, None]
        curves = np.where(is_early, np.nan, threads.curves.swapaxes(0, 1))
        pairs = zip(self.outlook.patterns, curves, strict=True)
        return [patterns.match(curve, self.outlook.seen) for patterns, curve in pairs]

    def _cards(self, rows: pl.DataFrame) -> list[Row]:
        return [
            row
            | {
                "title": self._title(row["thread_id"]),
                "is_open": row["observed"] < self.outlook.threads.periods,
                "chart": thread_charts.thread_chart(self.outlook.table(only=row["thread_id"])),
            }
            for row in rows.to_dicts()
        ]

    def _title(self, thread_id: str) -> str:
        """The thread's title, or else its opening post, or else its id."""
        for key, column in (("thread_id", "thread_title"), ("id", "text")):
            if {key, column} <= set(self.posts.columns):
                titles = self.posts.filter(pl.col(key) == thread_id)[column].drop_nulls()
                if len(titles):
                    return name(titles[0])
        return name(thread_id)

    def _heading(self) -> Iterator[Finding]:
        every, periods = self._summary, self.outlook.threads.periods
        live = every.filter(pl.col("observed") < periods)
        if len(live):
            if len(candidates := live.filter(~_IS_SOUR.fill_null(False))):
                yield self._turning(candidates, len(live))
            if sour := len(live.filter(_IS_SOUR)):
                staying = len(live.filter(_IS_SOUR, _ENDS_SOUR))
                headline = f"Negative is already ahead in {plural(sour, 'open thread')}."
                yield Finding(headline, f"It will likely stay so in {number(staying)}.", SECTION)
            if live["expected"].count():
                coming = float((live["expected"] - live["comments"]).sum())
                fading = f"{number(live['fades'].count())} of {plural(len(live), 'open thread')}"
                headline = f"Expect about {plural(coming, 'more comment')}."
                yield Finding(
                    headline, f"By period {periods}, {fading} should have faded.", SECTION
                )
        if len(done := every.filter(observed=periods)):
            sour = len(done.filter(_IS_SOUR))
            headline = (
                f"Negative ended ahead in {number(sour)} of {plural(len(done), 'finished thread')}."
            )
            yield Finding(headline, f"All {periods} of their periods are over.", SECTION)

    def _turning(self, candidates: pl.DataFrame, live: int) -> Finding:
        turning = len(candidates.filter(_ENDS_SOUR))
        headline = f"{number(turning)} of {plural(live, 'open thread')} will likely turn negative."
        detail = ""
        if candidates["p_overtake"].count():
            first = candidates.row(0, named=True)
            detail = (
                f"The one to watch is “{self._title(first['thread_id'])}”: the chance that "
                f"negative overtakes positive is {percent(first['p_overtake'])}."
            )
        if not turning:
            return Finding("No open thread is likely to turn negative.", detail, SECTION)
        return Finding(headline, detail, SECTION, "negative")


def _backtested(scores: pl.DataFrame) -> Finding:
    both = {row["method"]: row for row in scores.filter(sentiment="both").to_dicts()}
    best = min(both, key=lambda method: both[method]["error"])
    errors = ", ".join(f"{method} {row['error']:.4f}" for method, row in both.items())
    return Finding(
        f"On {plural(both[best]['threads'], 'held-out thread')}, the {best} method erred least.",
        f"Mean absolute errors: {errors}. The 90% bands held "
        f"{percent(both['pooled']['coverage'])} of what came.",
        SECTION,
    )


def describe(curve: Floats) -> str:
    """A pattern in words."""
    start, end = curve[0], curve[-1]
    turn = int(np.argmax(np.abs(curve - start) + np.abs(curve - end)))
    opening = f"Starts at {percent(start)}"
    if not min(start, end) - _LEVEL <= curve[turn] <= max(start, end) + _LEVEL:
        verb = "peaks at" if curve[turn] > end else "dips to"
        middle = f"{verb} {percent(curve[turn])} in period {turn + 1}"
        return f"{opening}, {middle} and ends at {percent(end)}."
    if abs(end - start) < _LEVEL:
        return f"Stays near {percent(curve.mean())} throughout."
    settled = int(np.flatnonzero(np.abs(curve - end) > abs(end - start) / 5)[-1]) + 2
    verb = "rises" if end > start else "falls"
    if settled > len(curve) / 2:
        return f"{opening} and {verb} gradually to {percent(end)}."
    return f"{opening}, {verb} until period {settled} and settles near {percent(end)}."
