"""Choose how `shares` estimates without checked labels, on `val` data alone.

Run it after every change of the default model: it rewrites `hubbub/analyses/tuning.json`.
"""

import json
from dataclasses import asdict, replace

import numpy as np
import polars as pl
from sklearn.cluster import KMeans

from benchmarks.common import print_table, rows
from hubbub.analyses.quantifiers import METHODS, TUNING_FILE, Tuning
from hubbub.analyses.shares import shares
from hubbub.models import Labeller, embed
from hubbub.posts import PROBABILITIES, SENTIMENTS
from hubbub.training.scores import share_error

# Each set's column of natural groups. Posts on one subject stand in where a set has none.
VAL_SETS = {
    "tweeteval_sentiment": None,
    "airline": "airline",
    "gop_debate": "candidate",
    "sentistrength_twitter": None,
    "apple": None,
}
FEWEST_POSTS = 50
POSTS_A_SUBJECT = 100
DRAWS, POSTS_A_DRAW = 40, 250
DAMPINGS = (0.2, 0.35, 0.5, 0.65, 0.8)
NATURAL_WEIGHT = 2 / 3  # Real groups differ in subject as well as in mood; resampled ones do not.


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
    return Tuning("count", prior.round(4).tolist(), confusion.round(4).tolist(), damping=0.5)


def tune(posts):
    """Print every method's error, and return the tuning of the best."""
    rates, trials = measure_rates(posts), [natural(posts), resampled(posts)]
    candidates = [replace(rates, method=method) for method in METHODS if method != "damped"]
    candidates += [replace(rates, method="damped", damping=damping) for damping in DAMPINGS]
    lines = []
    for tuning in candidates:
        errors = [share_error(counted(t, "label"), estimated(t, tuning=tuning)) for t in trials]
        name = f"damped {tuning.damping}" if tuning.method == "damped" else tuning.method
        lines.append((name, *errors, np.dot(errors, [NATURAL_WEIGHT, 1 - NATURAL_WEIGHT])))
    print_table(["mean absolute error on val", "natural groups", "resampled", "weighted"], lines)
    return candidates[np.argmin([line[-1] for line in lines])]


def main():
    best = tune(validation_posts())
    TUNING_FILE.write_text(json.dumps(asdict(best)) + "\n")
    print(f"\nThe default is now {best.method}. Wrote {TUNING_FILE.name}.")


if __name__ == "__main__":
    main()
