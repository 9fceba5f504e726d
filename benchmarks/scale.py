"""Every command from one post to ten million, and other kinds of input beside their peers.

Run as `python -m benchmarks.scale [commands [LARGEST] | inputs | http]`.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory

import polars as pl

import hubbub
from benchmarks import peers, watching
from benchmarks.common import HUBBUB, print_table, rows, run, seconds
from benchmarks.speed import fast, rate

Line = tuple[object, ...]

SIZES = (1, 1_000, 1_000_000, 10_000_000)
MOST_FOR_ACCURATE = 100_000
VADER_ON_PANDAS = """
import sys, pandas
from benchmarks.peers import vader
path, text = sys.argv[1:]
posts = pandas.read_csv(path) if path.endswith("csv") else pandas.read_json(path, lines=True)
posts["sentiment"] = vader()(posts[text].tolist())
posts.astype(str).to_parquet(path + ".parquet")
"""


def commands(folder: Path, largest: str = str(SIZES[-1])) -> Iterator[Line]:
    """Each cell is seconds and peak MB. A command may refuse an input that is too small for it."""
    sizes = [size for size in SIZES if size <= int(largest)]
    yield "hubbub, by posts", *(f"{size:,}" for size in sizes)
    for size in {*sizes, min(sizes[-1], MOST_FOR_ACCURATE)}:
        watching.fill(folder / f"{size}.csv", size)
    watching.posts(0, sizes[-1]).select("created_at").gather_every(100).write_csv(
        folder / "events.csv"
    )
    table = ("-o", folder / "out.parquet")
    quick = ("--model", "fast")
    for name, options in {
        "label --model fast": table,
        "label": table,
        "shares --every 1d": table,
        "sample": table,
        "themes": table,
        "spikes": table,
        "report": ("-o", folder / "out.html"),
        "compare --topic=coffee --topic=tea": table,
        "forecast": (*quick, *table),
        "risk": (*quick, "--every", "1h", "--outcome", folder / "events.csv", *table),
    }.items():
        capped = dict.fromkeys(min(s, MOST_FOR_ACCURATE) if name == "label" else s for s in sizes)
        command, *typed = name.split()
        yield name, *(_cell(command, folder / f"{size}.csv", *typed, *options) for size in capped)
    yield "--help", _cell("--help")


def _cell(*arguments: str | Path) -> str:
    try:
        return "{:.2f} s, {:,.0f} MB".format(*run(*HUBBUB, *arguments))
    except CalledProcessError:
        return "refused"


def inputs(folder: Path) -> Iterator[Line]:
    yield "fast model", "posts/s", "peer", "posts/s", "ratio"
    comments = rows("threads/threads_reddit_college")["text"].drop_nulls()
    kinds = {
        "long Reddit comments": comments.filter(comments.str.len_chars() > 300),
        "Korean": rows("korean/ko_nsmc_test")["text"],
        "mostly foreign": rows("language/tweetlid")["text"],
    }
    for name, texts in kinds.items():
        ours, theirs = (
            rate(fast, texts, repeats=3),
            rate(peers.fasttext_on_all_cores(), texts.to_list()),
        )
        yield name, ours, "fastText, every core", theirs, ours / theirs

    posts = watching.posts(0, 100_000)
    ours, theirs = (
        rate(fast, posts.to_pandas(), repeats=3),
        rate(peers.textblob_kinds, posts["text"].head(5000).to_list()),
    )
    yield "a pandas frame", ours, "TextBlob", theirs, ours / theirs

    wide = posts.with_columns(pl.col("author").alias(f"field {at}") for at in range(100))
    wide.write_csv(folder / "wide.csv")
    posts.select(
        "text", user=pl.struct("author", about=pl.struct("id", "created_at"))
    ).write_ndjson(folder / "nested.jsonl")
    for name in ("wide.csv", "nested.jsonl"):
        took, _ = run(
            *HUBBUB, "label", folder / name, "--model", "fast", "-o", folder / "out.parquet"
        )
        theirs, _ = run(sys.executable, "-c", VADER_ON_PANDAS, folder / name, "text")
        yield (
            f"{name}, whole command",
            len(posts) / took,
            "pandas and VADER",
            len(posts) / theirs,
            theirs / took,
        )


def http(folder: Path) -> Iterator[Line]:
    yield "POST /api/label", "1 text, s", "1,000 texts, s"
    with watching.serving(folder / "posts.hubbub") as (_, client):

        def ask(model: str, size: int) -> float:
            body = {"texts": watching.tweets().head(size).to_list(), "model": model}
            return seconds(
                lambda: client.post("/api/label", json=body).raise_for_status(), repeats=3
            )

        for model in ("fast", "accurate"):
            yield model, ask(model, 1), ask(model, 1_000)


def main(name: str | None = None, *options: str) -> None:
    parts = {part.__name__: part for part in (commands, inputs, http)}
    hubbub.label("Compiled before anything is timed.", model="fast")
    for part in [parts[name]] if name else parts.values():
        with TemporaryDirectory() as folder:
            lines = part(Path(folder), *options)
            print_table(next(lines), lines)


if __name__ == "__main__":
    main(*sys.argv[1:])
