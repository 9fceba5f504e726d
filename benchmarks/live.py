"""The watcher, the store and the dashboard: `python -m benchmarks.live [NAME [SIZE]]`.

Each benchmark runs the real commands on public tweets, with made-up ids, authors and times.
"""

import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.common import HUBBUB, print_table, run, seconds
from benchmarks.watching import (
    append,
    fetch,
    fill,
    ingest,
    posts,
    resident,
    running,
    serving,
    stored,
    writing,
)
from hubbub.live.database import insert
from hubbub.live.store import Store

Line = tuple[object, ...]

FAST = ("--model", "fast", "--alert", "jump")  # Made-up threads would cross by chance.
LABELS = ("--reasons", "airline", "--topic", "work", "--topic", "home")
QUERIES = (
    *("overview", "overview?last=1h", "overview?last=24h", "overview?last=7d"),
    *("overview?sentiment=negative&topic=work", "overview?q=tomorrow", "health", "latest"),
    *("threads", "posts", "posts?reason=lost_luggage&until=2026-03-03", "posts?q=zeppelin"),
    *("review", "sample"),
)


def engines(folder: Path, size: int = 200_000) -> Iterator[Line]:
    import duckdb

    yield "engine", "posts per CPU second", "CPU ms for one post", "another process can read"
    columns = "id TEXT UNIQUE, created_at BIGINT, author TEXT, thread_id TEXT, text TEXT"
    create = f"CREATE TABLE posts ({columns})"
    table = posts(0, size + 100).with_columns(pl.col("created_at").dt.epoch("us"))
    lite, duck = sqlite3.connect(folder / "sqlite"), duckdb.connect(folder / "duckdb")
    lite.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {create}")
    duck.execute(create)

    def into_sqlite(batch: pl.DataFrame) -> None:
        with lite:
            insert(lite, "posts", batch)

    def into_duckdb(batch: pl.DataFrame) -> None:
        duck.from_arrow(batch.to_arrow()).insert_into("posts")

    for name, module, add, reading in (
        ("sqlite", "sqlite3", into_sqlite, ""),
        ("duckdb", "duckdb", into_duckdb, "read_only=True"),
    ):
        used = []
        for part, step in ((table[:size], 25_000), (table[size:], 1)):
            before = time.process_time()
            for batch in part.iter_slices(step):
                add(batch)
            used.append((time.process_time() - before) / len(part))
        code = f"import {module}; {module}.connect({str(folder / name)!r}, {reading})"
        reader = subprocess.run(
            [sys.executable, "-c", f"{code}.execute('SELECT * FROM posts')"], capture_output=True
        )
        yield name, 1 / used[0], 1_000 * used[1], "no" if reader.returncode else "yes"


def throughput(folder: Path, size: int = 2_000_000) -> Iterator[Line]:
    yield (
        f"{size:,} posts into a store, fast model",
        "posts/s",
        "with start-up",
        "peak MB",
        "bytes a post",
    )
    shuffled = pl.col("id").hash().cast(pl.String)
    for name, change in {
        "CSV, ids that rise": lambda table: table,
        "JSON Lines, ids that rise": lambda table: table,
        "CSV, no ids": lambda table: table.drop("id"),
        "CSV, random ids": lambda table: table.with_columns(shuffled),
    }.items():
        file, store = (
            folder / f"posts.{'csv' if 'CSV' in name else 'jsonl'}",
            folder / "posts.hubbub",
        )
        fill(file, size, change)
        yield name, *ingest(file, store, size, *FAST), store.stat().st_size / size
        file.unlink()
        store.unlink()


def latency(folder: Path, size: int = 200) -> Iterator[Line]:
    from playwright.sync_api import sync_playwright

    yield "a new line in a file to the open dashboard", "median s", "95th percentile s", "worst s"
    noting = r"""() => {
        window.seen = {};
        new MutationObserver(() => {
            for (const [mark] of document.querySelector("#latest").textContent.matchAll(/mark\d+/g))
                seen[mark] ??= Date.now() / 1000;
        }).observe(document.querySelector("aside"), { childList: true, subtree: true });
    }"""
    file, store, past = folder / "posts.csv", folder / "posts.hubbub", 5 * size
    append(file, posts(0, past))
    with (
        serving(store) as (_, client),
        running("watch", file, "--store", store),
        sync_playwright() as playwright,
    ):
        while (status := client.get("/api/status").json())["posts"] < past or status["waiting"]:
            time.sleep(0.5)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.goto(str(client.base_url))
        page.wait_for_selector("#themes", timeout=120_000)
        page.evaluate(noting)
        sent = {}
        for at in range(size):
            post = posts(past + at, 1).with_columns(text=f"mark{at} " + pl.col("text"))
            sent[f"mark{at}"] = time.time()
            append(file, post)
            time.sleep(random.uniform(0.1, 0.7))
        time.sleep(3)
        seen = page.evaluate("seen")
    delays = [seen.get(mark, np.inf) - when for mark, when in sent.items()]
    yield (
        f"{size} posts, default model",
        *map(float, np.quantile(delays, [0.5, 0.95, 1], method="higher")),
    )


