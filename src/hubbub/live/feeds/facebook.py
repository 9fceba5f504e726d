"""The comments on a Facebook post, or on all of a Page's recent posts."""

import json
import re
import time
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import polars as pl

from hubbub.errors import HubbubError
from hubbub.files.platforms.facebook import GRAPH
from hubbub.files.platforms.fields import Record
from hubbub.live.feeds.feed import Batch, Batches, Setup, TemporaryError
from hubbub.live.feeds.service import RefusalError, Reply, Service, keyed, part
from hubbub.live.identity import fingerprints
from hubbub.live.store import Checkpoint, Store

PAGE_DAYS = 7

_COMMENTS = {
    "fields": "id,message,created_time,from,parent{id},like_count,permalink_url",
    "filter": "stream",
    "order": "chronological",
    "live_filter": "no_filter",
    "limit": 100,
}
_OVERLAP_SECONDS = 60  # A comment may be listed a little later than one written after it.
_TEMPORARY, _THROTTLED = {1, 2}, {4, 17, 32, 341, 368, 613, 80001}
_BAD_TOKEN, _NO_SUCH_OBJECT = {102, 190}, (100, 33)  # The last is a code and its subcode.
_FEW_COMMENTS = 5


class FacebookPost(Service):
    """The checkpoint holds the time of each post's newest comment, since cursors go stale."""

    title = "Facebook"
    usual_address = "https://graph.facebook.com/v26.0"
    token_variable = "FACEBOOK_TOKEN"

    def __init__(self, name: str, target: str, setup: Setup) -> None:
        if not re.fullmatch(r"\w[\w.-]*", target, re.ASCII):
            raise HubbubError(f"{target!r} is no Facebook id. Give one such as facebook:1234_5678.")
        super().__init__(name, target, setup)
        self._posts: list[Record] = []

    def posts(self) -> list[Record]:
        """Those whose comments are followed."""
        return self._posts or [self.get(self.target, fields="id,message,created_time")]

    def collect(self, checkpoint: Checkpoint, store: Store) -> Batches:
        self._posts = self.posts()
        newest = {post["id"]: checkpoint.get(post["id"]) for post in self._posts}
        for post in self._posts:
            last = newest[post["id"]]
            for comments in self.comments(post, since=last and last - _OVERLAP_SECONDS):
                if latest := comments["created_at"].dt.epoch("s").max():
                    newest[post["id"]] = max(newest[post["id"]] or 0, latest)
                yield Batch(comments, newest.copy())

    def review(self, store: Store) -> Batches:
        for post in self._posts:
            missing = stored = self.latest(store, post["id"])
            if stored.is_empty():
                continue
            since = missing["created_at"].dt.epoch("s")[0] - 1
            for comments in self.comments(post, since=since):
                missing = missing.join(comments, on="key", how="anti")
                yield Batch(comments)
            # If all seem to have gone at once, the token has more likely lost sight of them.
            if len(missing) < max(len(stored), _FEW_COMMENTS):
                yield Batch(deleted=missing["key"].to_list())

    def comments(self, post: Record, *, since: int | None) -> Iterator[pl.DataFrame]:
        begun = post.get("created_time")
        for records in self.pages(f"{post['id']}/comments", _COMMENTS | {"since": since}):
            if len(comments := keyed(GRAPH, records)):
                yield comments.with_columns(
                    # With neither an id nor a link, an edit shows as a deletion and a new comment.
                    key=pl.col("key").fill_null(f"{post['id']}/" + fingerprints(comments)),
                    thread_id=pl.lit(post["id"]),
                    thread_title=pl.lit(post.get("message"), pl.String).str.head(200),
                    thread_created_at=pl.lit(begun and datetime.fromisoformat(begun)),
                )

    def pages(self, path: str, parameters: dict[str, Any]) -> Iterator[list[Record]]:
        while True:
            page = self.get(path, **parameters)
            yield page["data"]
            if not (link := part(page, "paging", "next")):
                return
            # Only the link's parameters are used, so the token goes to no other address.
            following = parameters | dict(parse_qsl(urlsplit(link).query))
            if following == parameters:
                raise TemporaryError("Facebook sent the same page twice.")
            parameters = following

    def credentials(self) -> dict[str, dict[str, str]]:
        return {"params": {"access_token": self.token}}

    def allowance_returns(self, reply: Reply) -> float | None:
        by_object = json.loads(reply.headers.get("x-business-use-case-usage", "{}"))
        usages = [json.loads(reply.headers.get("x-app-usage", "{}"))]
        usages += (usage for listed in by_object.values() for usage in listed)
        minutes = max(usage.get("estimated_time_to_regain_access", 0) for usage in usages)
        measures = ("call_count", "total_time", "total_cputime")
        if minutes or any(usage.get(name, 0) >= 100 for usage in usages for name in measures):
            return time.time() + 60 * float(minutes or 5)
        return None

    def diagnose(self, reply: Reply) -> Exception:
        code, said = part(reply.body, "error", "code"), part(reply.body, "error", "message")
        if code in _TEMPORARY:
            return TemporaryError(f"Facebook has a fault (code {code}).")
        if code in _THROTTLED:
            return self.rate_limit()
        if code in _BAD_TOKEN:
            return self.refusal(said, code, f"Put a new token in {self.token_variable}.")
        if code in (3, 10, *range(200, 300)):
            return self.refusal(said, code, "Use a Page token that may read comments.")
        return self.usual_failure(reply, said, (code, part(reply.body, "error", "error_subcode")))


class FacebookPage(FacebookPost):
    usual_interval = 120.0  # Each of its posts costs a request.
    polls_a_review = 15

    def posts(self) -> list[Record]:
        since = int(time.time()) - PAGE_DAYS * 86_400
        wanted = {"fields": "id,message,created_time", "limit": 100, "since": since}
        return [post for page in self.pages(f"{self.target}/feed", wanted) for post in page]

    def comments(self, post: Record, *, since: int | None) -> Iterator[pl.DataFrame]:
        try:
            yield from super().comments(post, since=since)
        except RefusalError as error:
            if error.code != _NO_SUCH_OBJECT:  # Or else the post was deleted a moment ago.
                raise
