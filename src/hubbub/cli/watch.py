"""`hubbub watch`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from hubbub.cli.options import Model, Reasons
from hubbub.errors import HubbubError

_SOURCES = (
    "bluesky:WORDS, mastodon:#TAG, facebook:POST_ID, facebook-page:PAGE_ID, x:QUERY, "
    "youtube:VIDEO_ID, replay:FILE, a growing file or folder, - for standard input, or api."
)


def _value(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help, show_default=False)


StorePath = Annotated[str | None, _value("FILE", "The store. It is made if it is not there.")]
Config = Annotated[
    Path | None, _value("FILE", "A TOML file of sources, topics, alerts and options.")
]


def watch(
    sources: Annotated[list[str] | None, Argument(metavar="SOURCE", help=_SOURCES)] = None,
    store: StorePath = None,
    config: Config = None,
    once: Annotated[bool, Option("--once", help="Collect what is there, and exit.")] = False,
    interval: Annotated[float | None, _value("SECONDS", "The pause between polls.")] = None,
    speed: Annotated[
        str | None, _value("TIMES|max", "How fast to replay. The default is 1.")
    ] = None,
    x_cap: Annotated[
        int | None, _value("POSTS", "The most that this store may read from X.")
    ] = None,
    model: Model = None,
    reasons: Reasons = None,
    topic: Annotated[
        list[str] | None, _value("NAME[,ALIAS…]", "A brand or rival. Repeat for more.")
    ] = None,
    relabel: Annotated[bool, Option("--relabel", help="Label the stored posts again.")] = False,
    alert: Annotated[
        list[str] | None,
        _value("RULE", "jump, crossing, forecast, share>40% or volume>100/15m. Repeat for more."),
    ] = None,
    notify: Annotated[
        list[str] | None, _value("URL", "An Apprise address for alerts. Safer: HUBBUB_NOTIFY.")
    ] = None,
    text: Annotated[str | None, _value("COL", "The column of a file that holds the posts.")] = None,
    time: Annotated[str | None, _value("COL", "The column that holds their times.")] = None,
    id: Annotated[str | None, _value("COL", "The column that holds their ids.")] = None,
    author: Annotated[str | None, _value("COL", "The column that holds their authors.")] = None,
    timezone: Annotated[str | None, _value("ZONE", "For times with no zone, and for days.")] = None,
    day_first: Annotated[
        bool | None,
        Option("--day-first/--month-first", help="How to read 03/04/2026.", show_default=False),
    ] = None,
    encoding: Annotated[str | None, _value("NAME", "A file's encoding, such as cp1252.")] = None,
) -> None:
    """Follow feeds, label and keep every post, and send alerts."""
    from hubbub.cli.console import say
    from hubbub.live.plan import Plan
    from hubbub.live.watcher import Watcher

    plan = Plan.load(
        config,
        **{"sources": sources, "store": store, "once": once or None, "interval": interval},
        **{"speed": _speed(speed), "x_cap": x_cap, "model": model, "reasons": reasons},
        **{"topics": topic, "relabel": relabel or None, "alerts": alert, "notify": notify},
        **{"text": text, "time": time, "id": id, "author": author, "timezone": timezone},
        **{"day_first": day_first, "encoding": encoding},
    )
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


def _speed(typed: str | None) -> float | None:
    try:
        return None if typed is None else float(typed.replace("max", "inf").rstrip("x"))
    except ValueError:
        raise HubbubError(f"{typed!r} is no speed. Give --speed a number, or max.") from None
