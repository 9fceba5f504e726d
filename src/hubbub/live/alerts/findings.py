"""The stretches of time in which a rule's condition held, by the labels of one model alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import polars as pl

from hubbub.analyses import spikes
from hubbub.live.alerts.rules import Rule
from hubbub.live.queries.selection import Selection, clock
from hubbub.live.queries.series import Series, as_filter
from hubbub.live.queries.threads import LiveThreads
from hubbub.live.queries.view import View, seconds_in
from hubbub.live.rollups import DAY, HOUR, MINUTE
from hubbub.live.store import Store

_HISTORY_PERIODS, _MOST_PERIODS = 400, 5_000
_MOST_STEPS = 200_000
_MOST_THREADS = 300
_LEAD = 0.05  # The curves of an evenly split thread cross again and again.
# While posts wait for the model, a period is judged once it has labelled most of them, or enough.
_MOST, _ENOUGH = 0.9, 200


@dataclass(frozen=True, kw_only=True)
class Finding:
    rule: Rule
    start: int
    stop: int
    headline: str
    view: View  # The posts behind it.
    title: str = ""  # Of its thread.


@dataclass(frozen=True)
class Check:
    """One look at a store, for whatever held at any time `since` then."""

    store: Store
    model: str
    timezone: str
    since: int

    def findings(self, rule: Rule) -> Iterator[Finding]:
        ways = {"jump": self._jumps, "crossing": self._crossings, "forecast": self._forecasts}
        found = ways.get(rule.when, self._thresholds)(rule)
        return (finding for finding in found if finding.stop >= self.since)

    @cached_property
    def _now(self) -> int:
        return clock(self.store)

    @cached_property
    def _threads(self) -> LiveThreads:
        view = View(since=as_filter(self.since), model=self.model)
        return LiveThreads(Selection(self.store, view), _MOST_THREADS)

    def _thresholds(self, rule: Rule) -> Iterator[Finding]:
        """Over a window that slides, so that an incident is not halved by the turn of an hour."""
        length = seconds_in(rule.every)
        every, step = ("1h", HOUR) if length >= DAY and not length % HOUR else ("1m", MINUTE)
        start = max(self.since, self._now - _MOST_STEPS * step) - length
        sums = pl.col("all", "posts", "own", "hits").rolling_sum(length // step, min_samples=1)
        windows = self._tally(rule, every, start).with_columns(sums)
        if rule.below is not None:
            windows = windows[length // step : -1]  # Too little is no news in a part of a window.
        value = pl.col("all")
        if rule.when == "share":
            value = pl.when(pl.col("own") >= rule.min_posts).then(_share())
        elif rule.sentiment:
            value = _hits()
        is_beyond = value > rule.above if rule.below is None else value < rule.below
        for run in _runs(windows.with_columns(value=value, holds=is_beyond), step):
            since = run["start"] + step - length
            yield self._finding(rule, run, _beyond_limit(rule, run), since=since)

    def _jumps(self, rule: Rule) -> Iterator[Finding]:
        length = seconds_in(rule.every)
        start = max(self.since, self._now - _MOST_PERIODS * length) - _HISTORY_PERIODS * length
        if (tally := self._tally(rule, rule.every, start)).is_empty():
            return
        hits = _hits()
        counts = tally.select("period", pl.when(hits.is_not_null()).then("posts"), negative=hits)
        judged = spikes.detect(counts, every=rule.every).with_columns(holds="jump")
        for run in _runs(judged, length):
            what = f"{(rule.sentiment or 'negative').capitalize()} posts{_about(rule)} jumped"
            usual = f"about {run['expected']:,.0f}"
            if not run["volume_jump"]:
                usual = f"{run['expected_share']:.0%}"
            seen = f"{run['negative']:,.0f} of {run['posts']:,} in {rule.every}"
            yield self._finding(
                rule, run, f"{what}: {seen}, where {usual} would be usual", since=run["start"]
            )

    def _crossings(self, rule: Rule) -> Iterator[Finding]:
        is_clear = pl.col("negative") - pl.col("positive") > (
            _LEAD if rule.above is None else rule.above
        )
        turned = self._threads.summary.filter(is_clear, status="turned")
        for thread in turned.filter(pl.col("comments") >= rule.min_posts).to_dicts():
            if (start := thread["crossings"][-1]) >= self.since:
                scores = f"{thread['negative']:.0%} against {thread['positive']:.0%}"
                headline = f"Negative has overtaken positive in a thread: {scores}"
                yield self._of_thread(rule, thread, start, headline)

    def _forecasts(self, rule: Rule) -> Iterator[Finding]:
        is_likely = pl.col("p_overtake") >= (0.5 if rule.above is None else rule.above)
        is_news = (pl.col("negative") <= pl.col("positive")) & (
            pl.col("comments") >= rule.min_posts
        )
        for thread in self._threads.summary.filter(is_likely, is_news).to_dicts():
            chance = f"the chance is {thread['p_overtake']:.0%}"
            yield self._of_thread(
                rule, thread, self._now, f"A thread is forecast to turn negative: {chance}"
            )

    def _tally(self, rule: Rule, every: str, start: int) -> pl.DataFrame:
        """For each period `all` posts, the labelled `posts`, the model's `own` and its `hits`."""
        view = View(since=as_filter(start), topic=rule.topic, source=rule.source)
        selection = Selection(self.store, view, self.timezone)
        query = "SELECT min(start) FROM totals WHERE size = ? AND start >= ?"
        first = max(self.store.value(query, MINUTE, selection.start) or self._now, start)
        if self.store.value("SELECT 1 FROM totals WHERE size = ? AND start < ?", MINUTE, start):
            first = start  # Or else a silence would seem to be the time before any posts.
        series = Series(selection, min(first, self._now), self._now, every)
        posts, sentiment = pl.col("posts"), pl.col("sentiment")
        is_own = sentiment.is_not_null() & (pl.col("model") == self.model)
        counts = (
            series.counts("sentiment", "model")
            .group_by("period")
            .agg(
                all=posts.sum(),
                posts=posts.filter(sentiment.is_not_null()).sum(),
                own=posts.filter(is_own).sum(),
                hits=posts.filter(is_own, sentiment == (rule.sentiment or "negative")).sum(),
            )
        )
        return (
            series.periods()
            .join(counts, on="period", how="left", maintain_order="left")
            .fill_null(0)
        )

    def _finding(self, rule: Rule, run: dict[str, Any], headline: str, *, since: int) -> Finding:
        sentiment = rule.sentiment or ("" if rule.when == "volume" else "negative")
        view = View(
            since=as_filter(since), sentiment=sentiment, topic=rule.topic, source=rule.source
        )
        view = replace(view, until=as_filter(run["stop"]))
        return Finding(
            rule=rule, start=run["start"], stop=run["stop"], headline=headline, view=view
        )

    def _of_thread(self, rule: Rule, thread: dict[str, Any], start: int, headline: str) -> Finding:
        view = View(thread=thread["thread_id"], sentiment="negative")
        stop = max(start, self._now)
        return Finding(
            rule=rule, start=start, stop=stop, headline=headline, view=view, title=thread["title"]
        )


