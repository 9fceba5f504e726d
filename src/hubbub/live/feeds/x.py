"""X's recent search, which bills for each post read."""

import threading
import time
from typing import Any

import polars as pl

from hubbub.errors import HubbubError
from hubbub.files.platforms.fields import Record
from hubbub.files.platforms.twitter import V2
from hubbub.live.feeds.feed import Batch, Batches, Setup, TemporaryError
from hubbub.live.feeds.service import RefusalError, Reply, Service, keyed, part
from hubbub.live.store import Checkpoint, Store

SMALLEST_PAGE, LARGEST_PAGE = 10, 100

_FIELDS = {
    "tweet.fields": "created_at,conversation_id,public_metrics,note_tweet",
    "expansions": "author_id,referenced_tweets.id",
    "user.fields": "description,public_metrics",
}
_SEARCHABLE_SECONDS = 7 * 86_400 - 600
_POSTS_A_MATCH = 3  # Itself, the post that it answers and the one that it quotes.
_JOB_SECONDS = 3_600
_READ = "SELECT total(json_extract(checkpoint, '$.read')) FROM sources WHERE name LIKE 'x:%'"
_SPENDING = threading.Lock()  # Held from checking the cap until the page's cost is committed.


class X(Service):
    """The checkpoint is kept page by page, so that no page is paid for twice."""

    title = "X"
    usual_address = "https://api.x.com"
    token_variable = "X_BEARER_TOKEN"
    usual_interval = 60.0
    polls_a_review = 360

    def __init__(self, name: str, target: str, setup: Setup) -> None:
        if (setup.x_cap or 0) < SMALLEST_PAGE:
            raise HubbubError(
                "X bills for each post read, so say how many this store may read in all, "
                f"from {SMALLEST_PAGE} up. For example: --x-cap 1000"
            )
        super().__init__(name, target, setup)
        self._cap = setup.x_cap or 0

    def poll(self, checkpoint: Checkpoint, store: Store) -> Batches:
        yield from super().poll(checkpoint, store)
        yield from self._finish_job(store)

    def collect(self, checkpoint: Checkpoint, store: Store) -> Batches:
        state: dict[str, Any] = {"read": 0} | checkpoint
        if state.get("since_time", 0) < time.time() - _SEARCHABLE_SECONDS and state.get("since_id"):
            state |= {"since_id": None, "next_token": None}
        while True:
            with _SPENDING:
                if (left := self._cap - int(store.value(_READ))) < SMALLEST_PAGE:
                    self.is_finished = True
                    self.why_finished = f"The cap of {self._cap:,} posts is reached. See --x-cap."
                    return
                try:
                    page = self._search(state, left)
                except RefusalError as error:
                    if error.code != 400 or not state.get("next_token"):
                        raise
                    state["next_token"] = None  # It has gone stale.
                    continue
                posts = _posts(page)
                state = _after(state, page, posts)
                yield Batch(posts, state)
            if not state["next_token"]:
                return

    def review(self, store: Store) -> Batches:
        """Start a compliance job, which is how X tells which of many posts are gone."""
        checkpoint = store.checkpoint(self.name)
        ids = [row[0] for row in store.rows("SELECT id FROM posts WHERE source = ?", self.name)]
        if not ids or checkpoint.get("job"):
            return
        try:
            job = self.ask("POST", "2/compliance/jobs", {}, json={"type": "tweets"}).body["data"]
        except RefusalError as error:
            self.setup.say(f"{self.name}: Deleted posts could not be looked for. {error}")
            return
        # The job's links are signed, and need no credentials.
        plain = {"Content-Type": "text/plain"}
        if self.send("PUT", job["upload_url"], content="\n".join(ids), headers=plain).status != 200:
            raise TemporaryError("X did not take the list of posts to check.")
        yield Batch(checkpoint=checkpoint | {"job": job["id"], "job_time": time.time()})

    def _finish_job(self, store: Store) -> Batches:
        checkpoint = store.checkpoint(self.name)
        if not checkpoint.get("job"):
            return
        try:
            job = self.get(f"2/compliance/jobs/{checkpoint['job']}").get("data", {})
        except RefusalError:
            job = {}
        is_running = job.get("status") in ("created", "in_progress")
        if is_running and time.time() < checkpoint["job_time"] + _JOB_SECONDS:
            return
        gone = set()
        if job.get("status") == "complete":
            results = self.send("GET", job["download_url"])
            if results.status >= 500:
                raise TemporaryError("X did not send the list of deleted posts.")
            gone = {line["id"] for line in results.values if part(line, "action") == "delete"}
        stored = store.rows("SELECT key, id FROM posts WHERE source = ?", self.name) if gone else []
        deleted = [key for key, post_id in stored if post_id in gone]
        yield Batch(checkpoint=checkpoint | {"job": None}, deleted=deleted)

    def _search(self, state: Checkpoint, left: int) -> Record:
        size = min(max(left // _POSTS_A_MATCH, SMALLEST_PAGE), LARGEST_PAGE)
        position = {name: state.get(name) for name in ("since_id", "next_token")}
        search = "2/tweets/search/recent"
        return dict(self.get(search, query=self.target, max_results=size, **position, **_FIELDS))

    def allowance_returns(self, reply: Reply) -> float | None:
        is_spent = reply.status == 429 or reply.headers["x-rate-limit-remaining"] == "0"
        return float(reply.headers["x-rate-limit-reset"]) if is_spent else None

    def diagnose(self, reply: Reply) -> Exception:
        said = part(reply.body, "errors", 0, "message") or part(reply.body, "detail")
        if reply.status == 402 or str(part(reply.body, "type")).endswith("usage-capped"):
            return self.refusal(said or "no credit", 402, "Check the account's credit and limits.")
        return self.usual_failure(reply, said)


def _posts(page: Record) -> pl.DataFrame:
    """Each edit has a new id, so a post is known by its first."""
    versions = {
        post["id"]: post.get("edit_history_tweet_ids") or post.get("edit_history_post_ids") or []
        for post in page.get("data", ())
    }
    firsts = {own: ids[0] for own, ids in versions.items() if ids}
    outdated = [own for own, ids in versions.items() if ids and ids[-1] != own]
    posts = keyed(V2, [page] if versions else [])
    if posts.is_empty():
        return posts
    current = posts.filter(~pl.col("id").is_in(outdated)).reverse()
    return current.with_columns(pl.col("key").replace(firsts))


def _after(state: Checkpoint, page: Record, posts: pl.DataFrame) -> Checkpoint:
    """`since_id` stays put until the last page, and then moves to the first page's newest post."""
    included = part(page, "includes", "tweets") or part(page, "includes", "posts") or ()
    is_first_page, token = not state.get("next_token"), page["meta"].get("next_token")
    state = state | {
        "read": state["read"] + len(page.get("data", ())) + len(included),
        "next_token": token,
    }
    if (newest := page["meta"].get("newest_id")) and (is_first_page or not state.get("newest")):
        written = posts["created_at"].dt.epoch("s").max() if len(posts) else None
        state["newest"] = [newest, written or time.time()]
    if not token and state.get("newest"):
        state["since_id"], state["since_time"] = state.pop("newest")
    return state
