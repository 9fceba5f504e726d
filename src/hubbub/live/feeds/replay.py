"""A file played back as if its posts were arriving now."""

import math
import time
from collections.abc import Iterator
from dataclasses import asdict

import polars as pl

from hubbub.errors import HubbubError
from hubbub.live.feeds.feed import Batch, Batches, Feed, Setup
from hubbub.live.identity import Keys
from hubbub.live.reading import Reader
from hubbub.live.store import Checkpoint, Store

_TICK_SECONDS = 0.05
_MOST_POSTS = 50_000


class Replay(Feed):
    """Posts keep their own times and come in that order. The checkpoint counts those played."""

    reads_ahead = True

    def __init__(self, name: str, target: str, setup: Setup, *, head_start: int = 0) -> None:
        super().__init__(name, target, setup)
        self._reader = Reader(target, **asdict(setup.reading))
        self._head_start = head_start  # Posts that come at once.

    def poll(self, checkpoint: Checkpoint, store: Store) -> Batches:
        if any(each.path and each.path.samefile(store.path) for each in self._reader.sources):
            raise HubbubError("A store cannot be replayed into itself. Give --store another name.")
        speed = math.inf if self.setup.once else self.setup.speed
        size = sum(source.size for source in self._reader.sources)
        played = checkpoint["played"] if checkpoint.get("size") == size else 0
        passed, begun, first = 0, time.monotonic(), None
        for posts in self._in_order():
            times, at = _seconds(posts, passed), max(played - passed, 0)
            while at < len(posts):
                stop = len(posts)
                if passed + at < self._head_start:
                    stop = min(stop, self._head_start - passed)
                elif speed < math.inf:
                    if first is None:
                        begun, first = time.monotonic(), times[at]
                    stop = times.search_sorted(first + (time.monotonic() - begun) * speed, "right")
                if (stop := min(stop, at + _MOST_POSTS)) > at:
                    yield Batch.of_records(posts[at:stop], {"played": passed + stop, "size": size})
                    at = stop
                elif self.setup.stop.wait(_TICK_SECONDS):
                    return
            passed += len(posts)
        for line in self._reader.account.warnings():
            self.setup.say(line)
        self.is_finished = True

    def _in_order(self) -> Iterator[pl.DataFrame]:
        """Only a file that is out of order has to be held in memory."""
        latest = -math.inf
        for posts in self._reader:
            if "created_at" in posts.columns:
                times = _seconds(posts, 0)
                if not times.is_sorted() or times[0] < latest:
                    whole = pl.concat(self._keyed(), how="diagonal_relaxed")
                    return iter([whole.sort("created_at", maintain_order=True)])
                latest = times[-1]
        return self._keyed()

    def _keyed(self) -> Iterator[pl.DataFrame]:
        keys, file = Keys(), 1
        for posts in self._reader:
            if file != (file := len(self._reader.account.files)):
                keys = Keys()
            yield keys(posts)


def _seconds(posts: pl.DataFrame, passed: int) -> pl.Series:
    """When each post is due. With no times at all, they are a second apart."""
    if "created_at" not in posts.columns or not posts["created_at"].count():
        return pl.int_range(passed, passed + len(posts), eager=True).cast(pl.Float64)
    return (
        (posts["created_at"].dt.epoch("ms") / 1000)
        .fill_null(strategy="forward")
        .fill_null(strategy="backward")
    )
