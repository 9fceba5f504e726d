"""The forecast's backtests beside the paper's method and the last value, and its speed."""

import argparse
from collections.abc import Iterator

import numpy as np
import polars as pl
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import hubbub
from benchmarks.common import print_table, rows, seconds

SETS = {"Reddit": "threads_reddit_college", "Facebook": "threads_facebook_tran2016"}
TARGETS = {
    "Reddit": "0.62 of nearest, 0.85 of last, cover 0.87 to 0.93",
    "Facebook": "1.00 of last; the paper has 0.008 with VADER",
}


def with_vader(posts: pl.DataFrame) -> pl.DataFrame:
    scores = pl.DataFrame(map(SentimentIntensityAnalyzer().polarity_scores, posts["text"]))
    return posts.hstack(scores.select(p_negative="neg", p_neutral="neu", p_positive="pos"))


def backtests(labelled: dict[tuple[str, str], pl.DataFrame]) -> Iterator[tuple[object, ...]]:
    for (name, scorer), posts in labelled.items():
        scores = hubbub.forecast(posts, backtest=True)
        for sentiment in ("both", "positive"):
            found = scores.filter(sentiment=sentiment)
            errors = (f"{error:.4f}" for error in found["error"])
            ours = found.select("vs_nearest", "vs_last", "coverage").row(0)
            yield name, found["threads"][0], scorer, sentiment, *errors, *ours, TARGETS[name]


def speed(posts: pl.DataFrame, count: int = 100_000) -> tuple[object, ...]:
    """Copies of real threads, observed for five periods."""
    kept = posts.select("text", "thread_id", "^.*created_at$", "^p_(neg|neu|pos).*$")
    copies = pl.DataFrame({"copy": np.arange(-(-count // posts["thread_id"].n_unique()))})
    many = copies.join(kept, how="cross").with_columns(
        thread_id=pl.format("{} {}", "thread_id", "copy")
    )
    took = seconds(lambda: hubbub.forecast(many, observed=5))
    return f"{many['thread_id'].n_unique():,}", f"{len(many):,}", took, "under 10"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="fast", help="The accurate one takes minutes.")
    model = parser.parse_known_args()[0].model
    labelled = {}
    for name, file in SETS.items():
        posts = rows(f"threads/{file}")
        labelled[name, model] = hubbub.label(posts, model=model)
        labelled[name, "VADER"] = with_vader(posts)
    header = ["set", "threads", "scores", "curves", "pooled", "nearest", "last"]
    print_table([*header, "of nearest", "of last", "cover", "target"], backtests(labelled))
    print_table(["threads", "comments", "seconds", "target"], [speed(labelled["Reddit", model])])


if __name__ == "__main__":
    main()
