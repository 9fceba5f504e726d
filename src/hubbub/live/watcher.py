"""The watcher: a thread for each source, and one each to label, to check alerts and to send."""

import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from hubbub.errors import HubbubError
from hubbub.live import health
from hubbub.live.alerts.delivery import Courier, undelivered
from hubbub.live.alerts.incidents import Lookout
from hubbub.live.database import StoreError
from hubbub.live.feeds import API, Feed, Setup, feed_for
from hubbub.live.feeds.files import Files
from hubbub.live.feeds.replay import Replay
from hubbub.live.following import Follower
from hubbub.live.labelling import FirstPass, SecondPass
from hubbub.live.plan import Plan
from hubbub.live.rollups import DAY
from hubbub.live.store import Store

_TICK_SECONDS = 0.1
_CHECK_SECONDS, _IDLE_CHECK_SECONDS = 1, 60
_CHECKING_SHARE = 0.05  # Of one core, at most.
_PARTING_SECONDS = 3  # For a request that is under way.
_LONG_BACKLOG = 10_000
_LAST_DELIVERIES = (0, 1, 2)  # The seconds before each.


class Watcher:
    """Whatever is wrong with the plan is refused on building one, before the store is touched."""

    def __init__(self, plan: Plan, say: Callable[[str], Any] = lambda line: None) -> None:
        self.plan, self._say = plan, say
        self.setup = Setup(
            once=plan.once, speed=plan.pace, x_cap=plan.x_cap, reading=plan.reading, say=say
        )
        self.feeds: list[Feed] = [
            feed_for(name, replace(self.setup, interval=interval))
            for name, interval in plan.intervals.items()
            if name != API
        ]
        self._second_pass = SecondPass(plan.model, plan.reasons, plan.typed_topics)
        self._courier = Courier(plan.notify, say)
        self._followers: list[Follower] = []
        self._is_behind = False
        self._fault: BaseException | None = None

    @property
    def changes(self) -> Counter[str]:
        """How many posts were `added`, `edited` and `deleted`."""
        return sum((follower.changes for follower in self._followers), Counter[str]())

    @property
    def failed(self) -> list[str]:
        return [each.feed.name for each in self._followers if each.state == health.FAILED]

    def stop(self) -> None:
        self.setup.stop.set()

    def run(self) -> None:
        """Until every source has ended and all is labelled and checked, or until `stop`."""
        with Store(self.plan.store, create=True) as store, _sole_watcher(store.path):
            lookout = self._prepare(store)
            following = [self._start(follower.run) for follower in self._followers]
            helping = [
                self._start(job, store, lookout) for job in (self._label, self._check, self._send)
            ]
            try:
                is_done = self._supervise(store, following)
            finally:
                self.stop()
                for follower, thread in zip(self._followers, following, strict=True):
                    thread.join(_PARTING_SECONDS if follower.feed.is_remote else None)
                for thread in helping:
                    thread.join()
            if self._fault:
                raise self._fault
            if is_done:
                self._finish(store, lookout)

    def _prepare(self, store: Store) -> Lookout:
        plan, settings = self.plan, self._second_pass.settings
        follows_clock = any(feed.is_remote for feed in self.feeds)
        times = {"timezone": plan.timezone, "thread_period": plan.thread_period}
        store.save_settings(settings | times | {"follows_clock": follows_clock})
        if not plan.once:
            health.retire(store, keep=[feed.name for feed in self.feeds])
        if plan.relabel:
            store.label_again()
        self._followers = [Follower(feed, store, FirstPass.of(store)) for feed in self.feeds]
        return Lookout(
            store=store,
            rules=plan.rules,
            model=self._second_pass.model,
            destinations=self._courier.destinations,
            timezone=plan.timezone,
            link=plan.dashboard,
            is_replay=not follows_clock and any(isinstance(feed, Replay) for feed in self.feeds),
            say=self._say,
        )

    def _supervise(self, store: Store, following: Sequence[threading.Thread]) -> bool:
        """Wait, and return whether the work came to its end."""
        beaten, takes_posts = time.monotonic(), API in self.plan.intervals and not self.plan.once
        while not self.setup.stop.wait(_TICK_SECONDS):
            if not (takes_posts or any(t.is_alive() for t in following) or len(store.waiting(1))):
                return True
            if time.monotonic() > beaten + health.HEARTBEAT_SECONDS:
                beaten = time.monotonic()
                self._tell_backlog(store)
                health.beat(
                    store, (f.feed.name for f in self._followers if f.state in health.RUNNING)
                )
        return False

    def _tell_backlog(self, store: Store) -> None:
        waiting = store.value("SELECT total(posts) FROM totals WHERE size = ? AND waiting", DAY)
        if waiting >= _LONG_BACKLOG and not self._is_behind:
            self._say(
                f"{waiting:,.0f} posts are kept with quick labels, and wait for better ones. "
                "With --model fast none would wait."
            )
        self._is_behind = waiting >= (1 if self._is_behind else _LONG_BACKLOG)

    def _label(self, store: Store, _: Lookout) -> None:
        while not self.setup.stop.is_set():
            if not self._second_pass.take_turn(store):
                self.setup.stop.wait(_TICK_SECONDS)

    def _check(self, store: Store, lookout: Lookout) -> None:
        revision, begun, wait = None, 0.0, float(_CHECK_SECONDS)
        files = [each for each in self._followers if isinstance(each.feed, Files)]
        while not self.setup.stop.wait(wait):
            # The middle of a file that is still being read must not be taken for now.
            if self.plan.once or not all(each.has_polled for each in files):
                continue
            is_stale = time.monotonic() > begun + _IDLE_CHECK_SECONDS
            if revision != (revision := store.revision) or is_stale:
                begun, used = time.monotonic(), time.thread_time()
                self._try_check(lookout)
                wait = min(max(_CHECK_SECONDS, (time.thread_time() - used) / _CHECKING_SHARE), 10)

    def _try_check(self, lookout: Lookout) -> None:
        """A fault in judging must not stop the collecting."""
        try:
            lookout.check(self.setup.stop)
        except StoreError:
            raise
        except Exception as error:
            self._say(f"The alerts could not be checked ({type(error).__name__}: {error}).")

    def _send(self, store: Store, _: Lookout) -> None:
        while not self.setup.stop.wait(2 * _TICK_SECONDS):
            self._courier.deliver(store)

    def _finish(self, store: Store, lookout: Lookout) -> None:
        lookout.check()
        for wait in _LAST_DELIVERIES:
            if undelivered(store):
                time.sleep(wait)
                self._courier.deliver(store, at_once=True)
        if left := undelivered(store):
            self._say(f"Messages that wait in the store for the next run: {left:,}.")

    def _start(self, job: Callable[..., None], *arguments: object) -> threading.Thread:
        def guarded() -> None:
            try:
                job(*arguments)
            except BaseException as error:
                self._fault = self._fault or error
                self.stop()

        thread = threading.Thread(target=guarded, daemon=True)
        thread.start()
        return thread


@contextmanager
def _sole_watcher(store: Path) -> Iterator[None]:
    """A second would pay for the same posts and send the same alerts. A kill frees the lock."""
    path = Path(f"{store.resolve()}-lock")
    lock = sqlite3.connect(path, timeout=1, isolation_level=None)
    with ExitStack() as parting:
        parting.callback(lock.close)
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise HubbubError(
                f"Another watcher is writing to {store}. Give one watcher all the sources."
            ) from None
        try:
            yield
        finally:
            with suppress(OSError):  # Windows removes no file that is open.
                path.unlink()
