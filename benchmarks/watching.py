"""What the live benchmarks share: posts to write, and commands that keep running."""

import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import httpx
import polars as pl

from benchmarks.common import HUBBUB, rows
from hubbub.live.store import Store

START = datetime(2026, 3, 2, tzinfo=UTC)
MICROSECONDS_APART = 259_200  # Ten million posts in 30 days.


@cache
def tweets() -> pl.Series:
    return rows("unlabelled/pool_sentiment140")["text"].drop_nulls().head(500_000)


def posts(first: int, count: int) -> pl.DataFrame:
    """Ids rise as X's do. A fifth of the posts are comments, in threads of 200."""
    at = pl.int_range(first, first + count, eager=True)
    return pl.select(
        id=(at + 10**18 + 1).cast(pl.String),
        created_at=pl.lit(START) + pl.duration(microseconds=at * MICROSECONDS_APART),
        author="user" + (at * 7_919 % 1_000_003).cast(pl.String),
        thread_id=pl.when(at % 5 == 0).then(pl.format("t{}-{}", at // 50_000, at % 250)),
        text=tweets().gather(at % len(tweets())),
    )


def append(path: Path, table: pl.DataFrame) -> None:
    with path.open("ab") as file:
        is_csv = path.suffix == ".csv"
        text = table.write_csv(include_header=not file.tell()) if is_csv else table.write_ndjson()
        file.write(text.encode())


def fill(path: Path, count: int, change=lambda table: table) -> None:
    for first in range(0, count, 500_000):
        append(path, change(posts(first, min(count - first, 500_000))))


def stored(store: Path) -> int:
    with Store(store, create=True) as opened:
        return opened.value("SELECT max(number) FROM posts") or 0


@contextmanager
def running(*arguments: object) -> Iterator[subprocess.Popen]:
    command = [*HUBBUB, *map(str, arguments)]
    said = subprocess.PIPE if arguments[0] == "serve" else subprocess.DEVNULL
    with subprocess.Popen(command, stderr=said, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.communicate()


def ingest(file: Path, store: Path, count: int, *options: str) -> tuple[float, float, float]:
    """Posts a second from the first commit to the last, the same with start-up, and peak MB."""
    marks, peak, begun = {stored(store): 0.0}, 0.0, time.monotonic()
    with running("watch", file, "--store", store, *options) as watcher:
        while max(marks) < count:
            assert watcher.poll() is None, "The watcher failed."
            time.sleep(0.1)
            marks.setdefault(stored(store), time.monotonic())
            peak = max(peak, resident(watcher))
    _, first, *_ = marks
    return (count - first) / (marks[count] - marks[first]), count / (marks[count] - begun), peak


@contextmanager
def serving(store: Path) -> Iterator[tuple[subprocess.Popen, httpx.Client]]:
    stored(store)
    with running("serve", "--store", store, "--port", 0) as server:
        address = server.stderr.readline().split(" at ")[1].split(". ")[0]
        with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
            yield server, client


def fetch(client: httpx.Client, panel: str) -> None:
    client.get(f"/panels/{panel}").raise_for_status()


@contextmanager
def writing(path: Path, first: int, rate: int) -> Iterator[None]:
    """Add `rate` posts a second to the file."""
    stop, begun = threading.Event(), time.monotonic()

    def write(done: int = 0) -> None:
        while not stop.wait(0.25):
            due = int((time.monotonic() - begun) * rate)
            append(path, posts(first + done, due - done))
            done = due

    (thread := threading.Thread(target=write)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def resident(process: subprocess.Popen) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024
