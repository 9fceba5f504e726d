"""Labelling speed, beside the peers in the same run: `python -m benchmarks.speed`."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import hubbub
from benchmarks import peers
from benchmarks.common import DATA, HUBBUB, print_table, rows, run, seconds

Line = tuple[object, ...]


def rate(label, texts, *, repeats: int = 1) -> float:
    """Posts a second, once the first few have loaded whatever is needed."""
    label(texts[:20])
    return len(texts) / seconds(lambda: label(texts), repeats=repeats)


def fast(texts: pl.Series) -> pl.DataFrame:
    return hubbub.label(texts, model="fast")


def in_python(pool: pl.Series, vader: float) -> Iterator[Line]:
    ours = rate(fast, pool, repeats=3)
    theirs = rate(peers.fasttext_on_all_cores(), pool.to_list(), repeats=2)
    yield f"fast, {len(pool):,} posts", ours, "VADER, one process", vader, ours / vader
    yield "", ours, "fastText, every core", theirs, ours / theirs

    tweets = rows("sentiment/tweeteval_sentiment", "test")["text"]
    ours, some = rate(hubbub.label, tweets), tweets.sample(256, seed=0).to_list()
    robertas = {
        "RoBERTa-base in transformers": peers.roberta(1),
        "the same in sorted batches": peers.roberta(32),
        "the same in int8 ONNX": peers.roberta_in_onnx(some),
    }
    for name, peer in robertas.items():
        theirs = rate(peer, some)
        yield f"accurate, {len(tweets):,} tweets", ours, name, theirs, ours / theirs


def from_the_command_line(pool: pl.Series, vader: float) -> Iterator[Line]:
    with TemporaryDirectory() as folder:
        many, one, output = (Path(folder, name) for name in ("many.csv", "one.csv", "out.parquet"))
        pool.to_frame().write_csv(many)
        pool.head(1).to_frame().write_csv(one)
        for model in ("fast", "accurate"):
            runs = [run(*HUBBUB, "label", one, "--model", model, "-o", output) for _ in range(3)]
            yield f"one post, {model}", *min(runs), None
        took, peak = min(
            run(*HUBBUB, "label", many, "--model", "fast", "-o", output) for _ in range(2)
        )
        yield f"{len(pool):,} posts, CSV to Parquet, fast", took, peak, len(pool) / took / vader


def main() -> None:
    files = sorted((DATA / "unlabelled").glob("*.parquet"))
    pool = pl.concat(pl.read_parquet(file, columns=["text"]) for file in files)["text"]
    vader = rate(peers.vader(), pool.gather_every(10).to_list())
    print_table(["hubbub.label", "posts/s", "peer", "posts/s", "ratio"], in_python(pool, vader))
    header = ["hubbub label", "seconds", "peak MB", "times VADER"]
    print_table(header, from_the_command_line(pool, vader))


if __name__ == "__main__":
    main()
