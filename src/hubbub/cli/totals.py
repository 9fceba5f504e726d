"""What the commands that give totals share: their options, and how they come by labelled posts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hubbub.cli.options import Inputs
from hubbub.errors import HubbubError

if TYPE_CHECKING:
    import polars as pl

    from hubbub.files import Account

_WORTH_A_WORD = 3_000

By = Annotated[
    list[str] | None, Option(metavar="COL", help="Compare this column's groups. Repeat for more.")
]
Every = Annotated[
    str | None, Option(metavar="PERIOD", help="The length of a period, such as 1h, 1d, 1w or 1mo.")
]
Checked = Annotated[
    str | None,
    Option(
        metavar="COL|FILE",
        help="Your own labels for a random sample: a column, or a sheet from `hubbub sample`.",
    ),
]


def load(
    inputs: Inputs,
    *,
    model: str | None,
    reasons: str | None = None,
    by: Sequence[str] = (),
    every: str | None = None,
    checked: str | None = None,
    rough: bool = False,
) -> tuple["pl.DataFrame", "Account"]:
    """The labelled posts, not yet pseudonymised, and the account of them.

    Which model labels depends on how many posts there are, so they are all read first.
    """
    from hubbub.analyses import columns, periods, two_models
    from hubbub.cli import inputs as sources
    from hubbub.cli.console import say
    from hubbub.models import Labeller
    from hubbub.narrowing import Narrowing

    if every:
        periods.length_of(every)
    labeller = Labeller(model, reasons=reasons)
    named = [*(inputs.keep or ()), *by, *filter(None, [checked])]
    plain = replace(inputs, keep=named, pseudonymise=False, kind=inputs.kind if model else None)
    # Columns that the user names are found in any case, or listed, so then all are kept.
    kept = None if named else columns.FOR_TOTALS

    def check(posts: "pl.DataFrame") -> None:
        with_labels = labeller.complete(posts.clear())
        for name in by:
            columns.own_column(with_labels, name, "--by")
        if every:
            periods.ends_of(posts)

    posts, account = sources.load(
        plain, labeller if model else None, columns=kept, check=check if by or every else None
    )
    if model is None:
        if len(posts) > _WORTH_A_WORD and not (rough or labeller.reuses(posts)):
            say(f"Labelling {len(posts):,} posts…")
        posts = two_models.complete(posts, reasons=reasons, rough=rough)
    if model is None and inputs.kind:
        posts = Narrowing(kind=inputs.kind).after_labels(posts, account)
        if posts.is_empty():
            raise HubbubError(f"No post is of the kind {inputs.kind}. Leave out --kind.")
        say(f"Kept the {len(posts):,} posts of the kind {inputs.kind}.")
    if skipped := posts["sentiment"].null_count():
        say(f"Skipped {skipped:,} of {len(posts):,}: empty, deleted or in another language.")
    return posts, account
