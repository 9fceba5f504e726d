"""Make a model's probabilities honest on the validation sets."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from hubbub.models.heads import COLUMNS, HEADS
from hubbub.spellings import respell
from recipes.answers import Model
from recipes.corpus import Corpus

# The shares assumed of posts in general. Sets collected by keyword are reweighted to them.
GENERAL_SHARES = np.array([0.31, 0.38, 0.31])
# For each head: the set, its column, its weight, and whether to reweight it.
VALIDATION = {
    "sentiment": [
        ("sentiment/tweeteval_sentiment", "label", 3, True),
        ("sentiment/airline", "label", 1, False),
        ("sentiment/dynasent", "label", 1, True),
        ("sentiment/goemotions", "label", 1, True),
    ],
    "kind": [("opinion/fact_opinion", "label", 1, False)],
}


def calibrate(weights: np.ndarray, corpus: Corpus, logits: Model) -> np.ndarray:
    """The output layer `weights` with one temperature and one bias a class folded in."""
    weights = weights.copy()
    for head, sets in VALIDATION.items():
        said, targets = [], []
        for name, column, weight, reweight in sets:
            if not corpus.allows(name):
                continue
            rows = corpus.rows(name, "val")
            rows = rows.select("text", respell(rows[column], HEADS[head])).drop_nulls()
            target = rows[column].to_numpy()[:, None] == np.array(HEADS[head])
            shares = GENERAL_SHARES if reweight else target.mean(axis=0)
            targets.append(weight * shares * target / target.sum(axis=0))
            said.append(logits(rows["text"])[:, COLUMNS[head]])
        factor, *bias = _fit(np.vstack(said), np.vstack(targets))
        weights[:, COLUMNS[head]] *= factor
        weights[-1, COLUMNS[head]] += bias
    return weights


def _fit(logits: np.ndarray, targets: np.ndarray) -> np.ndarray:
    def loss(values: np.ndarray) -> float:
        return -(targets * log_softmax(values[0] * logits + values[1:], axis=1)).sum()

    return minimize(loss, np.array([1.0, *np.zeros(logits.shape[1])])).x
