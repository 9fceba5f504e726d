"""Shares for each group, with the number of perfectly labelled posts that they are worth."""

from typing import NamedTuple

import numpy as np

from hubbub.analyses.groups import Groups, summing_to_one
from hubbub.analyses.noise import Floats, Indices

# Added to sums of squares, so that a handful of posts cannot vouch for the model.
_DOUBT = 1.0


class Estimate(NamedTuple):
    shares: Floats
    worth: Floats


def from_votes(votes: Floats, groups: Groups, *, amplified: bool) -> Estimate:
    """The mean vote. Methods that undo the model's errors in full have `amplified` its noise."""
    shares = summing_to_one(groups.mean(votes))
    worth = np.broadcast_to(groups.sizes, shares.shape)
    if amplified:
        counted = groups.sizes * shares * (1 - shares) + _DOUBT
        voted = groups.sum(groups.centre(votes) ** 2) + _DOUBT
        # Adjusted votes vary more than true labels; EM's vary less, and it divides by that ratio.
        worth = worth * np.minimum(counted / voted, voted / counted)
    return Estimate(shares, worth)


def from_checked(probabilities: Floats, groups: Groups, rows: Indices, truth: Floats) -> Estimate:
    """Prediction-powered shares, from the `truth` about a random sample of `rows`.

    The sample's own shares are corrected by how untypical the model finds the sample. That is
    unbiased for any model, and the slope gives a useless one no say (Angelopoulos et al. 2023).
    Each group relies on its own checked posts alone, since the model's bias may differ by group.
    """
    checked, guesses = groups.among(rows), probabilities[rows]
    x, y = checked.centre(guesses), checked.centre(truth)
    slope = np.clip((checked.sum(x * y) + _DOUBT) / (checked.sum(x * x) + _DOUBT), 0, None)
    shares = checked.mean(truth) + slope * (groups.mean(probabilities) - checked.mean(guesses))
    unexplained = checked.sum((y - slope[checked.of] * x) ** 2)
    gain = (checked.sum(y * y) + _DOUBT) / (unexplained + _DOUBT)
    return Estimate(summing_to_one(shares), np.minimum(checked.sizes * gain, groups.sizes))


def from_second_model(
    probabilities: Floats, groups: Groups, rows: Indices, votes: Floats
) -> Estimate:
    """The shares that a better model would give, from its `votes` on a random sample of `rows`.

    One regression translates the first model into the second. What it misses in a group is added
    back as far as that group's sample can be believed, so thin groups borrow from the rest.
    """
    sampled = groups.among(rows)
    features = np.hstack([probabilities, probabilities**2])
    translation = np.linalg.lstsq(features[rows].astype(float), votes, rcond=1e-6)[0]
    misses = votes - features[rows] @ translation
    missed, noise = sampled.mean(misses), misses.var(axis=0) + 1e-9
    excess = (sampled.sizes * missed**2).sum(axis=0) - np.count_nonzero(sampled.sizes) * noise
    between = np.maximum(excess / len(rows), 0)
    belief = sampled.sizes * between / (sampled.sizes * between + noise)
    shares = summing_to_one(groups.mean(features) @ translation + belief * missed)
    per_post = shares * (1 - shares) + 1e-9
    added = (1 - belief) * between + noise / len(rows)
    return Estimate(shares, groups.sizes / (1 + groups.sizes * added / per_post))
