"""`hubbub forecast`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from hubbub.cli.options import Inputs, Model, Output

if TYPE_CHECKING:
    import polars as pl

_SHOWN = 15


def forecast(
    inputs: Inputs,
    output: Output,
    history: Annotated[
        list[str] | None, Option(metavar="INPUT", help="Finished threads to learn from.")
    ] = None,
    observed: Annotated[
        int | None, Option(metavar="N", help="Use only each thread's first N periods.")
    ] = None,
    method: Annotated[
        Literal["pooled", "nearest", "last"],
        Option(help="Hubbub's own; as the nearest past curve went; or the last value."),
    ] = "pooled",
    backtest: Annotated[
        bool, Option("--backtest", help="Score all three methods on the finished threads.")
    ] = False,
    min_comments: Annotated[
        int, Option(metavar="N", help="Backtest the threads with this many observed comments.")
    ] = 15,
    table: Annotated[
        Literal["curves", "threads"], Option(help="What -o writes: every period, or every thread.")
    ] = "curves",
    every: Annotated[
        str, Option(metavar="PERIOD", help="The length of a period, such as 1500s, 25m or 1h.")
    ] = "25m",
    periods: Annotated[int, Option(metavar="N", help="The periods in a thread's curve.")] = 20,
    clusters: Annotated[int, Option(metavar="N", help="The patterns to find in past curves.")] = 3,
    clustering: Annotated[
        Literal["kmeans", "minibatch"], Option(help="How to find them.")
    ] = "kmeans",
    thread: Annotated[
        str | None, Option(metavar="COL", help="The column that says which thread.")
    ] = None,
    one_thread: Annotated[
        bool, Option("--one-thread", help="All are comments on the same post.")
    ] = False,
    start: Annotated[
        str | None, Option(metavar="COL", help="The column that says when the thread began.")
    ] = None,
    seconds: Annotated[
        str | None, Option(metavar="COL", help="A column of seconds since the post, for a time.")
    ] = None,
    model: Model = None,
) -> None:
    """Forecast where each thread's mood will go. -o may also be an .html page."""
    from hubbub import look_ahead
    from hubbub.analyses import forecast as forecasting
    from hubbub.cli import inputs as sources
    from hubbub.cli import outputs
    from hubbub.cli.console import say, show, tell
    from hubbub.models import Labeller
    from hubbub.web.ahead import write_forecast
    from hubbub.web.threads import ThreadsView

    layout = forecasting.Layout(every=every, periods=periods, thread=thread, seconds=seconds)
    layout.check(observed)
    how = forecasting.Method(method=method, clusters=clusters, clustering=clustering)
    look_ahead.check_forecast(table, backtest=backtest, history=bool(history))
    page = outputs.check_page(output, inputs, *history or ())

    def comments(given: Inputs) -> "pl.DataFrame":
        posts, _ = sources.load(given, Labeller(model), check=None if one_thread else layout.ids_in)
        zone = {"timezone": inputs.timezone, "day_first": inputs.day_first}
        return look_ahead.in_threads(posts, one_thread=one_thread, start=start, **zone)

    posts = comments(inputs)
    # Past threads are older than --since by their nature.
    past = comments(replace(inputs, paths=history, since=None, until=None)) if history else None
    outlook = forecasting.forecast(posts, history=past, observed=observed, layout=layout, how=how)
    scores, notes = None, list(outlook.notes)
    if backtest:
        scores, notes = forecasting.backtest(
            posts, observed=observed, min_comments=min_comments, layout=layout, how=how
        )
    view = ThreadsView(outlook, posts, scores)
    for line in notes:
        say(line)
    if page:
        write_forecast(view, page)
        say(f"Wrote {page}.")
    elif scores is not None:
        outputs.deliver(scores if output.path else _readable_scores(scores), output)
    elif output.path:
        outputs.deliver(outlook.summary() if table == "threads" else outlook.table(), output)
    else:
        tell(view.findings())
        show(_readable_threads(outlook.summary().head(_SHOWN)))
        say("For every thread and period add -o FILE, and for charts -o FILE.html.")


def _readable_scores(scores: "pl.DataFrame") -> "pl.DataFrame":
    """Errors are small, so they get a fourth place."""
    import polars as pl

    return scores.with_columns(error=pl.Series([f"{error:.4f}" for error in scores["error"]]))


def _readable_threads(summary: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    return summary.with_columns(pl.col("expected").round().cast(pl.Int64))
