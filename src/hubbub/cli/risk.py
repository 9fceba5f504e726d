"""`hubbub risk`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from hubbub.cli.options import Inputs, Model, Output, Reasons

if TYPE_CHECKING:
    from hubbub.outcome import Outcome


@dataclass(frozen=True, kw_only=True)
class Outside:
    """The outside series, and how to read it."""

    outcome: Annotated[
        Path | None,
        Option(metavar="FILE", help="The CFPB's export, dated events, or dates and values."),
    ] = None
    company: Annotated[
        list[str] | None, Option(metavar="NAME", help="Keep this company's rows of the outcome.")
    ] = None
    product: Annotated[
        list[str] | None, Option(metavar="NAME", help="Keep this product's. Repeat for more.")
    ] = None
    outcome_time: Annotated[
        str | None, Option(metavar="COL", help="The outcome's column of dates.")
    ] = None
    outcome_value: Annotated[
        str | None, Option(metavar="COL", help="Its column of values, if it has several.")
    ] = None
    aggregate: Annotated[
        Literal["count", "sum", "mean"] | None,
        Option(help="Count a period's rows, or add up or average their values."),
    ] = None

    def read(self, inputs: Inputs) -> "Outcome | None":
        from hubbub.files.outcomes import OutcomeOptions, read_outcome

        if self.outcome is None:
            return None
        options = OutcomeOptions(
            self.company or (),
            self.product or (),
            self.outcome_time,
            self.outcome_value,
            self.aggregate,
        )
        return read_outcome(
            self.outcome, options, timezone=inputs.timezone, day_first=inputs.day_first
        )


def risk(
    inputs: Inputs,
    output: Output,
    outside: Outside,
    every: Annotated[
        str, Option(metavar="PERIOD", help="The length of a period, such as 1d, 1w or 1mo.")
    ] = "1w",
    lags: Annotated[int, Option(metavar="N", help="The longest lead to try, in periods.")] = 8,
    ahead: Annotated[int, Option(metavar="N", help="The periods to predict.")] = 4,
    table: Annotated[
        Literal["leads", "comparison", "prediction", "backtest", "series"],
        Option(help="Which table to give."),
    ] = "leads",
    reasons: Reasons = None,
    model: Model = None,
) -> None:
    """Test whether negative posts warn of an outcome. -o may also be an .html page."""
    from hubbub.analyses import periods
    from hubbub.analyses import risk as warning
    from hubbub.cli import inputs as sources
    from hubbub.cli import outputs
    from hubbub.cli.console import say, tell
    from hubbub.errors import HubbubError
    from hubbub.models import Labeller
    from hubbub.web.ahead import write_risk
    from hubbub.web.risk import verdict

    periods.length_of(every)
    page = outputs.check_page(output, inputs, *filter(None, [outside.outcome]))
    labeller, outcome = Labeller(model, reasons=reasons), outside.read(inputs)
    if outcome is None:
        raise HubbubError("Say what the posts might warn of, with --outcome FILE.")
    needed = ("created_at", "sentiment", "kind", "reason")
    posts, _ = sources.load(inputs, labeller, columns=needed, check=periods.ends_of)
    found = warning.risk(
        posts, outcome, every=every, timezone=inputs.timezone, lags=lags, ahead=ahead
    )
    for line in found.notes:
        say(line)
    tell(verdict(found))
    if page:
        write_risk(found, page)
        say(f"Wrote {page}.")
    else:
        outputs.deliver(found.table(table), output)
