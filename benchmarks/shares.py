"""How near `shares` comes to the true shares on `test` data, beside QuaPy, VADER and RoBERTa."""

import time

import numpy as np
import polars as pl
from quapy.method.aggregative import ACC, EMQ, PACC, KDEyML
from sklearn.base import BaseEstimator, ClassifierMixin
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.common import print_table
from benchmarks.quantifying import counted, estimated, labelled, natural, validation_posts
from hubbub.analyses import estimates, two_models
from hubbub.analyses.groups import Groups
from hubbub.analyses.quantifiers import METHODS, shipped_tuning
from hubbub.intervals import wilson
from hubbub.models import Labeller
from hubbub.posts import PROBABILITIES, SENTIMENTS
from hubbub.training.scores import share_error, sphere_distance

CHECKED, DRAWS = 300, 1_000


class Given(ClassifierMixin, BaseEstimator):
    """Hands QuaPy the model's probabilities in place of a classifier's."""

    def fit(self, probabilities, labels):
        self.classes_ = np.arange(len(SENTIMENTS))
        return self

    def predict_proba(self, probabilities):
        return probabilities

    def predict(self, probabilities):
        return probabilities.argmax(axis=1)


def probabilities(posts):
    return posts.select(PROBABILITIES).to_numpy().astype(float)


def classes(posts):
    return posts["label"].cast(pl.Enum(SENTIMENTS)).to_physical().to_numpy().astype(int)


def quapy(method, val):
    # EM takes its prior from these posts, so they are drawn in the model's own mix of sentiments.
    odds = (shipped_tuning().prior / np.bincount(classes(val)))[classes(val)]
    val = val[np.random.default_rng(0).choice(len(val), len(val), p=odds / odds.sum())]
    x, y = probabilities(val), classes(val)
    fitted = method(Given().fit(x, y), fit_classifier=False, val_split=None).fit(x, y)
    return lambda posts: np.array(
        [fitted.predict(probabilities(part)) for part in posts.sort("group").partition_by("group")]
    )


def vader(posts):
    scorer = SentimentIntensityAnalyzer()
    scores = np.array([scorer.polarity_scores(text)["compound"] for text in posts["text"]])
    labels = np.array(SENTIMENTS)[np.digitize(scores, [-0.04999, 0.05])]
    return counted(posts.with_columns(vader=labels), "vader")


def unchecked(topics, airline, val):
    default = shipped_tuning().method
    methods = {
        f"Hubbub, {method}" + " (default)" * (method == default): (
            lambda posts, method=method: estimated(posts, method=method)
        )
        for method in METHODS
    }
    methods |= {f"QuaPy {m.__name__}": quapy(m, val) for m in (ACC, PACC, EMQ, KDEyML)}
    methods["VADER, counted"] = vader
    truth = counted(topics, "label")
    yield "target", 0.06, 0.028, None
    for name, estimate in methods.items():
        start = time.perf_counter()
        found = estimate(topics)
        took = time.perf_counter() - start
        distance = sphere_distance(counted(airline, "label"), estimate(airline))
        yield name, share_error(truth, found), distance, took
    published = counted(topics, "tweeteval_prediction")
    yield "Twitter RoBERTa, counted", share_error(truth, published), None, None


def coverage(posts):
    """How often the intervals hold the whole set's shares, and their width against a count's."""
    chance, everyone = np.random.default_rng(0), Groups(np.zeros(len(posts), int), 1)
    guesses, truth = probabilities(posts), np.eye(len(SENTIMENTS))[classes(posts)]
    whole, held, widths = truth.mean(axis=0), [], []
    for _ in range(DRAWS):
        rows = chance.choice(len(posts), CHECKED, replace=False)
        low, high = wilson(*estimates.from_checked(guesses, everyone, rows, truth[rows]))
        plain_low, plain_high = wilson(truth[rows].mean(axis=0), CHECKED)
        held.append((low <= whole) & (whole <= high))
        widths.append((high - low) / (plain_high - plain_low))
    return np.mean(held), np.mean(widths)


def two_model_errors(topics):
    """The distance from the accurate model's shares, with a tenth of the posts as its sample."""
    fast = Labeller("fast")(topics.select("text", "group"))
    corrected = two_models.add_second_opinions(fast, size=len(fast) // 10)
    for name, group in (("overall", pl.lit("")), ("by topic", pl.col("group"))):
        wanted, *found = (estimated(p.with_columns(group=group)) for p in (topics, fast, corrected))
        yield name, *(share_error(wanted, shares) for shares in found)


def main():
    tweeteval, airline = labelled("tweeteval_sentiment", "test"), labelled("airline", "test")
    topics = natural(tweeteval.drop_nulls("topic").with_columns(group="topic"))
    print_table(
        ["no checked posts", "error, TweetEval topics", "distance, airline", "seconds"],
        unchecked(topics, airline.with_columns(group=pl.lit("")), validation_posts()),
    )
    sets = {"TweetEval": tweeteval, "airline": airline}
    sets["Tweet Sentiment Extraction"] = labelled("tweet_sentiment_extraction", "test")
    print_table(
        [f"{CHECKED} checked posts", "coverage (0.93 to 0.97)", "width against a count (0.85)"],
        ((name, *coverage(posts)) for name, posts in sets.items()),
    )
    print_table(["against the accurate model", "fast alone", "corrected"], two_model_errors(topics))


if __name__ == "__main__":
    main()
