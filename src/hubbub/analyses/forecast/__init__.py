"""From a post's first comments, where the mood of its thread will go."""

import numpy as np
import polars as pl

from hubbub.analyses.forecast import backtesting, shipped
from hubbub.analyses.forecast.backtesting import LEAST_COMMENTS
from hubbub.analyses.forecast.comments import Layout, finished, threads_of
from hubbub.analyses.forecast.outlook import Method, Outlook
from hubbub.analyses.forecast.threads import Threads

__all__ = [
    "LEAST_COMMENTS",
    "YOUNGEST",
    "Layout",
    "Method",
    "Outlook",
    "backtest",
    "forecast",
    "outlook_of",
]

_USUAL_LAYOUT, _USUAL_METHOD = Layout(), Method()
_ENOUGH_FINISHED = 10
YOUNGEST = 0.5  # A few comments in a thread's first seconds are no rate to go by.


def forecast(
    posts: pl.DataFrame,
    *,
    history: pl.DataFrame | None = None,
    observed: int | None = None,
    layout: Layout = _USUAL_LAYOUT,
    how: Method = _USUAL_METHOD,
) -> Outlook:
    """Forecast each thread from its first `observed` periods, or from all that have passed.

    Without `history`, the past threads are the input's own finished ones, if there are enough.
    """
    layout.check(observed)
    whole, notes = threads_of(posts, layout)
    earlier = None if history is None else threads_of(history, layout)[0]
    return outlook_of(whole, notes, earlier=earlier, observed=observed, layout=layout, how=how)


def outlook_of(
    whole: Threads,
    notes: list[str],
    *,
    earlier: Threads | None = None,
    observed: int | None,
    layout: Layout,
    how: Method,
) -> Outlook:
    """`forecast`, for threads that have been added up already."""
    if observed is None:
        threads = whole.at(np.where(whole.age < 1, whole.age.clip(YOUNGEST), np.floor(whole.age)))
    else:
        threads = whole.at(observed)
        if young := (whole.age < observed - 1).sum():
            notes.append(
                f"Threads not yet {observed} periods old at the latest post are taken to have "
                f"had no comments since: {young:,}."
            )
    if earlier is None:
        over = (threads.age == layout.periods) & (threads.sizes > 0)
        past, crowd = threads[over & (over.sum() >= _ENOUGH_FINISHED)], threads
    else:
        if not (past := finished(earlier)):
            past = earlier[earlier.sizes > 0].at(np.inf)
            notes.append("The history stops short of the last period, but is taken as finished.")
        crowd = threads + past.at(float(np.ceil(np.median(threads.age))))
    if how.method != "last":
        source = f"{len(past):,} finished threads" if past else "public Reddit and Facebook threads"
        notes.append(f"How threads usually go on was learned from {source}.")
    priors = shipped.priors().adapted_to(crowd)
    return Outlook(threads, past, priors, how, layout.length, tuple(notes))


def backtest(
    posts: pl.DataFrame,
    *,
    observed: int | None = None,
    min_comments: int = LEAST_COMMENTS,
    layout: Layout = _USUAL_LAYOUT,
    how: Method = _USUAL_METHOD,
) -> tuple[pl.DataFrame, list[str]]:
    """How well each method forecasts the finished threads, by default from their first quarter."""
    layout.check(observed)
    observed = observed or max(layout.periods // 4, 1)
    threads, notes = threads_of(posts, layout)
    table = backtesting.scores(finished(threads), observed, min_comments, how)
    notes.append(
        f"Of {len(threads):,} threads, {table['threads'][0]:,} are finished and had "
        f"{min_comments} or more comments in their first {observed} periods. Each was forecast "
        f"from those periods, in {backtesting.FOLDS}-fold cross-validation."
    )
    return table, notes
