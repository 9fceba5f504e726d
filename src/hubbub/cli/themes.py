"""`hubbub themes` and `hubbub spikes`."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from hubbub.cli import totals
from hubbub.cli.options import Inputs, Model, Output

if TYPE_CHECKING:
    import polars as pl


def themes(
    inputs: Inputs,
    output: Output,
    sentiment: Annotated[
        Literal["negative", "neutral", "positive"], Option(help="Which opinions to group.")
    ] = "negative",
    every: totals.Every = None,
    model: Model = None,
) -> None:
    """Find what people complain about or praise, unaided."""
    from hubbub.analyses import themes as theming
    from hubbub.analyses.periods import windows_of
    from hubbub.cli.console import say
    from hubbub.web.wording import span

    posts = _load(inputs, output, model, every)
    _deliver(theming.themes(posts, sentiment=sentiment, every=every), output)
    if windows := windows_of(posts, every):
        say(f"Growth compares the last {span(windows.length)} with as long before.")


def spikes(inputs: Inputs, output: Output, every: totals.Every = None, model: Model = None) -> None:
    """Find when negative posts jumped beyond noise, and why."""
    from hubbub.analyses import changes
    from hubbub.cli.console import say

    posts = _load(inputs, output, model, every)
    table = changes.spikes(posts, every=every, timezone=inputs.timezone)
    if table.is_empty():
        say("No period stands out from the noise.")
    if output.path or len(table):
        _deliver(table, output)


def _load(inputs: Inputs, output: Output, model: str | None, every: str | None) -> "pl.DataFrame":
    from hubbub import privacy
    from hubbub.cli import outputs

    outputs.check(output, inputs)
    posts, _ = totals.load(inputs, model=model, every=every)
    return privacy.pseudonymise(posts) if inputs.pseudonymise else posts


def _deliver(table: "pl.DataFrame", output: Output) -> None:
    import polars as pl

    from hubbub import analyse
    from hubbub.cli import outputs

    table = analyse.masked(table)
    if output.path is None:
        table = table.drop(column.name for column in table if not column.count())
    elif output.path.suffix.lower() not in (".parquet", ".jsonl"):
        table = table.with_columns(pl.col(pl.List(pl.String)).list.join("\n"))
    outputs.deliver(table, output)
