"""Keep one feed going: label and commit what it gives, and come back after a fault."""

import random
import time
from collections import Counter
from contextlib import closing

from hubbub.errors import HubbubError
from hubbub.files.streams import ahead
from hubbub.live import health
from hubbub.live.database import StoreError
from hubbub.live.feeds.feed import Batch, Batches, Feed, RateLimitError, TemporaryError
from hubbub.live.labelling import FirstPass
from hubbub.live.store import Store

FIRST_WAIT, FIRST_LIMIT_WAIT, LONGEST_WAIT = 1.0, 60.0, 320.0
# With --once, a source is given up after this many faults in a row, or for a longer rate limit.
MOST_FAULTS, LONGEST_WAIT_ONCE = 4, 900

_LONGEST_LIMIT_SECONDS = 25 * 3_600
_SOUND_SECONDS = 60  # A connection that lasted this long was a recovery.


class Follower:
    def __init__(self, feed: Feed, store: Store, label: FirstPass) -> None:
        self.feed, self._store, self._label = feed, store, label
        self.changes = Counter[str]()
        self.state, self._detail, self._faults = "", "", 0
        self.has_polled = False

    def run(self) -> None:
        """Until the feed ends or fails for good, or the watcher stops."""
        stop = self.feed.setup.stop
        self._report(health.STARTING)
        with closing(self.feed):
            while (wait := self._attempt()) is not None:
                if stop.wait(wait):
                    self._report(health.STOPPED)
                    break

    def _attempt(self) -> float | None:
        """One poll, and how long to wait before the next, if there is to be one."""
        begun, setup = time.monotonic(), self.feed.setup
        try:
            self._poll()
        except StoreError:
            raise
        except HubbubError as error:
            self._report(health.FAILED, str(error))
            return None
        except Exception as error:
            if time.monotonic() > begun + _SOUND_SECONDS:
                self._faults = 0
            return 0 if setup.stop.is_set() else self._back_off(error)
        finally:
            self.has_polled = True
        if not setup.stop.is_set() and (setup.once or self.feed.is_finished):
            self._report(health.DONE, self.feed.why_finished)
            return None
        self._faults = 0
        self._report(health.UP)
        return self.feed.interval

    def _poll(self) -> None:
        feed = self.feed
        with closing(feed.poll(self._store.checkpoint(feed.name), self._store)) as batches:
            labelled = self._labelled(batches)
            for batch in ahead(labelled) if feed.reads_ahead else labelled:
                changes = self._store.commit(
                    feed.name, batch.posts, deleted=batch.deleted, checkpoint=batch.checkpoint
                )
                self.changes.update(changes._asdict())
                self._report(health.UP)
                if any(changes):
                    self._faults = 0

    def _labelled(self, batches: Batches) -> Batches:
        for batch in batches:
            yield Batch(self._label(batch.posts), batch.checkpoint, batch.deleted)
            if self.feed.setup.stop.is_set() and self.feed.can_resume:
                return

    def _back_off(self, error: Exception) -> float | None:
        detail = str(error)
        if not isinstance(error, TemporaryError):
            # It may quote a request, with its credentials.
            what = type(error).__name__ if self.feed.is_remote else repr(error)[:200]
            detail = f"It gave something that could not be read ({what})."
        state = health.WAITING if isinstance(error, RateLimitError) else health.RETRYING
        wait = _pause(error, self._faults)
        self._faults += 1
        if self.feed.setup.once and (self._faults > MOST_FAULTS or wait > LONGEST_WAIT_ONCE):
            self._report(health.FAILED, f"{detail} Try again later.")
            return None
        self._report(state, detail, then=f" Trying again in {wait:,.0f} s.")
        return wait

    def _report(self, state: str, detail: str = "", *, then: str = "") -> None:
        detail = self.feed.without_secrets(detail)
        if (state, detail) == (self.state, self._detail):
            return
        health.report(self._store, self.feed.name, state, detail)
        if detail or (self._detail and state == health.UP):
            self.feed.setup.say(f"{self.feed.name}: {detail or 'It is back.'}{then}")
        self.state, self._detail = state, detail


def _pause(error: Exception, earlier_faults: int) -> float:
    doubled = 2.0 ** min(earlier_faults, 20)
    usual = min(FIRST_WAIT * doubled, LONGEST_WAIT) * random.uniform(0.8, 1)
    if not isinstance(error, RateLimitError):
        return usual
    if error.until is None:
        return min(FIRST_LIMIT_WAIT * doubled, LONGEST_WAIT_ONCE)
    return min(max(error.until - time.time() + 0.5, usual), _LONGEST_LIMIT_SECONDS)
