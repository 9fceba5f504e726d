"""Choose how `shares` estimates without checked labels, on `val` data alone.

Run it after every change of the default model: it rewrites `hubbub/analyses/tuning.json`.
"""

import json
from dataclasses import asdict, replace

import numpy as np
import polars as pl
from scipy.optimize import minimize
from sklearn.cluster import KMeans

from benchmarks.common import print_table, rows
from hubbub.analyses.quantifiers import METHODS, TUNING_FILE, Tuning
from hubbub.analyses.shares import shares
from hubbub.models import Labeller, embed
from hubbub.posts import PROBABILITIES, SENTIMENTS

# Each set's column of natural groups. Posts on one subject stand in where a set has none.
VAL_SETS = {
    "tweeteval_sentiment": None,
    "airline": "airline",
    "sentistrength_twitter": None,
    "apple": None,
}
FEWEST_POSTS = 50
POSTS_A_SUBJECT = 100
DRAWS, POSTS_A_DRAW = 25, 250
NATURAL_WEIGHT = 0.8  # Real groups differ in subject as well as in mood; resampled ones do not.
RESTRAINT = 0.003  # The error that a step away from plain averaging must be worth.


def labelled(name, split, model=None):
    """A set's posts with the model's labels, and the true sentiment in `label`."""
    posts = rows(f"sentiment/{name}", split).filter(pl.col("label").is_in(SENTIMENTS))
    return Labeller(model)(posts).drop_nulls("sentiment")


def validation_posts():
    parts = []
    for name, column in VAL_SETS.items():
        posts = labelled(name, "val")
        if column:
            group = posts[column]
        else:
            subjects = KMeans(len(posts) // POSTS_A_SUBJECT, random_state=0)
            group = pl.Series(subjects.fit_predict(embed(posts["text"])))
        kept = posts.select("label", "sentiment", *PROBABILITIES, set=pl.lit(name))
        parts.append(kept.with_columns(group=f"{name} " + group.cast(pl.String).fill_null("")))
    return pl.concat(parts)


def natural(posts):
    return posts.filter(pl.len().over("group") >= FEWEST_POSTS)


def resampled(posts):
    """Samples of each set in which every mix of sentiments is as likely as any other."""
    chance, samples = np.random.default_rng(0), []
    for part in posts.partition_by("set"):
        rarity = part.select(1 / pl.len().over("label")).to_series().to_numpy()
        classes = part["label"].cast(pl.Enum(SENTIMENTS)).to_physical().to_numpy()
        for mix in chance.dirichlet([1, 1, 1], DRAWS):
            odds = mix[classes] * rarity
            drawn = part[chance.choice(len(part), POSTS_A_DRAW, p=odds / odds.sum())]
            samples.append(drawn.with_columns(group=pl.lit(str(len(samples)))))
    return pl.concat(samples)


def counted(posts, column):
    """The shares of a column of sentiments, with a row for each group."""
    means = [(pl.col(column) == name).mean().alias(name) for name in SENTIMENTS]
    return posts.group_by("group").agg(means).sort("group").drop("group").to_numpy()


def estimated(posts, **options):
    return shares(posts, by=["group"], **options)["share"].to_numpy().reshape(-1, len(SENTIMENTS))


def measure_rates(posts):
    by_truth = posts.with_columns(group="label")
    # The prior of calibrated probabilities is the mix of sentiments that averaging leaves as it is.
    prior = np.linalg.matrix_power(estimated(by_truth, method="average"), 100)[0]
    confusion = counted(by_truth, "sentiment")
    return Tuning("count", prior.round(4).tolist(), confusion.round(4).tolist())


def errors(tuning, trials):
    """On natural groups, on resampled ones, and the two weighted. Large groups count for more."""
    found = []
    for posts, truth in trials:
        table = shares(posts, by=["group"], tuning=tuning)
        found.append(
            np.average(abs(table["share"].to_numpy() - truth.ravel()), weights=table["posts"])
        )
    return *found, np.dot(found, [NATURAL_WEIGHT, 1 - NATURAL_WEIGHT])


def fit(rates, trials):
    """The four settings of the `tuned` method."""

    def tuning(x):
        sharpness, negative, positive, undamped = np.exp(x).round(3).tolist()
        settings = {"sharpness": sharpness, "lean": [negative, 1, positive]}
        return replace(rates, method="tuned", damping=round(1 / undamped, 3), **settings)

    def loss(x):
        return errors(tuning(x), trials)[-1] + RESTRAINT * np.square(x).sum()

    bounds = [(-0.5, 1.5), (-1, 1), (-1, 1), (0, 2)]
    corners = np.vstack([np.zeros(4), 0.4 * np.eye(4)])
    options = {"initial_simplex": corners, "xatol": 0.02, "fatol": 1e-4}
    return tuning(
        minimize(loss, corners[0], method="Nelder-Mead", bounds=bounds, options=options).x
    )


def tune(posts):
    """Print every method's error, and return the tuning of the best."""
    trials = [(groups, counted(groups, "label")) for groups in (natural(posts), resampled(posts))]
    tuning = fit(measure_rates(posts), trials)
    lines = [(method, *errors(replace(tuning, method=method), trials)) for method in METHODS]
    print_table(["mean absolute error on val", "natural groups", "resampled", "weighted"], lines)
    return replace(tuning, method=min(lines, key=lambda line: line[-1])[0])


def main():
    best = tune(validation_posts())
    TUNING_FILE.write_text(json.dumps(asdict(best)) + "\n")
    print(f"\nThe default is now {best.method}. Wrote {TUNING_FILE.name}: {asdict(best)}")


if __name__ == "__main__":
    main()
