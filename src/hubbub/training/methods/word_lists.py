"""Methods that look words up: that of Yuan, Zhong and Huang, and stand-ins for two older tools."""

import numpy as np

from hubbub.models.scorers.word_lists import AnyClue, AverageScore, NetScore
from hubbub.posts import KINDS, SENTIMENTS
from hubbub.training.examples import Examples
from hubbub.training.methods.method import Fit, Materials, Method

# Off the round numbers, so that no average ever equals one.
THRESHOLDS = np.arange(-1.0249, 1.05, 0.05)


def lexicon(examples: Examples, materials: Materials) -> Fit:
    """Only the two thresholds are learned: the pair with the most right answers."""
    words = dict(materials.lexicon)
    averages = AverageScore(words).averages(examples.posts)
    negative, neutral, positive = (
        np.searchsorted(
            np.sort(averages[(examples.labels.cast(str) == name).to_numpy()]), THRESHOLDS
        )
        for name in SENTIMENTS
    )  # How many of each lie below each threshold.
    right = (negative - neutral)[:, None] + (neutral - positive)
    is_ordered = THRESHOLDS[:, None] <= THRESHOLDS
    # Among equals the narrowest band wins, and so none if no example is neutral.
    merit = np.where(is_ordered, right - (THRESHOLDS - THRESHOLDS[:, None]) / 10, -np.inf)
    low, high = THRESHOLDS[list(np.unravel_index(merit.argmax(), merit.shape))].round(4).tolist()
    return Fit(AverageScore(words, low, high), SENTIMENTS, {"low": low, "high": high})


METHODS = {
    "lexicon": Method(
        "the average score of a post's listed words, after negation, against two thresholds",
        lexicon,
        classes=SENTIMENTS,
    ),
    "opinionfinder": Method(
        "a stand-in for OpinionFinder: a post with any listed word is an opinion",
        lambda _, materials: Fit(AnyClue(dict(materials.lexicon)), KINDS),
        classes=KINDS,
    ),
    "sentistrength": Method(
        "a stand-in for SentiStrength: a post with a net score of zero is a fact",
        lambda _, materials: Fit(NetScore(dict(materials.lexicon)), KINDS),
        classes=KINDS,
    ),
}
