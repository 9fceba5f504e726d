"""`hubbub report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from hubbub.cli import totals
from hubbub.cli.compare import Topics
from hubbub.cli.options import Inputs, Model, Reasons
from hubbub.cli.risk import Outside

Page = Annotated[Path, Option("--output", "-o", metavar="FILE", help="The page to write.")]


def report(
    inputs: Inputs,
    outside: Outside,
    output: Page = Path("report.html"),
    by: totals.By = None,
    every: totals.Every = None,
    reasons: Reasons = None,
    checked: totals.Checked = None,
    topic: Topics = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The page's heading.")] = None,
    model: Model = None,
) -> None:
    """Write one page of findings, with charts and typical posts."""
    from hubbub import analyse
    from hubbub.analyses.compare import topics
    from hubbub.cli import outputs
    from hubbub.cli.console import say
    from hubbub.web.report import check_name, write_report

    check_name(output)
    outputs.check(output, inputs, *filter(None, [outside.outcome]))
    outcome = outside.read(inputs)
    rivals = topics.parse(topic) if topic else ()
    posts, account = totals.load(
        inputs, model=model, reasons=reasons, by=by or (), every=every, checked=checked
    )
    posts, column = analyse.with_checked(posts, checked)
    write_report(
        posts,
        output,
        by=by or (),
        every=every,
        timezone=inputs.timezone,
        checked=column,
        model=model,
        topics=rivals,
        outcome=outcome,
        title=title,
        pseudonymise=inputs.pseudonymise,
        account=account,
    )
    say(f"Wrote {output}.")