def _share() -> pl.Expr:
    """Of the hits among the model's own labels. Null where other models labelled too many."""
    is_judged = pl.col("own") >= (_MOST * pl.col("posts")).clip(upper_bound=_ENOUGH)
    return pl.when(is_judged).then(pl.col("hits") / pl.col("own"))


def _hits() -> pl.Expr:
    """Among all the labelled posts, going by those that the model has reached."""
    return (_share() * pl.col("posts")).round().fill_nan(0)


def _beyond_limit(rule: Rule, run: dict[str, Any]) -> str:
    side, limit = ("above", rule.above) if rule.below is None else ("below", rule.below)
    posts = f"posts{_about(rule)} in {rule.every}"
    if rule.when == "share":
        share = f"{run['value']:.0%} of {run['own']:,} {posts} are {rule.sentiment or 'negative'}"
        return f"{share}, {side} the limit of {limit:.0%}"
    count = f"{run['value']:,.0f} {rule.sentiment or ''}".strip()
    return f"{count} {posts}, {side} the limit of {limit:,.0f}"


def _runs(periods: pl.DataFrame, length: int) -> list[dict[str, Any]]:
    """The first row of each run of periods in which the condition `holds`, with the run's ends."""
    seconds, holds = pl.col("period").dt.epoch("s"), pl.col("holds").fill_null(False)
    runs = (
        periods.with_columns(run=holds.rle_id()).filter(holds).group_by("run", maintain_order=True)
    )
    return runs.agg(
        pl.all().first(), start=seconds.first(), stop=seconds.last() + length
    ).to_dicts()


def _about(rule: Rule) -> str:
    return f" about {rule.topic}" * bool(rule.topic) + f" from {rule.source}" * bool(rule.source)
