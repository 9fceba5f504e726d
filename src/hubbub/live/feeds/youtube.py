"""The comments on a YouTube video, or on all of a channel's."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from hubbub.errors import HubbubError
from hubbub.files.platforms.fields import Record
from hubbub.files.platforms.youtube import API
from hubbub.live.feeds.feed import Batch, Batches, RateLimitError, Setup, TemporaryError
from hubbub.live.feeds.service import RefusalError, Reply, Service, keyed, part
from hubbub.live.store import Checkpoint, Store

_IDS_A_REQUEST = 50
_MOST_REMEMBERED = 10_000


class YouTube(Service):
    """Threads come newest first, so the checkpoint's `since` moves only after the last page."""

    title = "YouTube"
    usual_address = "https://youtube.googleapis.com/youtube/v3"
    token_variable = "YOUTUBE_API_KEY"
    usual_interval = 60.0
    polls_a_review = 60

    def __init__(self, name: str, target: str, setup: Setup) -> None:
        if not re.fullmatch(r"[\w-]+", target, re.ASCII):
            raise HubbubError(
                f"{target!r} is no YouTube id. Give what follows v= in a video's link."
            )
        super().__init__(name, target, setup)
        is_channel = re.fullmatch("UC.{22}", target)
        self._subject = {"allThreadsRelatedToChannelId" if is_channel else "videoId": target}
        self._replies_read: dict[str, int] = {}

    def collect(self, checkpoint: Checkpoint, store: Store) -> Batches:
        since = checkpoint.get("since", 0)
        newest: float = checkpoint.get("newest") or since
        for threads, token in self._pages(since, checkpoint.get("page")):
            newest = max([newest, *map(_published, threads)])
            resume = (
                {"since": since, "newest": newest, "page": token} if token else {"since": newest}
            )
            yield from self._with_replies(threads, resume)

    def review(self, store: Store) -> Batches:
        """This also finds new replies to older threads, which do not move up the list."""
        if (missing := self.latest(store)).is_empty():
            return
        for threads, _ in self._pages(missing["created_at"].dt.epoch("s")[0]):
            for batch in self._with_replies(threads):
                missing = missing.join(batch.posts, on="key", how="anti")
                yield batch
        for some in missing.iter_slices(_IDS_A_REQUEST):
            videos = dict(some.select("id", "thread_id").rows())
            found = self._look_up(list(videos))
            for comment in found:
                comment["snippet"]["videoId"] = videos.pop(comment["id"], None)
            yield Batch(keyed(API, found), deleted=list(videos))

    def _pages(
        self, since: float, token: str | None = None
    ) -> Iterator[tuple[list[Record], str | None]]:
        """Pages of threads back to that time, each with the token of the next, if it is needed."""
        wanted = {"part": "snippet,replies", "order": "time", "maxResults": 100} | self._subject
        may_restart = True
        while True:
            try:
                page = self.get("commentThreads", **wanted, textFormat="plainText", pageToken=token)
            except RefusalError as error:
                if error.code != "invalidPageToken" or not may_restart:
                    raise
                token, may_restart = None, False
                continue
            threads = page.get("items", [])
            # The last is the one to go by, since an old one may be pinned to the top.
            is_far_enough = threads and _published(threads[-1]) < since
            token = None if is_far_enough else page.get("nextPageToken")
            yield threads, token
            if not token:
                return

    def _with_replies(self, threads: list[Record], checkpoint: Checkpoint | None = None) -> Batches:
        """A thread brings at most five replies. The rest cost quota, so they are read on change."""
        counts = {}
        for thread in threads:
            total = thread["snippet"].get("totalReplyCount", 0)
            given = len(part(thread, "replies", "comments") or ())
            if total > given and total != self._replies_read.get(thread["id"]):
                thread["replies"] = {"comments": list(self._replies(thread["id"]))}
                counts[thread["id"]] = total
        yield Batch(keyed(API, threads[::-1]), checkpoint)
        if len(self._replies_read) > _MOST_REMEMBERED:
            self._replies_read.clear()
        self._replies_read |= counts

    def _replies(self, parent: str) -> Iterator[Record]:
        page: Record = {}
        while not page or page.get("nextPageToken"):
            page = self._comments(
                parentId=parent, maxResults=100, pageToken=page.get("nextPageToken")
            )
            yield from page.get("items", ())
            if not page:
                return

    def _look_up(self, ids: Sequence[str]) -> list[Record]:
        if (page := self._comments(id=",".join(ids))) or len(ids) == 1:
            return list(page.get("items", ()))
        # One that is gone may have spoiled the request for the others.
        return self._look_up(ids[::2]) + self._look_up(ids[1::2])

    def _comments(self, **wanted: object) -> Record:
        """Empty if what was asked for is gone."""
        try:
            page = self.get("comments", part="snippet", textFormat="plainText", **wanted)
            return {"items": [], **page}
        except RefusalError as error:
            if error.code != "commentNotFound":
                raise
            return {}

    def credentials(self) -> dict[str, dict[str, str]]:
        return {"params": {"key": self.token}}

    def diagnose(self, reply: Reply) -> Exception:
        said, reason = (
            part(reply.body, "error", *at) for at in (["message"], ["errors", 0, "reason"])
        )
        match reason:
            case "quotaExceeded" | "dailyLimitExceeded":
                return RateLimitError(
                    "YouTube's quota for the day is used up.", _pacific_midnight()
                )
            case "rateLimitExceeded" | "userRateLimitExceeded":
                return self.rate_limit()
            case "processingFailure":
                return TemporaryError("YouTube failed to process a request.")
            case "commentsDisabled" | "videoNotFound" | "channelNotFound":
                return self.refusal(reason, reason, "Check the id, and that comments are on.")
        return self.usual_failure(reply, said, reason)


def _published(thread: Record) -> float:
    written = thread["snippet"]["topLevelComment"]["snippet"]["publishedAt"]
    return datetime.fromisoformat(written).timestamp()


def _pacific_midnight() -> float:
    zone = ZoneInfo("America/Los_Angeles")
    return datetime.combine(datetime.now(zone) + timedelta(days=1), time(), zone).timestamp()
