"""Ways to turn a model's outputs into shares when nobody has checked any of them.

Each gives every post a vote, split among the sentiments; a group's shares are its mean vote.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from hubbub.analyses.groups import Groups, summing_to_one
from hubbub.analyses.noise import Floats
from hubbub.errors import HubbubError

METHODS = ("count", "average", "adjusted", "em", "tuned")
TUNING_FILE = Path(__file__).with_name("tuning.json")
_MOST_ROUNDS = 200
_SETTLED = 1e-4


@dataclass(frozen=True)
class Tuning:
    """What `python -m benchmarks.quantifying` measured of the default model on `val` data."""

    method: str
    prior: Sequence[float]  # The shares under which the probabilities are calibrated.
    confusion: Sequence[Sequence[float]]  # How the posts of each true sentiment are labelled.
    # The `tuned` method: from averaging (1) towards counting, a lean, and from EM (0) to none (1).
    sharpness: float = 1
    lean: Sequence[float] = (1, 1, 1)
    damping: float = 1


@cache
def shipped_tuning() -> Tuning:
    return Tuning(**json.loads(TUNING_FILE.read_text()))


def method_for(model: str | Path | None) -> str:
    """A user's own model is calibrated on their own posts, so its probabilities need no tuning."""
    return shipped_tuning().method if model in (None, "fast", "accurate") else "average"


def votes(
    method: str, labels: Floats, probabilities: Floats, groups: Groups, tuning: Tuning
) -> Floats:
    """One row for each post. `labels` holds a one in the column of the post's sentiment."""
    match method:
        case "count":
            return labels
        case "average":
            return probabilities
        case "adjusted":
            return labels @ np.linalg.inv(tuning.confusion)
        case "em":
            return _reweighed(probabilities, groups, np.array(tuning.prior), damping=0)
        case "tuned":
            leaning = probabilities**tuning.sharpness * np.array(tuning.lean, np.float32)
            return _reweighed(
                summing_to_one(leaning), groups, np.array(tuning.prior), tuning.damping
            )
    raise HubbubError(f"There is no method {method!r}. Use --method with {', '.join(METHODS)}.")


def _reweighed(probabilities: Floats, groups: Groups, prior: Floats, damping: float) -> Floats:
    """EM (Saerens et al. 2002): move each group's prior to its mean posterior until it rests.

    A model reads part of a group's mood from its subject, which plain EM then counts a second
    time. Damping holds that much of the prior in place.
    """
    posteriors, shares = probabilities, groups.mean(probabilities)
    for _ in range(_MOST_ROUNDS):
        weights = (damping + (1 - damping) * shares / prior).astype(np.float32)
        posteriors = summing_to_one(probabilities * groups.spread(weights))
        before, shares = shares, groups.mean(posteriors)
        if np.allclose(before, shares, rtol=0, atol=_SETTLED):
            break
    return posteriors
