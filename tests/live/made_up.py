"""Made-up posts that are ready for a store, and ways to run a watcher or a server."""

import threading
import time
from contextlib import contextmanager
from datetime import timedelta

import polars as pl

from hubbub.live.plan import Plan
from hubbub.live.store import LABELS, Store, packed
from hubbub.live.watcher import Watcher
from hubbub.posts import SENTIMENTS
from hubbub.web.dashboard import Access, Server, dashboard
from tests.made_up import MONDAY

MODEL = "sure@1"


def ready(sentiments, *, first=0, start=MONDAY, apart=60, **columns):
    """Posts as a sure model labels them, `apart` seconds from each other."""
    numbers = range(first, first + len(sentiments))
    given = pl.DataFrame(
        {
            "key": [f"key{at}" for at in numbers],
            "id": [f"id{at}" for at in numbers],
            "text": [f"post number {at}" for at in numbers],
            "created_at": [start + timedelta(seconds=apart * (at - first)) for at in numbers],
        }
    )
    sentiment = pl.Series(sentiments, dtype=pl.String)
    labels = {"sentiment": sentiment, "kind": "opinion", "model": MODEL, "lang": "en"}
    labels |= {f"p_{name}": sentiment == name for name in SENTIMENTS}
    values = {
        name: pl.Series(value) if isinstance(value, list) else pl.lit(value)
        for name, value in (dict.fromkeys(LABELS) | labels | columns).items()
    }
    posts = packed(given.with_columns(**{n: v for n, v in values.items() if n not in LABELS}))
    return posts.with_columns(**{name: values[name] for name in LABELS}).cast(dict(LABELS))


def column(path, name="text"):
    """What a store holds, in order of time."""
    with Store(path, create=True) as store:
        return [
            row[0] for row in store.rows(f"SELECT {name} FROM posts ORDER BY created_at, number")
        ]


def watcher_of(path, *sources, **options):
    """One that keeps what it has `said`."""
    said, usual = [], {"model": "fast", "alerts": (), "store": str(path)}
    watcher = Watcher(Plan.load(sources=list(map(str, sources)), **usual | options), said.append)
    watcher.said = said
    return watcher


def collect(path, *sources, **options):
    watcher = watcher_of(path, *sources, once=True, **options)
    watcher.run()
    return watcher


@contextmanager
def watching(path, *sources, **options):
    watcher = watcher_of(path, *sources, **{"interval": 0.02} | options)
    Store(path, create=True).close()
    (thread := threading.Thread(target=watcher.run)).start()
    try:
        yield watcher
    finally:
        watcher.stop()
        thread.join()


@contextmanager
def serving(store, access=None):
    with Server("127.0.0.1", 0) as server:
        app = dashboard(store, access or Access())
        (thread := threading.Thread(target=server.run, args=[app])).start()
        try:
            yield server.address
        finally:
            server.stop()
            thread.join()


def until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
