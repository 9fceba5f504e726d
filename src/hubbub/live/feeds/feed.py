"""What every feed is given, and what it gives."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from hubbub.files import ReadOptions, values
from hubbub.live.store import Checkpoint, Store


@dataclass(frozen=True)
class Batch:
    """Posts with a `key` each, and the keys of deleted ones. They commit with the checkpoint."""

    posts: pl.DataFrame = field(default_factory=pl.DataFrame)
    checkpoint: Checkpoint | None = None
    deleted: Sequence[str] = ()

    @classmethod
    def of_records(cls, posts: pl.DataFrame, checkpoint: Checkpoint | None = None) -> "Batch":
        """From a file, in which a record with a true `deleted` removes the post with its id."""
        if "deleted" not in posts.columns:
            return cls(posts, checkpoint)
        latest = posts.filter(pl.col("key").is_last_distinct())
        is_gone = values.flags(latest["deleted"]).fill_null(False)
        return cls(latest.filter(~is_gone), checkpoint, latest["key"].filter(is_gone).to_list())


Batches = Generator[Batch, None, None]


class TemporaryError(Exception):
    """A fault that may pass. A `HubbubError` is one that will not."""


class RateLimitError(TemporaryError):
    """`until` is when the service will answer again, in seconds since 1970, if it says."""

    def __init__(self, message: str, until: float | None = None) -> None:
        super().__init__(message)
        self.until = until


@dataclass(frozen=True, kw_only=True)
class Setup:
    once: bool = False
    interval: float | None = None
    speed: float = 1
    x_cap: int | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    say: Callable[[str], Any] = lambda line: None
    stop: threading.Event = field(default_factory=threading.Event)


class Feed(ABC):
    usual_interval = 30.0  # Seconds between polls.
    is_remote = False  # If so, its silence means that time is passing with no posts.
    can_resume = True  # If not, what it has read is committed even when the watcher stops.
    reads_ahead = False  # Whether a batch may be made while the one before is being committed.

    def __init__(self, name: str, target: str, setup: Setup) -> None:
        self.name, self.target, self.setup = name, target, setup
        self.is_finished, self.why_finished = False, ""

    @property
    def interval(self) -> float:
        return self.setup.interval or self.usual_interval

    @abstractmethod
    def poll(self, checkpoint: Checkpoint, store: Store) -> Batches:
        """All that has happened since the checkpoint. After a fault it is called anew."""

    def without_secrets(self, text: str) -> str:
        return text

    def close(self) -> None:  # noqa: B027
        """Let go of any connections."""
