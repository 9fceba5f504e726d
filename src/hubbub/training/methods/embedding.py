"""Hubbub's own method: a linear support vector machine for each class, on meaning and spelling."""

import numpy as np
from sklearn.svm import LinearSVC

from hubbub.models.scorers.embedding import Embedding, evidence, spelling
from hubbub.training.examples import Examples
from hubbub.training.methods.method import Fit, Materials, Method, layer_of

MOST_BUCKETS = 100_000


def learn(examples: Examples, _: Materials) -> Fit:
    spelled = spelling(examples.posts["text"])
    texts_with = spelled.getnnz(axis=0)
    commonest = np.argsort(-texts_with, kind="stable")[:MOST_BUCKETS]
    buckets = np.sort(commonest[texts_with[commonest] >= min(2, texts_with.max())]).astype(np.int32)
    rarity = (1 + np.log(len(examples) / texts_with[buckets])).astype(np.float32)
    machine = LinearSVC(C=1, tol=0.1, dual=True, random_state=0)
    machine.fit(evidence(examples.posts, spelled[:, buckets], rarity), examples.targets)
    scorer = Embedding(buckets, rarity, layer_of(machine.coef_, machine.intercept_))
    return Fit(scorer, examples.classes)


METHODS = {
    "embedding": Method(
        "a linear model over a sentence embedding, hashed words and letter sequences, and the "
        "shipped model's probabilities",
        learn,
        prepare=Embedding.prepare,
    )
}
