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
    from hubbub import analyse, privacy
    from hubbub.analyses.compare import compare, topics
    from hubbub.analyses.risk import risk
    from hubbub.cli import outputs
    from hubbub.cli.console import say
    from hubbub.web.report import check_name, write_report
    from hubbub.web.study import Study

    check_name(output)
    outputs.check(output, inputs, *filter(None, [outside.outcome]))
    outcome = outside.read(inputs)
    rivals = topics.parse(topic) if topic else ()
    posts, account = totals.load(
        inputs, model=model, reasons=reasons, by=by or (), every=every, checked=checked
    )
    posts, column = analyse.with_checked(posts, checked)
    comparison = compare(posts, topics=rivals) if rivals else None
    posts = privacy.pseudonymise(posts) if inputs.pseudonymise else posts
    zone = inputs.timezone
    warning = risk(posts, outcome, every=every or "1w", timezone=zone) if outcome else None
    study = Study(
        posts, by=by or (), every=every, timezone=inputs.timezone, checked=column, model=model
    )
    write_report(study, output, title=title, account=account, comparison=comparison, risk=warning)
    say(f"Wrote {output}.")
