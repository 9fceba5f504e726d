"""A live thread's chart: the report's, over the time since it began, with its crossings marked."""

from typing import Any

import polars as pl

from hubbub.analyses.forecast.threads import CURVES
from hubbub.live.queries.threads import LiveThreads
from hubbub.phrases import UNITS
from hubbub.web.charts import Figure
from hubbub.web.thread_charts import thread_chart

_MARKER = {"symbol": "circle-open", "size": 13, "color": "#1b2130", "line": {"width": 2}}


def curve_chart(threads: LiveThreads, thread: dict[str, Any]) -> Figure:
    """`thread` is a row of the summary."""
    points = threads.curves.filter(thread_id=thread["thread_id"])
    table = points.unpivot(list(CURVES), index="time", variable_name="sentiment").with_columns(
        low="value", high="value", observed=True
    )
    if threads.outlook and thread["expected"] is not None:
        ahead = threads.outlook.table(only=thread["thread_id"]).filter(~pl.col("observed"))
        end = thread["origin"] + pl.col("period") * int(threads.layout.length.total_seconds())
        table = pl.concat(
            [table, ahead.with_columns(time=end).select(table.columns)], how="vertical_relaxed"
        )
    life = table["time"].max() - thread["begun"]
    unit, seconds = next(unit for unit in UNITS if life >= 3 * unit[1] or unit[0] == "minute")
    age = ((pl.col("time") - thread["begun"]).clip(0) / seconds).round(3).alias("period")
    figure = thread_chart(table.with_columns(age))
    crossings = points.filter("crossed").select(age, y=pl.mean_horizontal(CURVES).round(4))
    figure["data"].append(
        {"name": "crossing", "x": crossings["period"].to_list(), "y": crossings["y"].to_list()}
        | {"mode": "markers", "marker": _MARKER, "hovertemplate": "the curves cross<extra></extra>"}
    )
    axis = figure["layout"]["xaxis"]
    axis |= {"tickformat": "~g", "hoverformat": ".1f", "rangemode": "tozero"}
    axis["title"]["text"] = f"{unit}s since it began"
    return figure
