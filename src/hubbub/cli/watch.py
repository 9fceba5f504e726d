"""`hubbub watch`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hubbub.cli.options import (
    AuthorColumn,
    DayFirst,
    Encoding,
    IdColumn,
    Model,
    Reasons,
    TextColumn,
    TimeColumn,
    value_option,
)
from hubbub.errors import HubbubError

_SOURCES = (
    "bluesky:WORDS, mastodon:#TAG, facebook:POST_ID, facebook-page:PAGE_ID, x:QUERY, "
    "youtube:VIDEO_ID, replay:FILE, a growing file or folder, - for standard input, or api."
)
_RULES = "jump, crossing, forecast, share>40% or volume>100/15m. Repeat for more."


StorePath = Annotated[str | None, value_option("FILE", "The store. It is made if it is not there.")]
Config = Annotated[Path | None, value_option("FILE", "A TOML file of sources, topics and alerts.")]


@dataclass(frozen=True, kw_only=True)
class Watching:
    """The options that take the place of a TOML file's keys, where they are not None."""

    sources: Annotated[list[str] | None, Argument(metavar="SOURCE", help=_SOURCES)] = None
    store: StorePath = None
    once: Annotated[bool | None, Option("--once", help="Collect what is there, and exit.")] = None
    interval: Annotated[float | None, value_option("SECONDS", "The pause between polls.")] = None
    speed: Annotated[
        str | None, value_option("TIMES|max", "A replay's speed. The default is 1.")
    ] = None
    x_cap: Annotated[
        int | None, value_option("POSTS", "The most that the store may read from X.")
    ] = None

    model: Model = None
    reasons: Reasons = None
    topics: Annotated[
        list[str] | None, value_option("NAME[,ALIAS…]", "A brand or rival.", "--topic")
    ] = None
    relabel: Annotated[bool | None, Option("--relabel", help="Label stored posts again.")] = None
    alerts: Annotated[list[str] | None, value_option("RULE", _RULES, "--alert")] = None
    notify: Annotated[
        list[str] | None, value_option("URL", "Where alerts go. Safer: HUBBUB_NOTIFY.")
    ] = None

    text: TextColumn = None
    time: TimeColumn = None
    id: IdColumn = None
    author: AuthorColumn = None
    timezone: Annotated[
        str | None, value_option("ZONE", "For times with no zone, and for days.")
    ] = None
    day_first: DayFirst = None
    encoding: Encoding = None


def watch(options: Watching, config: Config = None) -> None:
    """Follow feeds, label and keep every post, and send alerts."""
    from hubbub.cli.console import say
    from hubbub.live.plan import Plan
    from hubbub.live.watcher import Watcher

    plan = Plan.load(config, **asdict(options))
    watcher = Watcher(plan, say)
    if not plan.once:
        say(f"Watching. Ctrl-C stops. For the dashboard: hubbub serve --store {plan.store}")
    try:
        watcher.run()
    except KeyboardInterrupt:
        say("Stopped. The same command goes on from here.")
    told = (f"{watcher.changes[what]:,} {what}" for what in ("added", "edited", "deleted"))
    say(f"Posts in {plan.store}: {', '.join(told)}.")
    if watcher.failed:
        raise HubbubError(f"{', '.join(watcher.failed)} failed, for the reason given above.")
