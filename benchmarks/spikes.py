"""How surely jumps are found in replayed real posts with planted incidents, beside a z-score.

The airline tweets, with the fast model's labels, arrive at their own hours of the day, more on
weekdays than at weekends, and in bursts. An incident triples the negative posts for three periods.
"""

from collections import Counter
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl

from benchmarks.common import print_table, rows
from hubbub.analyses.periods import length_of
from hubbub.analyses.spikes import detect, tally
from hubbub.models import Labeller

LEVEL = 20  # Negative posts in the quietest period of the week.
WEEKDAYS = np.array([1.5, 1.4, 1.4, 1.4, 1.6, 1.0, 1.05])
LASTS = 3
# The periods in a replay, the number of replays, and the periods between incidents.
REPLAYS = {"1h": (21 * 24, 12, 53), "1d": (150, 40, 29)}


def replay(posts, every, *, bursts, chance):
    """A tally of replayed posts, and the periods in which incidents start."""
    length, _, apart = REPLAYS[every]
    first = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=int(chance.integers(7)))
    periods = pl.datetime_range(first, first + (length - 1) * length_of(every), every, eager=True)
    rate = LEVEL * WEEKDAYS[periods.dt.weekday() - 1] * chance.lognormal(0, bursts, length)
    if every == "1h":
        hours = np.bincount(posts["created_at"].dt.hour())
        rate *= (hours / hours.min())[periods.dt.hour()]
    starts = np.arange(apart, length - LASTS, apart)
    extra = np.zeros(length)
    for start in starts:
        extra[start : start + LASTS] = 2 * rate[start : start + LASTS]

    def arrivals(source, rates):
        at = np.repeat(np.arange(length), chance.poisson(rates))
        return source[chance.integers(len(source), size=len(at))].with_columns(
            created_at=periods[at]
        )

    negative = posts.filter(sentiment="negative")
    ordinary = arrivals(posts, rate * len(posts) / len(negative))
    return tally(pl.concat([ordinary, arrivals(negative, extra)]), every=every), starts


def hubbub(counts, every):
    return detect(counts, every=every)["jump"].to_numpy()


def z_score(counts, every):
    """Three standard deviations above the last day's hours, or the last two weeks' days."""
    past, size = pl.col("negative").shift(), {"1h": 24, "1d": 14}[every]
    high = pl.col("negative") > past.rolling_mean(size) + 3 * past.rolling_std(size)
    return counts.select(high.fill_null(False)).to_series().to_numpy()


def measure(posts, every, bursts):
    chance, scores = np.random.default_rng(1), {hubbub: Counter(), z_score: Counter()}
    for _ in range(REPLAYS[every][1]):
        counts, starts = replay(posts, every, bursts=bursts, chance=chance)
        quiet = np.ones(len(counts), bool)
        quiet[np.add.outer(starts, range(LASTS))] = False
        for detector, score in scores.items():
            alarms = detector(counts, every)
            score.update(planted=len(starts), found=(alarms[starts] | alarms[starts + 1]).sum())
            score.update(quiet=quiet.sum(), false=alarms[quiet].sum())
    for score in scores.values():
        yield from (score["found"] / score["planted"], 500 * score["false"] / score["quiet"])


def main():
    posts = Labeller("fast")(rows("sentiment/airline").select("text", "created_at"))
    time = pl.col("created_at").str.to_datetime("%Y-%m-%d %H:%M:%S %z")
    posts = posts.select(time, "sentiment").drop_nulls()
    header = ["found (0.9)", "false alarms in 500 (1)", "z-score: found", "z-score: false alarms"]
    print_table(
        ["period", "bursts", *header],
        (
            (every, f"±{bursts:.0%}", *measure(posts, every, bursts))
            for every in REPLAYS
            for bursts in (0, 0.15, 0.3)
        ),
    )


if __name__ == "__main__":
    main()
