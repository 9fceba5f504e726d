"""Rebuild the forecast's shipped priors: `python -m recipes.priors DATA`."""

from dataclasses import replace
from functools import reduce
from operator import add
from pathlib import Path
from typing import Annotated

import numpy as np
import polars as pl
import typer
from sklearn.cluster import KMeans

import hubbub
from hubbub.analyses.forecast import Layout, arrivals, pooled, shipped
from hubbub.analyses.forecast.comments import finished, threads_of
from hubbub.analyses.forecast.threads import Threads

SETS = ("threads_reddit_college", "threads_facebook_tran2016")
# The Reddit set has every thread with 15 comments in 5 periods, and 4% of the others.
CHOSEN_AT, CHOSEN_FROM, OTHERS_KEPT = 5, 15, 0.04
FACEBOOK_REPEATS = 10  # Its 23 threads are all there is of a second platform.
TYPICAL_CURVES = 80


def main(
    data: Annotated[Path, typer.Argument(help="The folder of public data sets.")],
    model: Annotated[str, typer.Option(help="The model that labels the comments.")] = "fast",
    output: Annotated[Path, typer.Option(help="Where the priors go.")] = shipped.FILE,
) -> None:
    """Learn how Reddit and Facebook threads go on from their first comments."""
    tables = (pl.read_parquet(data / "threads" / f"{name}.parquet") for name in SETS)
    labelled = (hubbub.label(table, model=model) for table in tables)
    reddit, facebook = (finished(threads_of(posts, Layout())[0]) for posts in labelled)

    # In thinner threads a curve mostly stays put, which says nothing about where it would go.
    lively = reddit[reddit.at(CHOSEN_AT).sizes >= 10]
    start = replace(pooled.BLANK, arrivals=arrival_weights(reddit, facebook))
    learned = pooled.learn(lively, np.array([5, 8, 12]), start.adapted_to(lively.at(CHOSEN_AT)))
    priors = replace(learned, arrivals=start.arrivals)
    output.write_text(shipped.as_text(priors, typical_curves(lively + facebook)), encoding="utf-8")


def arrival_weights(reddit: Threads, facebook: Threads) -> np.ndarray:
    # Before the age they were chosen at, only a fair sample is free of hindsight.
    lucky = np.random.default_rng(0).random(len(reddit)) < OTHERS_KEPT
    fair = reddit[(reddit.at(CHOSEN_AT).sizes < CHOSEN_FROM) | lucky]
    lessons = [(fair if age < CHOSEN_AT else reddit, age) for age in (1, 2, 3, 5, 10)]
    lessons += [(facebook, age) for _, age in lessons] * FACEBOOK_REPEATS
    early = reduce(add, (threads.at(age) for threads, age in lessons))
    counts = np.concatenate([threads.counts for threads, _ in lessons])
    begun = early.sizes > 0
    return arrivals.learn(early[begun], counts[begun], arrivals.PLAIN, faith=0.001)


def typical_curves(threads: Threads) -> np.ndarray:
    curves = threads.curves[threads.counts[:, 0] > 0]
    means = KMeans(TYPICAL_CURVES, random_state=0).fit(curves.reshape(len(curves), -1))
    return means.cluster_centers_.reshape(TYPICAL_CURVES, *curves.shape[1:])


if __name__ == "__main__":
    typer.run(main)
