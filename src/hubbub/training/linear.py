"""Fit a user's model: one linear support vector machine for each class."""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.svm import LinearSVC

from hubbub.models.custom import CustomModel, Evidence
from hubbub.models.pieces import Floats, Indices

MAX_BUCKETS = 100_000
COST = 1.0


def fit(evidence: Evidence, labels: pl.Series) -> CustomModel:
    """`labels` is an Enum. The margins are not yet calibrated."""
    texts_with = evidence.counts.getnnz(axis=0)
    commonest = np.argsort(-texts_with, kind="stable")[:MAX_BUCKETS]
    buckets = np.sort(commonest[texts_with[commonest] >= min(2, texts_with.max())]).astype(np.int32)
    rarity = (1 + np.log(len(labels) / texts_with[buckets])).astype(np.float32)
    machine = LinearSVC(C=COST, tol=0.1, dual=True, random_state=0)
    machine.fit(evidence.matrix(buckets, rarity), labels.to_physical())
    layer = np.column_stack([machine.coef_, machine.intercept_]).T.astype(np.float32)
    if layer.shape[1] == 1:  # Two classes share one machine.
        layer = np.hstack([-layer, layer])
    classes = labels.dtype.categories.to_list()
    return CustomModel(labels.name, classes, buckets, rarity, layer[:-1], layer[-1])


def sharpness(logits: Floats, truth: Indices) -> float:
    """The factor on held-out logits that makes their probabilities most honest."""
    # As in Platt's scaling, a few posts that are all right are no proof of certainty.
    doubt = 1 / (len(truth) + 2)

    def loss(factor: float) -> float:
        logs = log_softmax(factor * logits, axis=1)
        return -float((1 - doubt) * logs[np.arange(len(truth)), truth].mean() + doubt * logs.mean())

    return float(minimize_scalar(loss, bounds=(0.1, 30)).x)


def calibrated(model: CustomModel, factor: float) -> CustomModel:
    return replace(model, weights=model.weights * factor, bias=model.bias * factor)
