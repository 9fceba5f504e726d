"""The figures of the dashboard's first page, drawn by the report's charts."""

from collections.abc import Mapping
from functools import cached_property, partial
from itertools import cycle
from typing import Any

import polars as pl

from hubbub.live import health
from hubbub.live.queries import series
from hubbub.live.queries.series import Series
from hubbub.web import charts
from hubbub.web.dashboard.showing import Here
from hubbub.web.reasons import charted_reason, reason_colours

Row = dict[str, Any]

_FEWEST_PERIODS, _BAR_WIDTH = 12, 0.8
_GAP = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "opacity": 0.25}


class Overview:
    def __init__(self, here: Here) -> None:
        self._here, self._selection = here, here.selection
        self.totals = here.selection.totals
        self.posts = int(self.totals["posts"].sum())
        self.series = Series.of(here.selection)

    @cached_property
    def overall(self) -> dict[str, Row]:
        return _by_sentiment(self.totals)

    @cached_property
    def kinds(self) -> list[Row]:
        return self._ranked(self.totals, "kind")

    @cached_property
    def reasons(self) -> list[Row]:
        return series.ranked(self.totals, "reason").to_dicts()

    @cached_property
    def topics(self) -> list[Row]:
        return self._ranked(series.by_topic(self.totals), "topic")

    @cached_property
    def reason_colours(self) -> dict[str, str]:
        return reason_colours(self.reasons)

    @cached_property
    def topic_colours(self) -> dict[str, str]:
        return dict(zip(sorted(row["topic"] for row in self.topics), cycle(charts.PALETTE)))

    @cached_property
    def gaps(self) -> list[Row]:
        """The downtimes within the charted stretch."""
        if not (span := self.series):
            return []
        found = health.gaps(self._selection.store, since=span.first)
        wanted = self._selection.view.source
        return [gap for gap in found if gap["start"] <= span.last and wanted in ("", gap["source"])]

    @cached_property
    def figures(self) -> dict[str, charts.Figure]:
        if not (span := self.series):
            return {}
        counts = span.counts("sentiment", "reason", "topics")
        periods, every = span.periods(), span.every
        shares = series.shares(counts, periods)
        reasons = counts.drop_nulls("reason").with_columns(charted_reason(self.reasons))
        figures = {
            "shares": charts.share_chart(shares, every=every),
            "volume": charts.volume_chart(shares, every=every),
            "reasons": _stacked(reasons, "reason", self.reason_colours, every),
            "topics": _stacked(series.by_topic(counts), "topic", self.topic_colours, every),
        }
        links, starts = (
            partial(self._links, span, periods["period"]),
            periods["period"].dt.epoch("s"),
        )
        stop = starts[-1] + span.seconds
        shown = self._stretch(span, min(starts[0], stop - _FEWEST_PERIODS * span.seconds), stop)
        usual, shading = links(), [self._shading(gap, span) for gap in self.gaps]
        for name, figure in figures.items():
            figure["links"] = links(sentiment="negative") if name == "reasons" else usual
            figure["layout"]["shapes"] += shading
            figure["layout"]["xaxis"]["range"] = shown
            for bars in (trace for trace in figure["data"] if trace.get("type") == "bar"):
                bars["width"] = _BAR_WIDTH * span.seconds * 1_000  # Or a lone bar fills the chart.
        return figures

    def _links(self, span: Series, starts: pl.Series, **filters: str) -> dict[str, str]:
        """The address of each period's posts, by the period's place on the chart."""
        ends = zip(starts.dt.epoch("s"), starts.dt.offset_by(span.every).dt.epoch("s"), strict=True)
        links = (self._here.link(**self._here.during(*each), **filters) for each in ends)
        return dict(zip(charts.clock(starts), links, strict=True))

    def _shading(self, gap: Row, span: Series) -> charts.Figure:
        x0, x1 = self._stretch(
            span, max(gap["start"], span.first), min(gap["stop"] or span.last, span.last)
        )
        colour = charts.COLOURS["neutral"]
        line = {"color": colour, "width": 2}  # All that shows of a short gap.
        return _GAP | {"x0": x0, "x1": x1, "fillcolor": colour, "line": line}

    def _stretch(self, span: Series, *ends: float) -> list[str]:
        """A period is drawn centred on its start, so times are moved back by half of one."""
        times = [self._here.local(max(end - span.seconds / 2, 0)) for end in ends]
        return charts.clock(pl.Series(times))

    @staticmethod
    def _ranked(counts: pl.DataFrame, column: str) -> list[Row]:
        rows = series.ranked(counts, column).to_dicts()
        return [
            row | {"shares": _by_sentiment(counts.filter(pl.col(column) == row[column]))}
            for row in rows
        ]


def _by_sentiment(counts: pl.DataFrame) -> dict[str, Row]:
    return {row["sentiment"]: row for row in series.shares(counts).to_dicts()}


def _stacked(
    counts: pl.DataFrame, column: str, colours: Mapping[str, str], every: str
) -> charts.Figure:
    table = counts.group_by("period", column).agg(count=pl.sum("posts")).sort("period")
    return charts.count_chart(table, column, colours, every=every)
