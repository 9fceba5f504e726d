"""Naive Bayes and a linear SVM on n-grams, with the search of Yuan, Zhong and Huang."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from hubbub.models.scorers.bags import Bag, Grams
from hubbub.models.scorers.linear import Linear
from hubbub.training.examples import Examples
from hubbub.training.methods.method import Fit, Materials, Method, layer_of

MIN_DFS = (1, 2, 3, 5, 7)  # The paper's 0 is the same as 1.
MAX_DFS = (0.97, 0.95, 0.9, 0.8)
NS = (1, 2, 3)
CS = (2000, 1500, 1250, 1000, 750, 500, 100, 10, 1)
FOLDS = 5
MOST_SEARCHED = 12_000  # Posts. The paper has 11,712.
_GO_ON, _FEWEST_LEFT = 0.2, 3  # Of the settings, after each fold.


class Setting(NamedTuple):
    min_df: int
    max_df: float
    n: int
    C: float


def naive_bayes(examples: Examples, _: Materials) -> Fit:
    setting = search(examples, lambda _: MultinomialNB(), costs=[0])
    bag = _bag(examples, setting)
    bayes = MultinomialNB().fit(bag.matrix(examples.posts), examples.targets)
    scorer = Linear(bag, layer_of(bayes.feature_log_prob_, bayes.class_log_prior_))
    chosen = {name: value for name, value in setting._asdict().items() if name != "C"}
    return Fit(scorer, examples.classes, chosen)


def svm(examples: Examples, _: Materials) -> Fit:
    def machine(cost: float) -> LinearSVC:
        # The paper's C weighs the mean hinge loss, and scikit-learn's the sum.
        each = cost / min(len(examples), MOST_SEARCHED)
        return LinearSVC(C=each, loss="hinge", tol=0.1, dual=True, random_state=0)

    setting = search(examples, machine, costs=CS)
    bag = _bag(examples, setting)
    fitted = machine(setting.C).fit(bag.matrix(examples.posts), examples.targets)
    scorer = Linear(bag, layer_of(fitted.coef_, fitted.intercept_))
    return Fit(scorer, examples.classes, setting._asdict())


def search(examples: Examples, make: Callable[[float], Any], *, costs: Sequence[float]) -> Setting:
    """The most accurate setting in five-fold cross-validation.

    The whole grid is tried on the first fold, and only the best so far go on to each next one.
    """
    examples = examples[np.random.default_rng(0).permutation(len(examples)) < MOST_SEARCHED]
    grams = Grams.of(examples.posts["words"], longest=max(NS))
    counts, lengths, targets = (
        grams.counts(examples.posts["words"]),
        grams.lengths,
        examples.targets,
    )
    right = {Setting(*values): 0 for values in product(MIN_DFS, MAX_DFS, NS, costs)}
    folds = examples.folds(FOLDS)
    for fold in np.unique(folds):
        known, asked = folds != fold, folds == fold
        if len(np.unique(targets[known])) < 2:
            continue
        posts_with, tried = counts[known].getnnz(axis=0), {}
        for setting in right:
            is_kept = (posts_with >= setting.min_df) & (posts_with <= setting.max_df * known.sum())
            columns = np.flatnonzero(is_kept & (lengths <= setting.n))
            key = hash(columns.tobytes()), setting.C  # Most limits remove the same columns.
            if len(columns) and key not in tried:
                matrix = counts[:, columns]
                fitted = make(setting.C).fit(matrix[known], targets[known])
                tried[key] = (fitted.predict(matrix[asked]) == targets[asked]).sum()
            right[setting] += tried.get(key, 0)
        scores = sorted(set(right.values()), reverse=True)
        bar = scores[: max(_FEWEST_LEFT, round(_GO_ON * len(scores)))][-1]
        right = {setting: score for setting, score in right.items() if score >= bar}
    return max(right, key=right.__getitem__)


def _bag(examples: Examples, setting: Setting) -> Bag:
    words = examples.posts["words"]
    return Bag(Grams.of(words, longest=setting.n, least=setting.min_df, most=setting.max_df))


METHODS = {
    "naive-bayes": Method("multinomial naive Bayes on counts of n-grams", naive_bayes),
    "svm": Method("a linear support vector machine on counts of n-grams", svm),
}
