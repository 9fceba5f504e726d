"""Charts of threads' curves, which run over periods since the thread began."""

import polars as pl

from hubbub.analyses.forecast.patterns import Patterns
from hubbub.analyses.forecast.threads import CURVES
from hubbub.analyses.noise import Floats
from hubbub.web.charts import COLOURS, PALETTE, Figure, band, numbered_figure
from hubbub.web.wording import percent

_FAINT_CURVES = 20  # For each cluster.
_SHARES = {"tickformat": ".0%", "hoverformat": ".0%"}


def thread_chart(table: pl.DataFrame) -> Figure:
    """One thread's rows of `Outlook.table`: solid as observed, then dotted within their bands."""
    traces = []
    for sentiment in CURVES:
        rows, colour = table.filter(sentiment=sentiment), COLOURS[sentiment]
        seen = rows.filter("observed")
        # From the last observed period, so that the two lines join.
        ahead = rows[max(len(seen) - 1, 0) :]
        notes = [
            ""
            if row["observed"] or row["low"] is None
            else f"({percent(row['low'])} to {percent(row['high'])})"
            for row in rows.to_dicts()
        ]
        traces += [
            band(ahead, colour),
            _line(ahead, colour, dash="dot") | {"hoverinfo": "skip"},
            _line(seen, colour)
            | {"hoverinfo": "skip", "mode": "lines+markers", "marker": {"size": 4}},
            _line(rows, colour, width=0)
            | {"name": sentiment, "text": notes, "hovertemplate": "%{y} %{text}"},
        ]
    return numbered_figure(traces, "period", _SHARES)


def pattern_chart(patterns: Patterns) -> Figure:
    """Each cluster's centre, over some of its curves."""
    faint, bold = [], []
    for cluster, centre in enumerate(patterns.centres):
        colour, members = pattern_colour(cluster), patterns.past[patterns.clusters == cluster]
        faint += [
            _line(_rows(curve), colour, width=1) | {"opacity": 0.2, "hoverinfo": "skip"}
            for curve in members[:: len(members) // _FAINT_CURVES + 1]
        ]
        bold.append(_line(_rows(centre), colour, width=3) | {"name": f"Pattern {cluster + 1}"})
    return numbered_figure(faint + bold, "period", _SHARES)


def pattern_colour(cluster: int) -> str:
    """Never the colour of a sentiment."""
    colours = [colour for colour in PALETTE if colour not in COLOURS.values()]
    return colours[cluster % len(colours)]


def _rows(curve: Floats) -> pl.DataFrame:
    return pl.DataFrame({"value": curve}).with_row_index("period", offset=1)


def _line(rows: pl.DataFrame, colour: str, *, width: int = 2, dash: str = "solid") -> Figure:
    return {
        "x": rows["period"].to_list(),
        "y": rows["value"].round(4).to_list(),
        "mode": "lines",
        "line": {"color": colour, "width": width, "dash": dash},
    }
