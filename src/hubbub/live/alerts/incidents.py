"""Findings become incidents, and each incident one message, however often it is found again."""

import json
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from hubbub.live.alerts.findings import Check, Finding
from hubbub.live.alerts.messages import compose
from hubbub.live.alerts.rules import Rule
from hubbub.live.queries.selection import clock
from hubbub.live.queries.series import as_filter, as_time
from hubbub.live.rollups import DAY, MINUTE
from hubbub.live.store import Store, announce

_NEAR = (
    "SELECT number, rule, start, stop FROM incidents WHERE subject = ? AND stop >= ? AND start <= ?"
)


@dataclass(kw_only=True)
class Lookout:
    """Checks the last day, or in a replay all the time that has passed since it last looked."""

    store: Store
    rules: Sequence[Rule]
    model: str
    destinations: Collection[str] = ()
    timezone: str = "UTC"
    link: str = ""
    is_replay: bool = False
    say: Callable[[str], Any] = lambda line: None
    _checked_until: int = 0

    def check(self, stop: threading.Event | None = None) -> None:
        now, is_labelled = clock(self.store), self.store.waiting(1).is_empty()
        first = self.store.value("SELECT min(start) FROM totals WHERE size = ?", MINUTE)
        if first is None:
            return
        since = max(min(self._checked_until, now) - DAY, first, 0) if self.is_replay else now - DAY
        check = Check(self.store, self.model, self.timezone, since)
        findings = [finding for rule in self.rules for finding in check.findings(rule)]
        for finding in sorted(findings, key=lambda finding: finding.start):
            if stop and stop.is_set():  # Each message takes a second or so to compose.
                return
            self._record(finding)
        if is_labelled:
            self._checked_until = now

    def _record(self, finding: Finding) -> None:
        rule, quiet = msgspec.json.encode(finding.rule).decode(), finding.rule.quiet_seconds
        subject, filters = _subject(finding), json.dumps(finding.view.filters)
        near = self.store.rows(_NEAR, subject, finding.start - quiet, finding.stop + quiet)
        for number, other_rule, start, stop in near:
            if other_rule == rule:
                if finding.start < start or finding.stop > stop:
                    self._extend(number, min(start, finding.start), max(stop, finding.stop))
                return
        # An old incident that drags on under one rule must not silence a new one under another.
        is_told, message = any(abs(start - finding.start) <= quiet for *_, start, _ in near), None
        if not is_told:
            message = compose(finding, self.store, self.model, self.timezone, link=self.link)
        with self.store.writing() as db:
            told = (finding.headline, finding.title[:200], message.theme) if message else [None] * 3
            number = db.execute(
                "INSERT INTO incidents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                (rule, subject, finding.start, finding.stop, *told, filters),
            ).lastrowid
            if message:
                rows = [(number, to, message.title, message.body) for to in self.destinations]
                db.executemany("INSERT INTO outbox VALUES (?, ?, ?, ?, 0, 0)", rows)
                announce(db)
        if message:
            self.say(f"Alert: {' '.join(message.body.splitlines()[:2])}")

    def _extend(self, number: int, start: int, stop: int) -> None:
        self.store.write(
            "UPDATE incidents SET start = ?, stop = ?, "
            "filters = json_replace(filters, '$.until', ?) WHERE number = ?",
            *(start, stop, as_filter(stop), number),
        )


def latest(store: Store, most: int) -> list[dict[str, Any]]:
    """The newest incidents, each with how many of its messages are `undelivered`."""
    rows = store.rows(
        "SELECT headline, thread_title, theme, start, stop, filters, "
        "(SELECT count(*) FROM outbox WHERE incident = number) "
        "FROM incidents WHERE headline NOT NULL ORDER BY start DESC LIMIT ?",
        most,
    )
    return [
        {"headline": headline, "thread_title": title or None, "theme": theme}
        | {"start": as_time(start), "end": as_time(stop)}
        | {"filters": json.loads(filters), "undelivered": undelivered}
        for headline, title, theme, start, stop, filters, undelivered in rows
    ]


def _subject(finding: Finding) -> str:
    """What an incident is about. A rule with a name has its own."""
    rule, view = finding.rule, finding.view
    lull = rule.below is not None
    return json.dumps(
        [rule.name, view.thread, view.topic, view.source, view.sentiment or "negative", lull]
    )
