"""What a watcher is to do, from options or from a TOML file."""

import math
import os
from pathlib import Path
from typing import Any

import msgspec

from hubbub.analyses.forecast import Layout
from hubbub.errors import HubbubError
from hubbub.files import ReadOptions
from hubbub.live.alerts.rules import USUAL, Rule
from hubbub.toml_files import read_toml

NOTIFY_VARIABLE = "HUBBUB_NOTIFY"
SHORTEST_INTERVAL, LONGEST_INTERVAL = 0.01, 86_400


class Source(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    source: str
    interval: float | None = None


class Plan(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each field is a key of the file, and nearly all are options of `hubbub watch` too."""

    store: str = ""
    sources: tuple[str | Source, ...] = ()
    once: bool = False
    interval: float | None = None
    speed: float | str = 1
    x_cap: int | None = None

    model: str | None = None
    reasons: str | None = None
    topics: tuple[str, ...] | dict[str, tuple[str, ...]] = ()
    relabel: bool = False

    alerts: tuple[str | Rule, ...] = USUAL
    notify: tuple[str, ...] = ()
    dashboard: str = ""
    thread_period: str = "25m"

    text: str | None = None
    time: str | None = None
    id: str | None = None
    author: str | None = None
    timezone: str = "UTC"
    day_first: bool | None = None
    encoding: str | None = None

    @classmethod
    def load(cls, path: Path | None = None, **options: Any) -> "Plan":
        """Options that were given take the place of the file's values."""
        given = {name: value for name, value in options.items() if value not in (None, [])}
        try:
            plan = msgspec.convert((read_toml(path) if path else {}) | given, cls)
        except msgspec.ValidationError as error:
            where = str(error).replace("`$.", "`").replace("`", "'")
            raise HubbubError(f"{path or 'Options'}: {where}. Correct it.") from None
        plan._check()
        notify = (*plan.notify, *os.environ.get(NOTIFY_VARIABLE, "").split())
        return msgspec.structs.replace(plan, notify=notify)

    @property
    def intervals(self) -> dict[str, float | None]:
        """For each source."""
        listed = (Source(each) if isinstance(each, str) else each for each in self.sources)
        return {
            each.source: self.interval if each.interval is None else each.interval
            for each in listed
        }

    @property
    def pace(self) -> float:
        """The `speed` as a number."""
        try:
            return math.inf if self.speed == "max" else float(str(self.speed).removesuffix("x"))
        except ValueError:
            return math.nan

    @property
    def rules(self) -> list[Rule]:
        return [Rule.parse(rule) if isinstance(rule, str) else rule for rule in self.alerts]

    @property
    def typed_topics(self) -> list[str]:
        if isinstance(self.topics, dict):
            return [",".join([name, *aliases]) for name, aliases in self.topics.items()]
        return list(self.topics)

    @property
    def reading(self) -> ReadOptions:
        names = ("text", "time", "id", "author", "timezone", "day_first", "encoding")
        return ReadOptions(**{name: getattr(self, name) for name in names})

    def _check(self) -> None:
        if not self.store:
            raise HubbubError("Say where to keep the posts, such as --store acme.hubbub.")
        if not self.sources:
            raise HubbubError('Name a source to watch, such as bluesky:"acme air" or posts.csv.')
        for interval in self.intervals.values():
            if interval is not None and not SHORTEST_INTERVAL <= interval <= LONGEST_INTERVAL:
                raise HubbubError(
                    f"Give --interval from {SHORTEST_INTERVAL} to {LONGEST_INTERVAL:,} seconds."
                )
        if not self.pace > 0:
            raise HubbubError("Give --speed a number above 0, such as 60, or max.")
        Layout(every=self.thread_period)
        topics = [topic.split(",")[0].strip() for topic in self.typed_topics]
        for rule in self.rules:
            if rule.topic not in ("", *topics) or rule.source not in ("", "stdin", *self.intervals):
                raise HubbubError(
                    f"An alert is for {rule.topic or rule.source!r}, which is not among the "
                    "topics and sources. Spell it as it is spelled there."
                )
