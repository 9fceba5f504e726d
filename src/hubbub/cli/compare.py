"""`hubbub compare`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option

from hubbub.cli.options import Inputs, Output
from hubbub.cli.totals import Every

if TYPE_CHECKING:
    import polars as pl

    from hubbub.analyses.compare import Comparison

Topics = Annotated[
    list[str] | None,
    Option(metavar="NAME[,ALIAS...]", help="A rival and its other names. Give two or more."),
]

_TOPICS_SHOWN = 8


def compare(
    inputs: Inputs,
    output: Output,
    topic: Topics = None,
    pair_columns: Annotated[
        tuple[str, str] | None, Option(metavar="A B", help="Compare each row's own two names.")
    ] = None,
    totals: Annotated[
        Path | None, Option(metavar="FILE", help="Write each topic's voice and preference.")
    ] = None,
    every: Every = None,
    aspects: Annotated[
        Path | None, Option(metavar="FILE", help="Write each topic's standing on each aspect.")
    ] = None,
    method: Annotated[
        Literal["model", "social", "targets", "personal"],
        Option(help="The accurate model, or a method of word lists and patterns."),
    ] = "model",
    lexicon: Annotated[
        Path | None,
        Option(metavar="FILE", help="Your own word list for those methods: word, polarity."),
    ] = None,
    crowd_weight: Annotated[
        float | None, Option(metavar="0..1", help="How far the crowd sways each post's verdict.")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="fast|accurate|DIR", help="The model that labels for --kind.")
    ] = None,
) -> None:
    """Find which rival each post prefers, how the crowd divides, and who wins on what."""
    from hubbub import analyse, privacy
    from hubbub.analyses import compare as comparing
    from hubbub.analyses import periods
    from hubbub.analyses.compare.topics import parse
    from hubbub.cli import outputs
    from hubbub.cli.console import say
    from hubbub.errors import HubbubError

    parse(topic or (), pair_columns=pair_columns)
    if every:
        periods.length_of(every)
        if output.path and not totals:
            raise HubbubError("--every divides the totals, so add --totals FILE.")
    paths = [path for path in (output.path, totals, aspects) if path]
    if len({path.resolve() for path in paths}) < len(paths):
        raise HubbubError(
            "-o, --totals and --aspects are different tables. Give each its own file."
        )
    for path in paths:
        outputs.check(replace(output, path=path), inputs, *filter(None, [lexicon]))
    judge = analyse.judge(method, lexicon, crowd_weight)

    posts = _load(inputs, model, every_row=bool(pair_columns))
    found = comparing.compare(posts, topics=topic or (), pair_columns=pair_columns, judge=judge)
    for line in (*found.notes(), *found.advice()):
        say(line)
    if inputs.pseudonymise:  # Only now, since it replaces the handles that name topics.
        found = replace(found, posts=privacy.pseudonymise(posts))
    if totals:
        table = found.totals(every=every, timezone=inputs.timezone)
        outputs.deliver(table, replace(output, path=totals))
    if aspects:
        outputs.deliver(analyse.masked(found.aspects()), replace(output, path=aspects))
    if output.path:
        outputs.deliver(found.per_post(), output)
    if not paths:
        _summarise(found, every, inputs.timezone)


def _load(inputs: Inputs, model: str | None, *, every_row: bool) -> "pl.DataFrame":
    import polars as pl

    from hubbub.cli import inputs as sources
    from hubbub.models import Labeller

    chosen = Labeller(model)
    labeller, plain = chosen if inputs.kind else None, replace(inputs, pseudonymise=False)
    if not every_row:
        return sources.load(plain, labeller)[0]
    job = sources.Job(plain)  # A post may be there once for each of its pairs.
    posts = pl.concat(job.batches(labeller), how="diagonal_relaxed")
    job.tell()
    return posts


def _summarise(found: "Comparison", every: str | None, timezone: str) -> None:
    import polars as pl

    from hubbub.cli.console import say, show
    from hubbub.web.rivals import approval, preference
    from hubbub.web.wording import percent

    def standing(row: dict[str, Any]) -> str:
        return approval(row) + (" *" if row["leads"] else "")

    shown = pl.col("topic").is_in(found.names.head(_TOPICS_SHOWN).to_list())
    table = found.totals(every=every, timezone=timezone).filter(shown)
    rows = table.to_dicts()
    figures = {
        "voice": [percent(row["voice"]) for row in rows],
        "preferred, head to head": list(map(preference, rows)),
        "positive, of its opinions": list(map(standing, rows)),
    }
    table = table.select("^period$", "topic", "posts")
    show(table.hstack(pl.DataFrame(figures)))

    columns: dict[str, list[str]] = {}
    for row in (aspects := found.aspects().filter(shown)).to_dicts():
        columns.setdefault(row["topic"], []).append(standing(row))
    if columns:
        typer.echo()
        names = aspects["aspect"].unique(maintain_order=True).alias("positive, on")
        show(pl.DataFrame(columns).insert_column(0, names))
    say("In brackets are 95% intervals, and * marks a lead beyond noise.")
    say("For every post, topic and example, add -o FILE, --totals FILE or --aspects FILE.")
