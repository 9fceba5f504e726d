"""What a page says about whether posts warn of an outcome."""

import html
from collections.abc import Iterator

import polars as pl

from hubbub.analyses.risk import Risk
from hubbub.phrases import plural
from hubbub.web.charts import COLOURS, PALETTE, Figure, band, clock, figure, numbered_figure
from hubbub.web.findings import Finding
from hubbub.web.study import Row
from hubbub.web.wording import date, name, period_name

SECTION = "risk"
OUTCOME_COLOUR = PALETTE[0]
_SIGNALS = {"negative": "negative posts", "negative_opinion": "negative opinions"}
_SIGNAL_COLOURS = (COLOURS["negative"], PALETTE[1], PALETTE[4])
_ENOUGH_PERIODS = 50  # With fewer, a correlation of 0.5 is as likely to be missed as found.


def verdict(risk: Risk) -> list[Finding]:
    return [finding for tell in (_link, _levels, _next) for finding in tell(risk)]


def signal_name(signal: str) -> str:
    return _SIGNALS.get(signal) or f"complaints about “{name(signal).replace('_', ' ')}”"


def amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def with_interval(row: Row, column: str = "r") -> str:
    if row[column] is None:
        return "–"
    return f"{row[column]:z.2f} ({row['low']:z.2f} to {row['high']:z.2f})"


def strongest(risk: Risk) -> pl.DataFrame:
    """Each signal's best lag, significant ones first."""
    order = ("significant", pl.col("r").abs() * pl.col("periods").sqrt())
    ranked = risk.leads.drop_nulls("r").sort(order, descending=True, maintain_order=True)
    return ranked.unique("signal", keep="first", maintain_order=True)


def signal_colours(risk: Risk) -> dict[str, str]:
    """The signals worth drawing: the paper's two, and the most telling reason."""
    signals = [signal for signal in _SIGNALS if signal in risk.series.signals]
    signals += [signal for signal in strongest(risk)["signal"] if signal not in _SIGNALS]
    return dict(zip(signals, _SIGNAL_COLOURS, strict=False))


def charts(risk: Risk) -> dict[str, Figure]:
    """The posts and the outcome over the same stretch of time, and their correlation by lag."""
    every, colours = risk.series.every, signal_colours(risk)
    rows = risk.series.table().filter(pl.col("period") >= risk.series.overlap[0])
    coming = risk.prediction
    outcome = [
        band(coming, OUTCOME_COLOUR),
        _line(rows, "outcome", name(risk.name), OUTCOME_COLOUR),
        _line(coming, "value", "predicted", OUTCOME_COLOUR, dash="dot"),
    ]
    posts = [_line(rows, signal, signal_name(signal), colour) for signal, colour in colours.items()]
    over_time = {
        "outcome": figure(outcome, every, (), {"tickformat": ",~g", "hoverformat": ",.4~g"}),
        "posts": figure(posts, every, (), {"tickformat": ",~f"}),
    }
    times = clock(pl.concat([rows["period"], coming["period"]]))
    for chart in over_time.values():
        chart["layout"]["xaxis"]["range"] = [min(times), max(times)]
    lags = [_lags(risk.leads.filter(signal=signal), colour) for signal, colour in colours.items()]
    by_lag = numbered_figure(lags, f"lead, in {_unit(risk)}s", {"zerolinecolor": "#9aa1ad"})
    by_lag["layout"] |= {"scattermode": "group", "scattergap": 0.5}
    return over_time | {"lags": by_lag}


