"""A chart for each table that the analyses return."""

import html
from typing import TYPE_CHECKING, Any

import polars as pl

from hubbub import frames
from hubbub.errors import HubbubError
from hubbub.web import charts, thread_charts
from hubbub.web.charts import COLOURS, PALETTE, Figure

if TYPE_CHECKING:
    import plotly.graph_objects

MOST_BARS = 30


def chart(table: Any) -> "plotly.graph_objects.Figure":
    """A Plotly figure of a table from `shares`, `themes`, `forecast`, `risk` or `compare`."""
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
        "Give a table from shares, themes, forecast or risk, or compare's totals or aspects."
    )


def _shares(table: pl.DataFrame) -> Figure:
    keys = table.columns[: table.columns.index("sentiment")]
    if keys == ["period"]:
        is_daily = (table["period"].dt.hour() == 0).all()
        return charts.share_chart(table, every="1d" if is_daily else "1h")
    group = pl.concat_str(pl.col(keys).cast(pl.String), separator=", ") if keys else pl.lit("all")
    return _bars(table.with_columns(_group=group), "_group", "sentiment", "share", ("low", "high"))


def _bars(
    table: pl.DataFrame, category: str, series: str, value: str, ends: tuple[str, str] | None = None
) -> Figure:
    """For each of the first categories a bar of each series, with its interval."""
    shown = table[category].unique(maintain_order=True).head(MOST_BARS)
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
    return {"data": traces, "layout": {"xaxis": {"type": "category"}, "yaxis": {"title": value}}}
