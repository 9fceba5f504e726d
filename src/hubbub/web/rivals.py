"""The report's section on rivals."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle

import polars as pl

from hubbub.analyses.compare import Comparison
from hubbub.analyses.compare.totals import clearly_preferred
from hubbub.analyses.periods import ends_of, length_of
from hubbub.phrases import number
from hubbub.web import charts
from hubbub.web.findings import Finding
from hubbub.web.quotes import excerpt
from hubbub.web.study import Row, Study
from hubbub.web.wording import interval, percent

_QUOTES = 3
_PREFERENCES_A_PERIOD = 5
_LONGER = ("1h", "6h", "1d", "1w", "1mo", "1q", "1y")


def preference(row: Row) -> str:
    return _figure(row["share"], row["low"], row["high"], row["preferred"] + row["passed_over"])


def approval(row: Row) -> str:
    opinions = row["positive"] + row["negative"]
    return _figure(row["approval"], row["approval_low"], row["approval_high"], opinions)


class Rivals:
    """A comparison of the study's posts. It quotes the study's copy, which may be pseudonymised."""

    preference, approval = staticmethod(preference), staticmethod(approval)

    def __init__(self, comparison: Comparison, study: Study) -> None:
        self._comparison, self._study = replace(comparison, posts=study.posts), study
        self.overall = self._comparison.totals()
        self.notes = list(comparison.notes())
        self.colours = dict(zip(comparison.names, cycle(charts.PALETTE)))

    @cached_property
    def aspects(self) -> list[list[Row]]:
        """For each aspect, a row for each topic."""
        return [part.to_dicts() for part in self._comparison.aspects().partition_by("aspect")]

    def voice_chart(self, every: str) -> charts.Figure:
        table = self._over_time(every).rename({"posts": "count"})
        return charts.count_chart(table, "topic", self.colours, every=every)

    @cached_property
    def preference_every(self) -> str | None:
        """Few posts state a preference, so its chart needs longer periods than the others."""
        if not (every := self._study.every):
            return None
        first, last = ends_of(self._study.timed)
        most = max(float(self.overall["preferred"].sum()) / _PREFERENCES_A_PERIOD, 1)
        shortest = max(length_of(every), (last - first) / most)
        fitting = (e for e in (every, *_LONGER) if shortest <= length_of(e) < last - first)
        return next(fitting, None)

    def preference_chart(self, every: str) -> charts.Figure:
        stated = pl.col("preferred") + pl.col("passed_over")
        table = self._over_time(every).with_columns(count="preferred", posts=stated)
        return charts.line_chart(table, "topic", self.colours, every=every)

    def preferring(self, topic: str) -> list[str]:
        texts = self._comparison.preferring(topic).unique(maintain_order=True)
        return self.quotes(texts.sample(min(_QUOTES, len(texts)), seed=0).to_list())

    def quotes(self, texts: Sequence[str] | None) -> list[str]:
        return [excerpt(text) for text in texts or ()]

    def finding(self) -> Finding:
        wins: dict[str, list[str]] = {}
        for row in (row for rows in self.aspects for row in rows if row["leads"]):
            wins.setdefault(row["topic"], []).append(row["aspect"])
        detail = " ".join(f"{topic} leads on {', '.join(won)}." for topic, won in wins.items())
        detail = detail or "None leads clearly on any aspect."
        for row in self.overall.filter("leads").to_dicts():
            detail = f"{row['topic']} is the best liked, positive in {approval(row)}. {detail}"
        if best := clearly_preferred(self.overall):
            headline = f"{best['topic']} is preferred where posts choose between rivals."
            detail = f"It wins {preference(best)}. {detail}"
        else:
            headline = "No rival is clearly preferred where posts choose between them."
        return Finding(headline, detail, "rivals")

    def _over_time(self, every: str) -> pl.DataFrame:
        """Over the same stretch as the other charts, which leave out stray dates."""
        time = pl.col("created_at")
        charted = pl.when(time.is_between(*ends_of(self._study.timed))).then(time)
        comparison = replace(self._comparison, posts=self._study.posts.with_columns(charted))
        return comparison.totals(every=every, timezone=self._study.timezone)


def _figure(share: float | None, low: float, high: float, posts: int) -> str:
    if share is None:
        return "–"
    return f"{percent(share)} of {number(posts)} ({interval({'low': low, 'high': high})})"
