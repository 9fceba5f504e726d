"""How each source is doing, and the gaps in which it was down."""

import time
from collections.abc import Collection, Iterable
from typing import Any

from hubbub.live.database import IN_LIST, listed
from hubbub.live.store import Store, announce

STARTING, UP, WAITING, RETRYING = RUNNING = ("starting", "up", "waiting", "retrying")
FAILED, DONE, STOPPED = "failed", "done", "stopped"
HEARTBEAT_SECONDS = 5

_SILENCE_SECONDS = 6 * HEARTBEAT_SECONDS
_UNWATCHED = "No watcher was running."
_OPEN_GAP = "INSERT OR IGNORE INTO gaps VALUES (?, ?, NULL, ?)"


def report(store: Store, source: str, state: str, detail: str = "") -> None:
    """Record a source's new state, and open or close its gap."""
    now = time.time()
    with store.writing() as db:
        query = "SELECT state, seen FROM sources WHERE name = ?"
        before, seen = db.execute(query, [source]).fetchone() or (None, None)
        if state in (UP, DONE):
            db.execute("UPDATE gaps SET stop = ? WHERE source = ? AND stop IS NULL", (now, source))
        elif state in (WAITING, RETRYING, FAILED):
            db.execute(_OPEN_GAP, (source, now, detail))
        elif state == STARTING and before not in (None, DONE):
            db.execute(_OPEN_GAP, (source, seen, _UNWATCHED))
        db.execute(
            "INSERT INTO sources (name, state, detail, seen) VALUES (?1, ?2, ?3, ?4) "
            "ON CONFLICT DO UPDATE SET state = ?2, detail = ?3, seen = ?4",
            (source, state, detail, now),
        )
        announce(db)


def beat(store: Store, sources: Iterable[str]) -> None:
    """Say that these are still watched. A watcher that is killed cannot say that they are not."""
    store.write(f"UPDATE sources SET seen = ? WHERE name {IN_LIST}", time.time(), listed(sources))


def retire(store: Store, *, keep: Collection[str]) -> None:
    """A source that is no longer asked for is not down."""
    for each in sources(store):
        if each["source"] not in keep and each["state"] != DONE:
            report(store, each["source"], DONE)


def sources(store: Store) -> list[dict[str, Any]]:
    query = "SELECT name, state, detail, seen FROM sources WHERE state IS NOT NULL ORDER BY name"
    found = []
    for name, state, detail, seen in store.rows(query):
        if state in RUNNING and seen < time.time() - _SILENCE_SECONDS:
            state, detail = STOPPED, ""
        found.append({"source": name, "state": state, "detail": detail, "seen": seen})
    return found


def gaps(store: Store, *, since: float = 0, most: int = 200) -> list[dict[str, Any]]:
    """The latest downtimes, newest first. One that has not ended has no `stop`."""
    query = "SELECT * FROM gaps WHERE stop IS NULL OR stop > ? ORDER BY start DESC LIMIT ?"
    rows = store.rows(query, since, most)
    down = {source for source, _, stop, _ in rows if stop is None}
    rows += [
        (each["source"], each["seen"], None, _UNWATCHED)
        for each in sources(store)
        if each["state"] == STOPPED and each["source"] not in down
    ]
    found = (dict(zip(("source", "start", "stop", "cause"), row, strict=True)) for row in rows)
    return sorted(found, key=lambda gap: -gap["start"])
