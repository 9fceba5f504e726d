"""Bluesky's Jetstream, by either protocol. It sends every post, so words are matched here."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from urllib.parse import urlencode

import polars as pl
from websockets.exceptions import (
    ConnectionClosed,
    InvalidStatus,
    InvalidURI,
    WebSocketException,
)
from websockets.sync.client import ClientConnection, connect

from hubbub.errors import HubbubError
from hubbub.files.platforms.bluesky import COLLECTION, POSTS
from hubbub.files.platforms.fields import Record
from hubbub.live.feeds.feed import Batch, Batches, Feed, RateLimitError, Setup, TemporaryError
from hubbub.live.feeds.service import decoded, keyed, part, retry_time
from hubbub.live.store import Checkpoint, Store
from hubbub.narrowing import words_pattern

ADDRESS = "wss://jetstream1.us-east.bsky.network/subscribe"

_MICRO = 1_000_000
_FIRST_SECONDS, _OVERLAP_SECONDS = 3_600, 2
_GATHERING_SECONDS, _MOST_EVENTS = 0.1, 5_000
_QUIET_SECONDS = 2
_GONE = ("deleted", "deactivated", "suspended", "takendown")


class Bluesky(Feed):
    """The checkpoint is a time, which unlike a sequence number holds on any server."""

    is_remote = True
    usual_interval = 1.0

    def __init__(self, name: str, target: str, setup: Setup) -> None:
        super().__init__(name, target, setup)
        self._pattern = words_pattern([target])
        self._address = os.environ.get("BLUESKY_URL", ADDRESS)

    def poll(self, checkpoint: Checkpoint, store: Store) -> Batches:
        begun = heard = time.time()
        cursor = checkpoint.get("cursor") or int((begun - _FIRST_SECONDS) * _MICRO)
        with self._connection(cursor - _OVERLAP_SECONDS * _MICRO) as socket:
            yield Batch(checkpoint={"cursor": cursor})
            while not self.setup.stop.is_set():
                if events := _gathered(socket):
                    cursor = max(cursor, *map(_seen, events))
                    posts, deleted = self._changes(events, store)
                    yield Batch(posts, {"cursor": cursor}, deleted)
                    heard = time.time()
                is_caught_up = cursor >= begun * _MICRO or time.time() > heard + _QUIET_SECONDS
                if self.setup.once and is_caught_up:
                    return

    @contextmanager
    def _connection(self, cursor: int) -> Iterator[ClientConnection]:
        wanted = "collections" if "/xrpc/" in self._address else "wantedCollections"
        address = f"{self._address}?{urlencode({wanted: COLLECTION, 'cursor': cursor})}"
        try:
            with connect(address, max_size=8 << 20, close_timeout=1) as socket:
                yield socket
        except InvalidURI:
            raise HubbubError(
                "BLUESKY_URL must be a Jetstream's address, from wss:// on."
            ) from None
        except InvalidStatus as error:
            status, headers = error.response.status_code, error.response.headers
            if status == 429:
                raise RateLimitError(
                    "Bluesky's rate limit is used up.", retry_time(headers)
                ) from None
            if status >= 500:
                raise TemporaryError(f"Bluesky has a fault ({status}).") from None
            raise HubbubError(f"Bluesky refused with status {status}. Check BLUESKY_URL.") from None
        except (WebSocketException, OSError) as error:
            raise TemporaryError(f"No connection to Bluesky ({type(error).__name__}).") from None

    def _changes(self, events: list[Record], store: Store) -> tuple[pl.DataFrame, list[str]]:
        """The posts that match, and the keys of all that were deleted or no longer do."""
        latest: dict[str, Record | None] = {}  # What each post came to in the end.
        for event in events:
            commit, account = event.get("commit", event), event.get("account", event)
            if part(commit, "collection") == COLLECTION:
                uri = f"at://{event.get('did')}/{COLLECTION}/{commit.get('rkey')}"
                is_post = isinstance(part(commit, "record", "text"), str)
                latest[uri] = event | commit if is_post else None
            elif part(account, "active") is False and account.get("status") in _GONE:
                own = f"at://{event.get('did')}/"
                stored = store.rows("SELECT key FROM posts WHERE key > ?1 AND key < ?1 || '~'", own)
                gone = [key for (key,) in stored] + [key for key in latest if key.startswith(own)]
                latest |= dict.fromkeys(gone)
            elif event.get("name") == "OutdatedCursor":
                self.setup.say(
                    f"{self.name}: The stream no longer reaches back to where it stopped."
                )
        written = {uri: event for uri, event in latest.items() if event}
        texts = pl.Series([event["record"]["text"] for event in written.values()], dtype=pl.String)
        matches = dict(zip(written, texts.str.contains(self._pattern), strict=True))
        deleted = [uri for uri in latest if uri not in written]
        edited = (uri for uri, event in written.items() if event.get("operation") == "update")
        is_own = "SELECT 1 FROM posts WHERE key = ? AND source = ?"
        deleted += (
            uri for uri in edited if not matches[uri] and store.value(is_own, uri, self.name)
        )
        return _posts({uri: event for uri, event in written.items() if matches[uri]}), deleted


def _gathered(socket: ClientConnection) -> list[Record]:
    """The events of a short while, with those of both protocols at the top level."""
    frames: list[bytes] = []
    deadline = time.monotonic() + _GATHERING_SECONDS
    try:
        while len(frames) < _MOST_EVENTS and (left := deadline - time.monotonic()) > 0:
            frames.append(socket.recv(left, decode=False))
    except TimeoutError:
        pass
    except ConnectionClosed:
        if not frames:  # Or else the next call raises it, once these are safe.
            raise
    events = (part(value, "payload") or value for value in decoded(b"\n".join(frames)))
    return [event for event in events if isinstance(event, dict)]


def _seen(event: Record) -> int:
    """When the server saw it."""
    with suppress(KeyError, TypeError, ValueError):
        return int(
            event.get("time_us") or datetime.fromisoformat(event["time"]).timestamp() * _MICRO
        )
    return 0


def _posts(events: dict[str, Record]) -> pl.DataFrame:
    views = [
        {"uri": uri, "author": {"did": event.get("did")}}
        | {"record": event["record"] | {"createdAt": _written(event)}}
        for uri, event in events.items()
    ]
    return keyed(POSTS, views)


def _written(event: Record) -> str:
    """A client can claim anything, but a post was not written after it was seen."""
    written = _seen(event) / _MICRO or time.time()
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        claimed = datetime.fromisoformat(event["record"]["createdAt"]).timestamp()
        written = claimed if 0 < claimed < written else written
    return datetime.fromtimestamp(written, UTC).isoformat(timespec="microseconds")