def queries(folder: Path, size: int = 10_000_000, rate: int = 5_000) -> Iterator[Line]:
    yield f"on {size:,} posts, with {rate:,} a second coming in", "median s", "worst of 10 s"
    file, store = folder / "posts.csv", folder / "posts.hubbub"
    fill(file, size)
    filling, *_ = ingest(file, store, size, *FAST, *LABELS)
    yield f"filling it, with reasons and two topics: {filling:,.0f} posts/s", None, None
    with serving(store) as (_, client), running("watch", file, "--store", store, *FAST, *LABELS):
        for query in QUERIES:
            fetch(client, query)
        with writing(file, size, rate):
            while stored(store) == size:
                time.sleep(0.1)
            for query in (*QUERIES, "themes"):
                times = [seconds(partial(fetch, client, query)) for _ in range(10)]
                yield query, float(np.median(times)), max(times)


def kills(folder: Path, size: int = 100, backlog: int = 90_000) -> Iterator[Line]:
    """One source has ids. The other has none, and repeats its texts."""
    yield "kills", "with work left", "posts", "lost", "doubled", "totals off by"
    with_ids, without, store = (folder / name for name in ("a.csv", "b.csv", "posts.hubbub"))
    command, early, total = ("watch", with_ids, without, "--store", store, *FAST), 0, 0
    for turn in range(1, size + 1):
        before = stored(store)
        more = max(before + backlog - total, 0)
        append(with_ids, posts(total, more))
        append(without, posts(0, 100).select("text"))
        total += more + 100
        with running(*command) as watcher:
            # Most kills wait for the first commit, or nearly all would land in the imports.
            while turn % 5 and stored(store) == before:
                time.sleep(0.01)
            time.sleep(random.uniform(0, 0.4 if turn % 5 else 2))
            watcher.send_signal(signal.SIGKILL)
        early += stored(store) < total
    run(*HUBBUB, *command, "--once")
    written = pl.concat(
        (pl.read_csv(file, infer_schema=False) for file in (with_ids, without)), how="diagonal"
    )
    with closing(Store(store)) as opened:
        kept = opened.frame({"id": pl.String, "text": pl.String}, "SELECT id, text FROM posts")
        counted = opened.value("SELECT sum(posts) FROM totals WHERE size = 60")
    sides = [written.select("id", "text", copies=-1), kept.with_columns(copies=1)]
    surplus = pl.concat(sides).group_by("id", "text").sum()["copies"]
    yield (
        size,
        early,
        len(written),
        -surplus.clip(None, 0).sum(),
        surplus.clip(0).sum(),
        counted - len(kept),
    )


def memory(folder: Path, size: int = 1_200, rate: int = 4_000) -> Iterator[Line]:
    """`size` is in seconds. The posts come faster than the accurate model labels them."""
    yield "seconds", "posts", "waiting", "watcher MB", "server MB"
    file, store = folder / "posts.csv", folder / "posts.hubbub"
    append(file, posts(0, 1))
    with (
        serving(store) as (server, client),
        running("watch", file, "--store", store) as watcher,
        writing(file, 1, rate),
    ):
        begun = time.monotonic()
        for mark in range(size // 10, size + 1, size // 10):
            fetch(client, "themes")
            while time.monotonic() < begun + mark:
                for panel in ("overview", "health", "latest", "threads"):
                    fetch(client, panel)
                time.sleep(2)
            status = client.get("/api/status").json()
            yield mark, status["posts"], status["waiting"], *map(resident, (watcher, server))


def main(name: str | None = None, *sizes: str) -> None:
    every = {each.__name__: each for each in (engines, throughput, latency, queries, kills, memory)}
    if name not in (None, *every):
        sys.exit(f"Name one of: {', '.join(every)}.")
    random.seed(0)
    for benchmark in [every[name]] if name else every.values():
        with (
            TemporaryDirectory() as folder,
            closing(benchmark(Path(folder), *map(int, sizes))) as lines,
        ):
            print_table(next(lines), lines)


if __name__ == "__main__":
    main(*sys.argv[1:])
