"""The report's section on rivals."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle

import polars as pl

from hubbub.analyses.compare import Comparison
from hubbub.analyses.compare.totals import clearly_preferred
from hubbub.web import charts
from hubbub.web.findings import Finding
from hubbub.web.quotes import excerpt
from hubbub.web.study import Row, Study
from hubbub.web.wording import interval, number, percent

_QUOTES = 3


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

    @cached_property
    def charts(self) -> dict[str, charts.Figure]:
        if not (every := self._study.every):
            return {}
        # The same stretch of time as the other charts, which leave out stray dates.
        time = pl.col("created_at")
        first, last = self._study.timed.select(first=time.min(), last=time.max()).row(0)
        posts = self._study.posts.with_columns(pl.when(time.is_between(first, last)).then(time))
        table = replace(self._comparison, posts=posts).totals(
            every=every, timezone=self._study.timezone
        )
        stated = table.with_columns(
            count="preferred", posts=pl.col("preferred") + pl.col("passed_over")
        )
        return {
            "voice": charts.count_chart(
                table.rename({"posts": "count"}), "topic", self.colours, every=every
            ),
            "preference": charts.line_chart(stated, "topic", self.colours, every=every),
        }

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
        if best := clearly_preferred(self.overall):
            headline = f"{best['topic']} is preferred where posts choose between rivals."
            detail = f"It wins {preference(best)}. {detail}"
        else:
            headline = "No rival is clearly preferred where posts choose between them."
        return Finding(headline, detail, "rivals")


def _figure(share: float | None, low: float, high: float, posts: int) -> str:
    if share is None:
        return "–"
    return f"{percent(share)} of {number(posts)} ({interval({'low': low, 'high': high})})"