def _link(risk: Risk) -> Iterator[Finding]:
    ranked, outcome, unit = strongest(risk), name(risk.name), _unit(risk)
    if ranked.is_empty():
        detail = f"Either the negative posts or the {outcome} never change."
        yield Finding("There is nothing to correlate.", detail, SECTION)
        return
    best = ranked.row(0, named=True)
    signal, size = signal_name(best["signal"]), with_interval(best)
    when = f"{plural(best['lag'], unit)} later" if best["lag"] else f"in the same {unit}"
    if not best["significant"]:
        detail = (
            f"The strongest of {len(risk.leads.drop_nulls('r'))} correlations between changes is "
            f"{size}, for {signal} and {outcome} {when}. Trends, the calendar and trying so many "
            "can give as much."
        )
        if (periods := len(risk.series.overlap)) < _ENOUGH_PERIODS:
            detail += f" But {plural(periods, unit)} could hide even a strong link."
        yield Finding(f"No link was found between negative posts and {outcome}.", detail, SECTION)
        return
    way = "rise" if best["r"] > 0 else "fall"
    yield Finding(
        f"A rise in {signal} tends to mean a {way} in {outcome} {when}.",
        f"Their changes correlate at {size}: more than trends, or trying {len(risk.leads)} signals "
        "and lags, would explain. That does not show that one causes the other.",
        SECTION,
        "negative" if best["r"] > 0 else "neutral",
    )


def _levels(risk: Risk) -> Iterator[Finding]:
    if len(rows := risk.comparison.drop_nulls().to_dicts()) < 3:
        return
    posts, opinions, gain = rows
    periods = plural(gain["periods"], _unit(risk))
    if gain["low"] <= 0 <= gain["high"]:
        headline = f"These {periods} cannot tell negative opinions apart from all negative posts."
    else:
        more = "more" if gain["low"] > 0 else "less"
        headline = (
            f"Negative opinions correlate {more} with {name(risk.name)} than all negative posts."
        )
    sizes = [with_interval(row, "r_level") for row in (posts, opinions, gain)]
    detail = "Levels correlate at {} for all, and at {} for opinions: a difference of {}."
    yield Finding(headline, detail.format(*sizes) + " Shared trends count here.", SECTION)


def _next(risk: Risk) -> Iterator[Finding]:
    unit, tested = _unit(risk), risk.backtest
    if tested is None:
        headline = "There is too little overlap to test whether the posts improve a prediction."
        yield Finding(headline, "Collect posts for longer.", SECTION)
    else:
        adds = "add to" if tested.posts_help else "add nothing clear to"
        yield Finding(
            f"The posts {adds} a prediction from the history of {name(risk.name)} alone.",
            f"Predicting {plural(tested.periods, unit)} in turn, the mean error was "
            f"{amount(tested.posts_error)} with them and {amount(tested.own_error)} without.",
            SECTION,
        )
    for row in risk.prediction.head(1).to_dicts():
        basis = f"its history and {signal_name(row['signal'])}" if row["signal"] else "its history"
        yield Finding(
            f"For the {unit} from {date(row['period'])}, expect about {amount(row['value'])}.",
            f"The 95% interval is {amount(row['low'])} to {amount(row['high'])}, going by {basis}.",
            SECTION,
        )


def _unit(risk: Risk) -> str:
    unit = period_name(risk.series.every)
    return "period" if " " in unit else unit


def _line(rows: pl.DataFrame, column: str, label: str, colour: str, dash: str = "solid") -> Figure:
    return {
        "name": html.escape(label, quote=False),
        "x": clock(rows["period"]),
        "y": rows[column].to_list(),
        "mode": "lines+markers",
        "marker": {"size": 3},
        "line": {"color": colour, "width": 1.5, "dash": dash},
    }


def _lags(rows: pl.DataFrame, colour: str) -> Figure:
    reaches = {"array": rows["high"] - rows["r"], "arrayminus": rows["r"] - rows["low"]}
    return {
        "name": html.escape(signal_name(rows["signal"][0]), quote=False),
        "x": rows["lag"].to_list(),
        "y": rows["r"].to_list(),
        "text": [with_interval(row) for row in rows.to_dicts()],
        "hovertemplate": "%{text}",
        "mode": "markers",
        "marker": {
            "size": 8,
            "color": [colour if found else "white" for found in rows["significant"]],
            "line": {"color": colour, "width": 1.5},
        },
        "error_y": {side: reach.to_list() for side, reach in reaches.items()}
        | {"color": colour, "thickness": 1, "width": 0},
    }
