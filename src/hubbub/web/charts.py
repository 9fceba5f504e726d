"""Charts as Plotly figures in plain JSON, which `static/charts.js` draws on any page."""

import html
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import polars as pl

from hubbub.analyses.periods import DAY, length_of
from hubbub.posts import SENTIMENTS
from hubbub.web.wording import interval, percent

Figure = dict[str, Any]

COLOURS = {"negative": "#d6455d", "neutral": "#b4bac4", "positive": "#16968a"}
PALETTE = ("#3d5a98", "#e9a23b", "#16968a", "#d6455d", "#8e6bbf", "#6bb3dd", "#c9cdd4")
_INK, _GRID = "#5d6573", "#eceef1"
_MOST_MARKERS = 45
_MILLISECONDS_A_DAY = 86_400_000
_DATE_TICKS = [
    {"dtickrange": [None, _MILLISECONDS_A_DAY - 1], "value": "%H:%M\n%-d %b"},
    {"dtickrange": [_MILLISECONDS_A_DAY, 27 * _MILLISECONDS_A_DAY], "value": "%-d %b"},
]


def share_chart(
    table: pl.DataFrame, *, every: str, jumps: Sequence[Mapping[str, Any]] = ()
) -> Figure:
    """Negative and positive shares with their intervals, from `shares(every=...)`."""
    colours = {sentiment: COLOURS[sentiment] for sentiment in ("positive", "negative")}
    return line_chart(table, "sentiment", colours, every=every, jumps=jumps)


def line_chart(
    table: pl.DataFrame,
    column: str,
    colours: Mapping[str, str],
    *,
    every: str,
    jumps: Sequence[Mapping[str, Any]] = (),
) -> Figure:
    """Lines of `share` with their intervals, for each value of `column` that has a colour."""
    traces: list[Figure] = []
    for value, colour in colours.items():
        rows = table.filter(pl.col(column) == value)
        notes = [
            f"{percent(row['share'])} ({interval(row)}); "
            f"counted {row['count']:,} of {row['posts']:,}"
            if row["posts"]
            else ""
            for row in rows.to_dicts()
        ]
        line = {
            "name": html.escape(value, quote=False),
            "x": clock(rows["period"]),
            "y": rows["share"].round(4).to_list(),
            "text": [html.escape(note) for note in notes],
            "hovertemplate": "%{text}",
            "mode": "lines+markers",
            "line": {"color": colour, "width": 2},
            "marker": {"size": 5 if len(rows) <= _MOST_MARKERS else 2},
        }
        traces += [band(rows, colour), line]
    return figure(traces, every, jumps, {"tickformat": ".0%"})


def count_chart(
    table: pl.DataFrame,
    column: str,
    colours: Mapping[str, str],
    *,
    every: str,
    jumps: Sequence[Mapping[str, Any]] = (),
) -> Figure:
    """Stacked bars of `count` by `period`, for each value of `column` that has a colour."""
    traces = []
    for value, colour in colours.items():
        rows = table.filter(pl.col(column) == value, pl.col("count") > 0)
        bars = {
            "type": "bar",
            "name": html.escape(value, quote=False),  # Plotly reads tags in names.
            "x": clock(rows["period"]),
            "y": rows["count"].to_list(),
            "marker": {"color": colour},
        }
        traces.append(bars)
    return figure(traces, every, jumps, {"tickformat": ",~f"})


def volume_chart(
    table: pl.DataFrame, *, every: str, jumps: Sequence[Mapping[str, Any]] = ()
) -> Figure:
    colours = {sentiment: COLOURS[sentiment] for sentiment in SENTIMENTS}
    return count_chart(table, "sentiment", colours, every=every, jumps=jumps)


def band(rows: pl.DataFrame, colour: str) -> Figure:
    """The area from `low` to `high`, as one outline for each run of periods between gaps."""
    x: list[str | None] = []
    y: list[float | None] = []
    runs = rows.with_columns(run=pl.col("low").is_null().rle_id()).drop_nulls("low")
    for run in runs.partition_by("run", maintain_order=True):
        times = clock(run["period"])
        x += [*times, *reversed(times), None]
        y += [*run["high"].round(4), *run["low"].round(4).reverse(), None]
    return {
        "x": x,
        "y": y,
        "mode": "lines",
        "fill": "toself",
        "fillcolor": colour,
        "opacity": 0.16,
        "line": {"color": colour, "width": 1},  # All that shows of a lone period's interval.
        "hoverinfo": "skip",
    }


def figure(
    traces: list[Figure], every: str, jumps: Sequence[Mapping[str, Any]], y_axis: Figure
) -> Figure:
    length = length_of(every)
    # A period is drawn centred on its start, so shading is moved back by half of one.
    shading = [
        {
            "type": "rect",
            "x0": _wall_time(jump["start"] - length / 2),
            "x1": _wall_time(jump["end"] - length / 2),
            **{"yref": "paper", "y0": 0, "y1": 1, "layer": "below"},
            **{"fillcolor": "#fdf0d2", "line": {"width": 0}},
        }
        for jump in jumps
    ]
    hover = "%a %-d %b %Y" + (", %H:%M" if length < DAY else "")
    x_axis = {"type": "date", "hoverformat": hover, "tickformatstops": _DATE_TICKS}
    return {"data": traces, "layout": layout(x_axis, y_axis) | {"shapes": shading}}


def numbered_figure(traces: list[Figure], x_title: str, y_axis: Figure) -> Figure:
    """A figure over periods that have numbers and not dates."""
    x_axis = {"title": {"text": x_title, "standoff": 4}, "zeroline": False, "tickformat": ",d"}
    return {"data": traces, "layout": layout(x_axis, y_axis)}


def layout(x_axis: Figure, y_axis: Figure) -> Figure:
    axis = {
        "fixedrange": True,
        "automargin": True,
        "gridcolor": _GRID,
        "zerolinecolor": _GRID,
        "ticklabelstandoff": 5,
    }
    return {
        "margin": {"l": 40, "r": 8, "t": 8, "b": 28},
        "font": {"family": "Inter, system-ui, sans-serif", "size": 12, "color": _INK},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": False,
        "hovermode": "x unified",
        "hoverlabel": {"bgcolor": "white", "bordercolor": _GRID, "namelength": -1},
        "barmode": "stack",
        "xaxis": axis | {"showgrid": False, "tickangle": 0} | x_axis,
        "yaxis": axis | {"rangemode": "tozero", "nticks": 6} | y_axis,
    }


def clock(periods: pl.Series) -> list[Any]:
    return [_wall_time(period) if isinstance(period, datetime) else period for period in periods]


def _wall_time(time: datetime) -> str:
    """Plotly knows no time zones, so it is given the local clock."""
    return time.replace(tzinfo=None).isoformat(" ", "seconds")
