"""A hashtag's timeline on one Mastodon server."""

import re
from collections.abc import Iterator
from datetime import datetime
from urllib.parse import quote

import polars as pl

from hubbub.errors import HubbubError
from hubbub.files.platforms.fields import Record
from hubbub.files.platforms.mastodon import STATUSES
from hubbub.live.feeds.feed import Batch, Batches, Setup, TemporaryError
from hubbub.live.feeds.service import RefusalError, Reply, Service, keyed, part
from hubbub.live.store import Checkpoint, Store

MOST_PAST_POSTS = 10_000

_PAGE = 40
_MOST_LOOK_UPS = 100


class Mastodon(Service):
    """The checkpoint has the `newest` id, and until the past has been read, the `oldest`."""

    title = "Mastodon"
    usual_address = "https://mastodon.social"
    token_variable = "MASTODON_TOKEN"
    needs_token = False

    def __init__(self, name: str, target: str, setup: Setup) -> None:
        if not (named := re.fullmatch(r"#?([^\s#@/.?]+)(?:@([\w.-]+(?::\d+)?))?", target)):
            raise HubbubError(
                f"{target!r} is no hashtag. Try mastodon:#acme or mastodon:#acme@SERVER."
            )
        super().__init__(name, target, setup)
        self._timeline = f"api/v1/timelines/tag/{quote(named[1])}"
        if named[2] and named[2] != self.address.partition("://")[2]:
            self.address, self.token = f"https://{named[2]}", ""  # A token is for its own server.
        self._is_checked = False

    def collect(self, checkpoint: Checkpoint, store: Store) -> Batches:
        state = checkpoint
        if not state:
            if not (first := self.get(self._timeline, limit=_PAGE)):
                self._check_access()
                return
            state = {"newest": first[0]["id"], "oldest": first[-1]["id"], "past": len(first)}
            yield Batch(_posts(first), state)
        for page in self._pages("min_id", state["newest"]):
            state = state | {"newest": page[0]["id"]}
            yield Batch(_posts(page), state)
        if "oldest" in state:
            for page in self._pages("max_id", state["oldest"]):
                state = state | {"oldest": page[-1]["id"], "past": state["past"] + len(page)}
                yield Batch(_posts(page), state)
                if state["past"] >= MOST_PAST_POSTS:
                    break
            yield Batch(checkpoint={"newest": state["newest"]})

    def review(self, store: Store) -> Batches:
        if (missing := self.latest(store)).is_empty():
            return
        for page in self._pages("min_id", missing["id"][0]):
            missing = missing.join(posts := _posts(page), on="key", how="anti")
            yield Batch(posts)
        # A timeline can also be empty because it was switched off, so each is asked after.
        for key, status in missing.select("key", "id").tail(_MOST_LOOK_UPS).rows():
            try:
                yield Batch(_posts([self.get(f"api/v1/statuses/{quote(status, safe='')}")]))
            except RefusalError as error:
                if error.code not in (404, 410):
                    raise
                yield Batch(deleted=[key])

    def _pages(self, direction: str, edge: str) -> Iterator[list[Record]]:
        """Newer pages by `min_id` or older ones by `max_id`. Each is listed newest first."""
        while page := self.get(self._timeline, limit=_PAGE, **{direction: edge}):
            if edge == (edge := page[0 if direction == "min_id" else -1]["id"]):
                raise TemporaryError("Mastodon sent the same page twice.")
            yield page

    def _check_access(self) -> None:
        """A server that has switched hashtags off answers as if nobody had used them."""
        if self._is_checked:
            return
        try:
            instance = self.get("api/v2/instance")
        except RefusalError:
            instance = {}
        access = part(instance, "configuration", "timelines_access", "hashtag_feeds") or {}
        if access and set(access.values()) == {"disabled"}:
            raise HubbubError("This server has hashtag timelines off. Try mastodon:#TAG@SERVER.")
        self._is_checked = True

    def allowance_returns(self, reply: Reply) -> float | None:
        is_spent = reply.status == 429 or reply.headers["x-ratelimit-remaining"] == "0"
        reset = datetime.fromisoformat(reply.headers["x-ratelimit-reset"])
        return reset.timestamp() if is_spent else None

    def diagnose(self, reply: Reply) -> Exception:
        return self.usual_failure(reply, part(reply.body, "error"))


def _posts(statuses: list[Record]) -> pl.DataFrame:
    """Ids are local to a server, so a post is known by its `uri`. A reply names only its parent."""
    uris = {status["id"]: status["uri"] for status in statuses}
    return keyed(STATUSES, statuses[::-1]).with_columns(
        pl.col("key").replace(uris), pl.col("thread_id").fill_null(pl.col("parent_id"))
    )
