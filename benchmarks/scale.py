"""Every command, function and HTTP route that takes posts, from one post to ten million.

Run as `python -m benchmarks.scale [commands | functions | http] [LARGEST]`.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory

import polars as pl

import hubbub
from benchmarks import watching
from benchmarks.common import HUBBUB, print_table, run, seconds

Line = tuple[object, ...]

SIZES = (1, 1_000, 1_000_000, 10_000_000)
FOR_ACCURATE = (1, 1_000, 10_000, 100_000)
FOR_TRAINING = (1, 1_000, 3_000, 30_000)
TOPICS = ("coffee", "tea")
COLUMNS = ("most posts", "1 post, s", "1,000", "a tenth", "most", "growth")


def month_of_posts(folder: Path, size: int) -> Path:
    """A CSV file of tweets over 30 days, with a `mood` to learn."""

    def spread(posts: pl.DataFrame) -> pl.DataFrame:
        since = (pl.col("created_at") - watching.START) * (SIZES[-1] // size)
        mood = hubbub.label(posts["text"], model="fast")["sentiment"]
        return posts.with_columns(created_at=watching.START + since, mood=mood)

    if not (path := folder / f"{size}.csv").exists():
        watching.fill(path, size, spread)
    return path


def row(name: str, sizes: tuple[int, ...], measure: Callable[[int], float]) -> Line:
    """Seconds at each size, and how many times as long the last took as the one before."""
    times: list[float | None] = []
    for size in sizes:
        try:
            times.append(measure(size))
        except (CalledProcessError, hubbub.HubbubError):
            times.append(None)
    growth = times[-1] / times[-2] if times[-1] and times[-2] else None
    return name, f"{sizes[-1]:,}", *(took or "too few" for took in times), growth


def commands(folder: Path, sizes: tuple[int, ...]) -> Iterator[Line]:
    yield "command", *COLUMNS, "peak MB"
    events = month_of_posts(folder, 3_000)
    table, model = f"-o {folder}/out.parquet", f"-o {folder}/model"
    peaks = []

    def measure(words: str, size: int) -> float:
        command, *options = words.format(size=size).split()
        took, peak = run(*HUBBUB, command, month_of_posts(folder, size), *options)
        peaks.append(peak)
        return took

    for name, output, chosen in (
        ("label --model fast", table, sizes),
        ("label", table, FOR_ACCURATE),
        ("shares --every 1d", table, sizes),
        ("sample", table, sizes),
        ("themes", table, sizes),
        ("spikes", table, sizes),
        ("report", f"-o {folder}/out.html", sizes),
        ("compare --topic {} --topic {}".format(*TOPICS), table, sizes),
        ("forecast --model fast", table, sizes),
        ("risk --model fast --every 1d", f"--outcome {events} {table}", sizes),
        ("evaluate --model fast --label mood", table, sizes),
        ("train --label mood", model, FOR_TRAINING),
        ("watch --model fast --once", f"--store {folder}/{{size}}.hubbub", sizes),
    ):
        yield *row(name, chosen, partial(measure, f"{name} {output}")), peaks[-1]
    yield "explain", 1, run(*HUBBUB, "explain", "The crew was lovely but we landed late")[0]
    yield "--help", None, run(*HUBBUB, "--help")[0]


def functions(folder: Path, sizes: tuple[int, ...]) -> Iterator[Line]:
    """All but `read` are given posts that are labelled already."""
    yield "function", *COLUMNS
    yield row("read", sizes, lambda size: _timed(hubbub.read, month_of_posts(folder, size)))
    posts = {
        size: hubbub.label(hubbub.read(month_of_posts(folder, size)), model="fast")
        for size in {*sizes, *FOR_ACCURATE}
    }
    events = posts[1_000].select("created_at")
    for name, work in {
        "label, fast": lambda x: hubbub.label(x["text"], model="fast"),
        "label": lambda x: hubbub.label(x["text"]),
        "write": lambda x: hubbub.write(x, folder / "out.csv"),
        "shares": lambda x: hubbub.shares(x, every="1d"),
        "sample": hubbub.sample,
        "themes": hubbub.themes,
        "spikes": hubbub.spikes,
        "report": lambda x: hubbub.report(x, folder / "out.html"),
        "compare": lambda x: hubbub.compare(x, TOPICS),
        "forecast": hubbub.forecast,
        "risk": lambda x: hubbub.risk(x, events, every="1d"),
        "evaluate": lambda x: hubbub.evaluate(x, label="mood", against="sentiment"),
    }.items():
        chosen = FOR_ACCURATE if name == "label" else sizes
        yield row(name, chosen, lambda size, work=work: _timed(work, posts[size]))


def _timed(work: Callable[[object], object], given: object) -> float:
    """The mean of up to ten runs, so that a short job meets as much noise as a long one."""
    times = [seconds(lambda: work(given))]
    while len(times) <= 10 and sum(times) < 10:
        times.append(seconds(lambda: work(given)))
    return fmean(times[1:] or times)  # The first pays for imports.


def http(folder: Path, sizes: tuple[int, ...]) -> Iterator[Line]:
    yield "POST", *COLUMNS

    def texts(model: str, posts: pl.DataFrame) -> dict:
        return {"texts": posts["text"].to_list(), "model": model}

    def new_posts(posts: pl.DataFrame) -> dict:
        rows = posts.drop("id").with_columns(pl.col("created_at").dt.to_string("%+"))
        return {"posts": rows.to_dicts()}

    def send(route: str, body: Callable[[pl.DataFrame], dict], most: int, size: int) -> float:
        bodies = (body(watching.posts(at, min(size, most))) for at in range(0, size, most))
        requests = (client.build_request("POST", route, json=each) for each in bodies)
        clock = _timed if size < most else lambda work, given: seconds(partial(work, given))
        return sum(clock(lambda r: client.send(r).raise_for_status(), r) for r in requests)

    with watching.serving(folder / "posts.hubbub") as (_, client):
        for name, body, most, chosen in (
            ("/api/label fast", partial(texts, "fast"), 10_000, sizes),
            ("/api/label accurate", partial(texts, "accurate"), 2_000, FOR_ACCURATE),
            ("/api/posts", new_posts, 10_000, sizes),
        ):
            yield row(name, chosen, partial(send, name.split()[0], body, most))


def main(name: str | None = None, largest: str = str(SIZES[-1])) -> None:
    parts = {part.__name__: part for part in (commands, functions, http)}
    sizes = (1, 1_000, int(largest) // 10, int(largest))
    with TemporaryDirectory() as folder:
        for part in [parts[name]] if name else parts.values():
            lines = part(Path(folder), sizes)
            print_table(next(lines), lines)


if __name__ == "__main__":
    main(*sys.argv[1:])
