"""The fact and opinion paper's baselines: four classifiers, on words, on its cues, or on both."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from hubbub.models.pieces import Floats
from hubbub.models.scorers.bags import Bag, Grams
from hubbub.models.scorers.linear import Linear
from hubbub.models.scorers.scorer import Scorer
from hubbub.training.examples import Examples
from hubbub.training.methods.method import Fit, Materials, Method, layer_of

MOST_WORDS = 20_000
_INPUTS = {"words": "a bag of words", "features": "the nine cues", "both": "words and cues"}


class Trees(Scorer, frozen=True):
    """A fitted estimator as it is. Only pickle could save it."""

    bag: Bag
    estimator: Any

    def logits(self, prepared: pl.DataFrame) -> Floats:
        logits: Floats = np.log(self.estimator.predict_proba(self.bag.matrix(prepared)) + 1e-6)
        return logits


def single_words(examples: Examples) -> Grams:
    return Grams.of(examples.posts["words"], longest=1, size=MOST_WORDS)


def _boosted_trees() -> Any:
    from xgboost import XGBClassifier

    return XGBClassifier(random_state=0)


def _learn(make: Callable[[], Any], inputs: str, examples: Examples, materials: Materials) -> Fit:
    bag = Bag(
        None if inputs == "features" else single_words(examples),
        None if inputs == "words" else materials.cues,
    )
    fitted = make().fit(bag.matrix(examples.posts), examples.targets)
    if isinstance(fitted, LinearSVC | LogisticRegression):
        return Fit(Linear(bag, layer_of(fitted.coef_, fitted.intercept_)), examples.classes)
    return Fit(Trees(bag, fitted), examples.classes)


_CLASSIFIERS = {
    "svm": ("a linear support vector machine", partial(LinearSVC, C=0.1, random_state=0)),
    "logistic": ("logistic regression", LogisticRegression),
    "xgboost": ("boosted trees", _boosted_trees),
    "random-forest": (
        "a random forest",
        partial(RandomForestClassifier, n_jobs=-1, random_state=0),
    ),
}

METHODS = {
    f"{name}:{inputs}": Method(
        f"{classifier} on {described}",
        partial(_learn, make, inputs),
        needs=["xgboost"] * (name == "xgboost"),
        is_savable=name in ("svm", "logistic"),
    )
    for name, (classifier, make) in _CLASSIFIERS.items()
    for inputs, described in _INPUTS.items()
}
