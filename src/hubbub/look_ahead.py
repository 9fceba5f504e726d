"""Forecasting threads and testing for early warning, for Python programs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from hubbub import files, frames, spellings
from hubbub.analyses import forecast as forecasting
from hubbub.analyses import risk as warning
from hubbub.analyses.forecast import Layout, Method
from hubbub.analyses.periods import ends_of
from hubbub.errors import HubbubError
from hubbub.files.outcomes import OutcomeOptions, read_outcome
from hubbub.models import Labeller
from hubbub.outcome import Outcome

Name = str | Path | None
ONE_THREAD = "all"


def forecast(
    x: Any,
    *,
    history: Any = None,
    observed: int | None = None,
    method: str = Method.method,
    backtest: bool = False,
    min_comments: int = forecasting.LEAST_COMMENTS,
    table: str = "curves",
    page: Name = None,
    every: str | int = Layout.every,
    periods: int = Layout.periods,
    clusters: int = Method.clusters,
    clustering: str = Method.clustering,
    thread: str | None = None,
    one_thread: bool = False,
    start: str | None = None,
    seconds: str | None = None,
    model: Name = None,
    **read_options: Any,
) -> Any:
    """Forecast each thread's running mean of `p_positive` and of `p_negative`, with 90% bands.

    `table="threads"` gives a row for each thread instead, and `backtest` each method's errors.
    `page` is the path of a web page to write as well.
    """
    layout = Layout(every=every, periods=periods, thread=thread, seconds=seconds)
    how = Method(method=method, clusters=clusters, clustering=clustering)
    check_forecast(table, backtest=backtest, history=history is not None)
    labeller = Labeller(model)

    def comments(source: Any) -> pl.DataFrame:
        posts = frames.to_many_posts(source, **read_options)
        posts = in_threads(posts, one_thread=one_thread, start=start, **read_options)
        layout.ids_in(posts)  # A refusal must not wait for the labels.
        return labeller.complete(posts)

    posts, past = comments(x), None if history is None else comments(history)
    outlook = forecasting.forecast(posts, history=past, observed=observed, layout=layout, how=how)
    scores = None
    if backtest:
        scores, _ = forecasting.backtest(
            posts, observed=observed, min_comments=min_comments, layout=layout, how=how
        )
    if page is not None:
        from hubbub.web.ahead import write_forecast
        from hubbub.web.threads import ThreadsView

        write_forecast(ThreadsView(outlook, posts, scores), Path(page))
    if scores is not None:
        return frames.like(scores, x)
    return frames.like(outlook.summary() if table == "threads" else outlook.table(), x)


def risk(
    x: Any,
    outcome: Any,
    *,
    every: str = "1w",
    lags: int = warning.Risk.lags,
    ahead: int = warning.Risk.ahead,
    table: str = "leads",
    page: Name = None,
    company: str | Sequence[str] = (),
    product: str | Sequence[str] = (),
    outcome_time: str | None = None,
    outcome_value: str | None = None,
    aggregate: str | None = None,
    reasons: Name = None,
    model: Name = None,
    timezone: str = "UTC",
    **read_options: Any,
) -> Any:
    """Test whether negative posts move with or ahead of an outcome: a file's path, or a frame.

    `table` may also be "comparison", "prediction", "backtest" or "series". `page` is the path of a
    web page to write as well.
    """
    options = OutcomeOptions(company, product, outcome_time, outcome_value, aggregate)
    events = outcome_from(outcome, options, timezone=timezone, **read_options)
    posts = frames.to_many_posts(x, timezone=timezone, **read_options)
    ends_of(posts)  # A refusal must not wait for the labels.
    posts = Labeller(model, reasons=reasons).complete(posts)
    found = warning.risk(posts, events, every=every, timezone=timezone, lags=lags, ahead=ahead)
    if page is not None:
        from hubbub.web.ahead import write_risk

        write_risk(found, Path(page))
    return frames.like(found.table(table), x)


def outcome_from(source: Any, options: OutcomeOptions, **read_options: Any) -> Outcome:
    """The outcome in a file or a frame. Of the posts' options, those about times hold for it."""
    if not frames.is_path(source) and (source := frames.table_of(source)) is None:
        raise HubbubError("Give the outcome as a file's path, or as a frame with dates.")
    return read_outcome(source, options, **_about_times(read_options))


def in_threads(
    posts: pl.DataFrame, *, one_thread: bool, start: str | None, **read_options: Any
) -> pl.DataFrame:
    """The posts with the thread and the start time that the user says they have."""
    if one_thread:
        posts = posts.with_columns(thread_id=pl.lit(ONE_THREAD))
    if start is not None:
        starts = posts.select("text", start=spellings.column(posts, start, "--start"))
        read = files.as_posts(starts, time="start", **_about_times(read_options))
        posts = posts.with_columns(thread_created_at=read["created_at"])
    return posts


def check_forecast(table: str, *, backtest: bool, history: bool) -> None:
    if table not in ("curves", "threads"):
        raise HubbubError(f"{table!r} is no table. Use curves or threads.")
    if backtest and history:
        raise HubbubError("A backtest learns from the input's own threads. Leave out --history.")


def _about_times(read_options: dict[str, Any]) -> dict[str, Any]:
    return {name: read_options[name] for name in ("timezone", "day_first") if name in read_options}
