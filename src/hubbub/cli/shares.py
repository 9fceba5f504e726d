"""`hubbub shares`."""

from typing import Annotated, Literal

from typer import Option

from hubbub.cli import totals
from hubbub.cli.options import Inputs, Model, Output

Method = Annotated[
    Literal["count", "average", "adjusted", "em", "tuned"] | None,
    Option(help="How to estimate without checked labels. The default measured best."),
]


def shares(
    inputs: Inputs,
    output: Output,
    by: totals.By = None,
    every: totals.Every = None,
    checked: totals.Checked = None,
    method: Method = None,
    model: Model = None,
) -> None:
    """Estimate the true share of each sentiment, with 95% intervals."""
    from hubbub import analyse, privacy
    from hubbub.analyses import shares as sharing
    from hubbub.analyses.quantifiers import method_for
    from hubbub.cli import outputs
    from hubbub.cli.console import say

    outputs.check(output, inputs, *filter(None, [checked]))
    posts, _ = totals.load(inputs, model=model, by=by or (), every=every, checked=checked)
    posts, column = analyse.with_checked(posts, checked)
    posts = privacy.pseudonymise(posts) if inputs.pseudonymise else posts
    table = sharing.shares(
        posts,
        by=by or (),
        every=every,
        timezone=inputs.timezone,
        checked=column,
        method=method or method_for(model),
    )
    outputs.deliver(table, output)
    for line in sharing.basis(posts, checked=column):
        say(line)
