"""A chart for each table that the analyses return."""

import html
from itertools import cycle
from typing import TYPE_CHECKING, Any

import polars as pl

from hubbub import frames
from hubbub.analyses.shares import shares
from hubbub.errors import HubbubError
from hubbub.posts import PROBABILITIES
from hubbub.web import charts, thread_charts
from hubbub.web.charts import COLOURS, PALETTE, Figure

if TYPE_CHECKING:
    import plotly.graph_objects

MOST_BARS = 30


def chart(table: Any) -> "plotly.graph_objects.Figure":
    """A Plotly figure of a table that one of Hubbub's functions returned."""
    import plotly.graph_objects

    rows = frames.table_of(table)
    figure = plotly.graph_objects.Figure(_figure(pl.DataFrame() if rows is None else rows))
    figure.update_traces(showlegend=False, selector=lambda trace: not trace.name)
    return figure.update_layout(showlegend=True, template="plotly_white", barmode="group")


def _figure(table: pl.DataFrame) -> Figure:
    def has(*names: str) -> bool:
        return set(names) <= set(table.columns)

    if has("thread_id", "sentiment", "period", "value", "observed"):
        if table["thread_id"].n_unique() > 1:
            raise HubbubError("A chart shows one thread. Filter the table by thread_id first.")
        return thread_charts.thread_chart(table)
    if has("sentiment", "share", "low", "high", "count"):
        return _shares(table)
    if has("text", "sentiment", *PROBABILITIES):
        return _shares(shares(table))
    if has("word", "weight", "driving"):
        word = pl.format("{}. {}", pl.row_index() + 1, "word")  # A word may come twice.
        weights = table.select("weight", word=word, of=pl.lit("weight"))
        return _bars(weights, "word", "of", "weight")
    if has("class", "measure", "value"):
        scores = table.filter(pl.col("measure").is_in(["precision", "recall", "f1"]))
        return _bars(scores, "class", "measure", "value", ("low", "high"))
    if has("start", "negative", "expected"):
        jumps = table.select("start", "negative", "expected").unpivot(
            index="start", value_name="posts"
        )
        return _bars(jumps, "start", "variable", "posts")
    if has("theme", "posts"):
        return _bars(table.with_columns(of=pl.lit("posts")), "theme", "of", "posts")
    if has("signal", "lag", "r"):
        return _bars(table, "lag", "signal", "r", ("low", "high"))
    if has("aspect", "topic", "approval"):
        return _bars(table, "aspect", "topic", "approval", ("approval_low", "approval_high"))
    if has("topic", "preferred", "share"):
        category = "period" if has("period") else "topic"
        return _bars(table, category, "topic", "share", ("low", "high"))
    raise HubbubError(
        "Give a table from label, explain, shares, themes, spikes, forecast, risk or evaluate, or "
        "compare's totals or aspects."
    )


def _shares(table: pl.DataFrame) -> Figure:
    keys = [name for name in table.columns[: table.columns.index("sentiment")] if name != "period"]
    names = pl.col(keys).cast(pl.String).fill_null("(blank)")
    group = pl.concat_str(names, separator=", ") if keys else pl.lit("all")
    table = table.with_columns(_group=group)
    if "period" not in table.columns:
        return _bars(table, "_group", "sentiment", "share", ("low", "high"))
    every = "1d" if (table["period"].dt.hour() == 0).all() else "1h"
    if not keys:
        return charts.share_chart(table, every=every)
    colours = dict(zip(table["_group"].unique(maintain_order=True).head(MOST_BARS), cycle(PALETTE)))
    shown = "negative" if "negative" in table["sentiment"] else table["sentiment"][0]
    figure = charts.line_chart(table.filter(sentiment=shown), "_group", colours, every=every)
    figure["layout"]["yaxis"]["title"] = f"{shown} share"
    return figure


def _bars(
    table: pl.DataFrame, category: str, series: str, value: str, ends: tuple[str, str] | None = None
) -> Figure:
    """For each of the first categories a bar of each series, with its interval."""
    shown = table[category].unique(maintain_order=True)
    is_cut = len(shown) > MOST_BARS
    x_axis = {"type": "category", "tickangle": None}
    x_axis["title"] = f"the first {MOST_BARS} of {len(shown):,}" * is_cut
    shown = shown.head(MOST_BARS)
    parts = table.filter(pl.col(category).is_in(shown.implode())).partition_by(series)
    traces = []
    for at, rows in enumerate(parts):
        name = rows[series][0]
        bars = {
            "type": "bar",
            "name": html.escape(name, quote=False),  # Plotly reads tags in names.
            "x": [html.escape(str(label), quote=False) for label in rows[category]],
            "y": rows[value].to_list(),
            "marker": {"color": COLOURS.get(name, PALETTE[at % len(PALETTE)])},
        }
        if ends:
            below, above = (abs(rows[end] - rows[value]).to_list() for end in ends)
            bars["error_y"] = {"array": above, "arrayminus": below, "thickness": 1, "width": 0}
        traces.append(bars)
    return {"data": traces, "layout": charts.layout(x_axis, {"title": value})}
