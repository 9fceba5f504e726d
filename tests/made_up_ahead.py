"""Made-up threads, and made-up weeks of posts and complaints."""

from datetime import timedelta

import numpy as np
import polars as pl

from tests.made_up import MONDAY, labelled

PERIOD = 1_500


def comments(rows):
    """From (thread, seconds since its post, p_positive, p_negative). All threads start together."""
    names = ["thread_id", "elapsed", "p_positive", "p_negative"]
    table = rows if isinstance(rows, pl.DataFrame) else pl.DataFrame(rows, names, orient="row")
    return table.with_columns(
        pl.col("thread_id").cast(pl.String),
        text=pl.lit("a comment"),
        p_neutral=1 - pl.col("p_positive") - pl.col("p_negative"),
        thread_created_at=MONDAY,
        created_at=MONDAY + pl.duration(seconds=pl.col("elapsed")),
    ).drop("elapsed")


def threads(count, *, size=60, scale=1.0, souring=0.0, seed=0):
    """Finished threads of unlike moods that fade. `scale` shrinks the scores, as word lists do."""
    chance = np.random.default_rng(seed)
    thread = np.repeat(np.arange(count), chance.poisson(size * chance.gamma(4, 1 / 4, count)) + 1)
    age = chance.beta(1, 1.8, len(thread))
    age[-1] = 0.99
    lean = chance.normal(0, 0.4, count)[thread] + souring * age
    odds = np.exp(chance.normal(0, 1.5, (len(thread), 3)) + np.outer(lean, [-1, 1, 0]))
    positive, negative, _ = (scale * odds / odds.sum(axis=1, keepdims=True)).T
    columns = {"thread_id": thread, "elapsed": (age * 20 * PERIOD).astype(int)}
    return comments(pl.DataFrame(columns | {"p_positive": positive, "p_negative": negative}))


def times(counts, *, seed=0):
    """So many times in each week, scattered through it."""
    week = np.repeat(np.arange(len(counts)), counts)
    days = 7 * (week + np.random.default_rng(seed).random(len(week)))
    return pl.Series("created_at", [MONDAY + timedelta(days=day) for day in np.sort(days)])


def weeks(count=80, *, link=0.0, lead=2, seed=0):
    """Negative posts and complaints whose weekly counts wander, the first perhaps ahead."""
    chance = np.random.default_rng(seed)
    early, own = chance.normal(size=(2, count + lead))
    steps = early[lead:], link * early[:count] + np.sqrt(1 - link**2) * own[:count]
    posts, events = (
        np.round(4 * (walk - walk.min()) + 40).astype(int) for walk in np.cumsum(steps, axis=1)
    )
    kinds = chance.choice(["opinion", "fact"], posts.sum(), p=[0.8, 0.2])
    negative = labelled(["negative"] * posts.sum(), created_at=times(posts, seed=seed))
    return negative.with_columns(kind=kinds), times(events, seed=seed + 1).alias("date").to_frame()
