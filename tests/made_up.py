"""Made-up labelled posts whose true sentiments are known."""

from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl

from hubbub.posts import PROBABILITIES, SENTIMENTS

MONDAY = datetime(2026, 3, 2, tzinfo=UTC)
SAYINGS = {
    "bags": ["you lost my luggage in {}", "my suitcase never came to {}", "no luggage since {}"],
    "hold": [
        "on hold for an hour from {}",
        "nobody answers the phone in {}, on hold",
        "{} office left me on hold",
    ],
    "food": ["the meal to {} was cold", "stale sandwich for a meal in {}", "awful meal out of {}"],
}
CITIES = ["Oslo", "Rome", "Lima", "Cairo", "Perth", "Quito", "Delhi", "Miami", "Leeds", "Kyoto"]


def labelled(sentiments, **columns):
    """Posts that a sure model has labelled."""
    sentiment = pl.col("sentiment")
    texts = [f"post number {at}" for at in range(len(sentiments))]
    posts = pl.DataFrame(
        {"text": texts, "sentiment": pl.Series(sentiments, dtype=pl.String)} | columns
    )
    return posts.with_columns(
        *((sentiment == name).cast(pl.Float32).alias(f"p_{name}") for name in SENTIMENTS),
        kind=pl.when(sentiment.is_not_null()).then(pl.lit("opinion")),
        skipped=pl.when(sentiment.is_null()).then(pl.lit("language")),
    )


def guessed(count, *, shares=(0.5, 0.3, 0.2), bias=(0, 0, 0), skill=2.0, seed=0):
    """Posts with their `truth`, labelled by a model that errs and leans by `bias`."""
    chance = np.random.default_rng(seed)
    truth = chance.choice(3, count, p=shares)
    odds = np.exp(skill * (skill * np.eye(3)[truth] + chance.normal(size=(count, 3))) + bias)
    probabilities = (odds / odds.sum(axis=1, keepdims=True)).astype(np.float32)
    names = np.array(SENTIMENTS)
    return labelled(names[probabilities.argmax(axis=1)], truth=names[truth]).with_columns(
        pl.DataFrame(probabilities, PROBABILITIES, orient="row")
    )


def spread(count, *, days, start=MONDAY):
    return [start + timedelta(days=days) * at / count for at in range(count)]


def complaints(subject, count, **columns):
    sayings = SAYINGS[subject]
    texts = [sayings[at % 3].format(CITIES[at % 10]) for at in range(count)]
    return labelled(["negative"] * count, text=texts, subject=[subject] * count, **columns)


def month_with_lost_bags():
    """Four steady weeks, but for 150 more posts about bags on Wednesday 25 March."""
    steady = [complaints(subject, 280, created_at=spread(280, days=28)) for subject in SAYINGS]
    happy = labelled(
        ["positive"] * 840, created_at=spread(840, days=28), text=["lovely trip"] * 840
    )
    burst = complaints("bags", 150, created_at=spread(150, days=1, start=MONDAY + timedelta(23)))
    return pl.concat([*steady, happy, burst], how="diagonal")
