"""Inputs unlike the tweets that Hubbub was tuned on, each beside the peers for that job.

Run as `python -m benchmarks.inputs [texts | long_texts | files | tables]`.
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import polars as pl

import hubbub
from benchmarks import peers, watching
from benchmarks.common import HUBBUB, print_table, rows, run, seconds
from benchmarks.speed import fast, rate

Line = tuple[object, ...]

MANY = 300_000
VADER_ON_PANDAS = """
import sys, pandas
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer
path, score = sys.argv[1], SentimentIntensityAnalyzer().polarity_scores
posts = pandas.read_csv(path) if path.endswith("csv") else pandas.read_json(path, lines=True)
posts["score"] = [score(text)["compound"] for text in posts["text"]]
posts.to_parquet(path + ".parquet")
"""


def texts(_: Path) -> Iterator[Line]:
    fasttext = peers.fasttext_on_all_cores()
    yield "fast model", "posts/s", "times fastText", "with CLD2", "VADER", "TextBlob"
    tweets = watching.tweets()
    for name, given in {
        "Reddit comments": _comments(over=0),
        "those over 300 characters": _comments(over=300),
        "Korean": rows("korean/ko_nsmc_test")["text"],
        "mostly foreign tweets": rows("language/tweetlid")["text"],
        "a pandas frame": watching.posts(0, MANY).to_pandas(),
        "a list of 1,000": tweets.head(1_000).to_list(),
    }.items():
        plain = list(given["text"] if isinstance(given, pd.DataFrame) else given)
        ours = rate(fast, given, repeats=5)
        theirs = (
            rate(fasttext, plain, repeats=3),
            rate(peers.fasttext_on_all_cores(behind_cld2=True), plain, repeats=2),
            *(
                rate(peer, plain[:: len(plain) // 1_000])
                for peer in (peers.vader(), peers.textblob)
            ),
        )
        yield name, ours, *(ours / each for each in theirs)

    def singly(label):
        return rate(lambda some: [label([text]) for text in some], tweets.head(1_000), repeats=2)

    ours = singly(fast)
    yield (
        "one a call",
        ours,
        None,
        None,
        *(ours / singly(p) for p in (peers.vader(), peers.textblob)),
    )


def long_texts(_: Path) -> Iterator[Line]:
    yield "comments of over 300 characters", "posts/s", "accurate model's ratio"
    long = _comments(over=300)
    ours, some = rate(hubbub.label, long.head(1_000)), long.head(64).to_list()
    yield "accurate", ours, None
    for name, peer in (("transformers", peers.roberta(8)), ("ONNX", peers.roberta_in_onnx(some))):
        yield f"RoBERTa in {name}", (theirs := rate(peer, some)), ours / theirs


def _comments(*, over: int) -> pl.Series:
    comments = rows("threads/threads_reddit_college")["text"]
    return comments.filter(comments.str.len_chars() > over)


def files(folder: Path) -> Iterator[Line]:
    yield "hubbub label --model fast", "posts", "s", "peak MB", "pandas and VADER, s", "ratio"
    wide = [pl.col("author").alias(f"field {at}") for at in range(100)]
    nested = pl.struct("author", about=pl.struct("id", "created_at"))
    for name, change in {
        "plain.csv": lambda posts: posts,
        "wide.csv": lambda posts: posts.with_columns(wide),
        "nested.jsonl": lambda posts: posts.select("text", user=nested),
    }.items():
        for size in (1, 1_000, MANY):
            watching.fill(path := folder / f"{size}-{name}", size, change)
            label = (*HUBBUB, "label", path, "--model", "fast", "-o", folder / "out.parquet")
            ours, peak = min(run(*label) for _ in range(2))
            theirs, _ = run(sys.executable, "-c", VADER_ON_PANDAS, path)
            yield name, f"{size:,}", ours, peak, theirs, theirs / ours


def tables(folder: Path) -> Iterator[Line]:
    from quapy.method.aggregative import EMQ
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    from benchmarks.quantifying import validation_posts
    from benchmarks.shares import classes, quapy

    yield "a million posts", "s", "peer", "s", "ratio"
    watching.fill(path := folder / "posts.csv", 1_000_000)
    posts = fast(hubbub.read(path)).with_columns(group=pl.col("created_at").dt.hour())
    frame, em = posts.to_pandas(), quapy(EMQ, validation_posts())
    train = rows("sentiment/tweeteval_sentiment", "train")
    words = TfidfVectorizer(min_df=2)
    own = EMQ(LogisticRegression()).fit(words.fit_transform(train["text"]), classes(train))
    for name, ours, peer, theirs in (
        (
            "shares of texts",
            partial(hubbub.shares, posts["text"], model="fast"),
            "QuaPy's EMQ on tf-idf",
            lambda: own.predict(words.transform(posts["text"])),
        ),
        ("read", partial(hubbub.read, path), "pandas", partial(pd.read_csv, path, parse_dates=[1])),
        (
            "write",
            partial(hubbub.write, posts, folder / "a.csv"),
            "pandas",
            partial(frame.to_csv, folder / "b.csv"),
        ),
        (
            "shares of labelled posts",
            partial(hubbub.shares, posts, by="group"),
            "QuaPy's EMQ",
            partial(em, posts.drop_nulls("sentiment")),
        ),
    ):
        took, other = seconds(ours, repeats=2), seconds(theirs)
        yield name, took, peer, other, other / took


def main(name: str | None = None) -> None:
    parts = {part.__name__: part for part in (texts, long_texts, files, tables)}
    fast(["Compiled before anything is timed."])
    for part in [parts[name]] if name else parts.values():
        with TemporaryDirectory() as folder:
            lines = part(Path(folder))
            print_table(next(lines), lines)


if __name__ == "__main__":
    main(*sys.argv[1:])
