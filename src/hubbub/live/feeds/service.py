"""What the feeds that poll a web service share: credentials, requests, limits and re-reading."""

import logging
import os
import re
import time
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple
from urllib.parse import quote, quote_plus

import httpx
import msgspec
import polars as pl

from hubbub.errors import HubbubError
from hubbub.files import json_values, limits
from hubbub.files.account import FileAccount
from hubbub.files.platforms.platform import Platform
from hubbub.live.feeds.feed import Batches, Feed, RateLimitError, Setup, TemporaryError
from hubbub.live.store import STORED, Checkpoint, Store

REREAD_POSTS = 2_000

# It logs each address, and some services take their credentials there.
logging.getLogger("httpx").setLevel(logging.WARNING)


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    values: list[Any]  # One for a JSON document, many for JSON Lines, none for anything else.

    @property
    def body(self) -> Any:
        return self.values[0] if self.values else {}


class RefusalError(HubbubError):
    """The service will not do this. `code` is its own word for why."""

    def __init__(self, message: str, code: object) -> None:
        super().__init__(message)
        self.code = code


class Service(Feed):
    is_remote = True
    title: str
    usual_address: str
    token_variable: str
    needs_token = True
    polls_a_review = 30

    def __init__(self, name: str, target: str, setup: Setup) -> None:
        super().__init__(name, target, setup)
        self.address = os.environ.get(f"{self.title.upper()}_URL", self.usual_address).rstrip("/")
        self.token = os.environ.get(self.token_variable, "").strip()
        if (self.needs_token or self.token) and not re.fullmatch("[!-~]+", self.token):
            raise HubbubError(
                f"{name} needs credentials. Set the environment variable {self.token_variable}."
            )
        self._client = httpx.Client(timeout=30, headers={"User-Agent": "hubbub"})
        self._polls, self._resting_until = 0, 0.0

    def poll(self, checkpoint: Checkpoint, store: Store) -> Batches:
        yield from self.collect(checkpoint, store)
        # Counted first, so that a review which keeps failing cannot hold up collecting.
        self._polls += 1
        if checkpoint and (self.setup.once or self._polls % self.polls_a_review == 1):
            yield from self.review(store)

    @abstractmethod
    def collect(self, checkpoint: Checkpoint, store: Store) -> Batches:
        """The new posts."""

    @abstractmethod
    def review(self, store: Store) -> Batches:
        """The edits and deletions, which polling for new posts does not show."""

    @abstractmethod
    def diagnose(self, reply: Reply) -> Exception:
        """What the service means by this failure."""

    def allowance_returns(self, reply: Reply) -> float | None:
        """When requests may go on, if this reply says that the rate limit is used up."""
        return None

    def credentials(self) -> dict[str, dict[str, str]]:
        return {"headers": {"Authorization": f"Bearer {self.token}"}} if self.token else {}

    def get(self, path: str, **parameters: object) -> Any:
        return self.ask("GET", path, parameters).body

    def ask(self, method: str, path: str, parameters: Mapping[str, object], **more: Any) -> Reply:
        if time.time() < self._resting_until:
            raise self.rate_limit(self._resting_until)
        secret = self.credentials()
        given = {name: value for name, value in parameters.items() if value is not None}
        more |= secret | {"params": given | secret.get("params", {})}
        reply = self.send(method, f"{self.address}/{path}", **more)
        with suppress(LookupError, TypeError, ValueError, AttributeError):  # A malformed header.
            self._resting_until = self.allowance_returns(reply) or 0
        if reply.status != httpx.codes.OK:
            raise self.diagnose(reply)
        if not reply.values:
            raise TemporaryError(f"{self.title} sent something other than JSON.")
        return reply

    def send(self, method: str, address: str, **more: Any) -> Reply:
        """A bare request. Its address may hold a secret, so no error repeats it."""
        content = bytearray()
        try:
            with self._client.stream(method, address, **more) as response:
                for piece in response.iter_bytes():
                    content += piece
                    if len(content) > limits.RECORD_BYTES:
                        raise TemporaryError(f"{self.title} sent a reply of over 64 MB.")
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            variable = f"{self.title.upper()}_URL"
            raise HubbubError(f"That is no web address. Check the source and {variable}.") from None
        except httpx.HTTPError as error:
            raise TemporaryError(f"{self.title} did not answer ({type(error).__name__}).") from None
        is_document = "json" in response.headers.get("content-type", "")
        one_line = [content.replace(b"\n", b" ")] if is_document else []
        values = next(filter(None, map(decoded, [*one_line, content])), [])
        return Reply(response.status_code, response.headers, values)

    def usual_failure(self, reply: Reply, said: object, code: object = None) -> Exception:
        """The failure that an HTTP status stands for, where the service says no better."""
        if reply.status == httpx.codes.TOO_MANY_REQUESTS:
            return self.rate_limit(retry_time(reply.headers))
        if reply.status >= httpx.codes.INTERNAL_SERVER_ERROR or reply.status == 408:
            return TemporaryError(f"{self.title} has a fault ({reply.status}).")
        return self.refusal(said or f"status {reply.status}", code or reply.status)

    def rate_limit(self, until: float | None = None) -> RateLimitError:
        until = until or (self._resting_until if self._resting_until > time.time() else None)
        return RateLimitError(f"{self.title}'s rate limit is used up.", until)

    def refusal(self, said: object, code: object, advice: str = "") -> RefusalError:
        advice = advice or f"Check the source and {self.token_variable}."
        said = self.without_secrets(str(said))[:300].rstrip(".")
        return RefusalError(f"{self.title} refused: {said}. {advice}", code)

    def without_secrets(self, text: str) -> str:
        for spelling in filter(None, (self.token, quote(self.token), quote_plus(self.token))):
            text = text.replace(spelling, "[secret]")
        return text

    def latest(self, store: Store, thread: str | None = None) -> pl.DataFrame:
        """The stored posts that a review covers, oldest first."""
        schema = {name: STORED[name] for name in ("key", "id", "thread_id", "created_at")}
        where = "source = ?" + (" AND thread_id = ?" if thread else "")
        query = (
            f"SELECT {', '.join(schema)} FROM posts WHERE {where} ORDER BY created_at DESC LIMIT ?"
        )
        return store.frame(
            schema, query, self.name, *filter(None, [thread]), REREAD_POSTS
        ).reverse()

    def close(self) -> None:
        self._client.close()


def keyed(platform: Platform, records: list[Any]) -> pl.DataFrame:
    """The posts of these records, known by the platform's own ids."""
    if not records:
        return pl.DataFrame(schema={"key": pl.String})
    return platform.posts(records).with_columns(key="id")


def decoded(lines: bytes | bytearray) -> list[Any]:
    """The values in JSON Lines, however carelessly they were written. Broken ones are left out."""
    try:
        text = lines.decode(errors="replace").encode()
        return json_values.lines(text, 1, msgspec.json.Decoder(), FileAccount(""))
    except HubbubError:  # Nested too deeply, which one post must not do to the rest.
        each = bytes(lines).splitlines()
        return [value for line in each for value in decoded(line)] if len(each) > 1 else []


def retry_time(headers: Mapping[str, str]) -> float | None:
    """What `Retry-After` says, in either of its forms."""
    said = headers.get("retry-after", "")
    with suppress(ValueError):
        return (
            time.time() + int(said) if said.isdigit() else parsedate_to_datetime(said).timestamp()
        )
    return None


def part(value: Any, *keys: str | int) -> Any:
    """What lies along these keys, or None: the body of a failure can have any shape."""
    for key in keys:
        try:
            value = value[key]
        except (LookupError, TypeError):
            return None
    return value
