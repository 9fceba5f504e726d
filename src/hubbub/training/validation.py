"""Score methods on posts that they have not seen."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from scipy.stats import binomtest

from hubbub.errors import HubbubError
from hubbub.models.heads import Prediction
from hubbub.models.pieces import Floats, Indices
from hubbub.training import methods
from hubbub.training.examples import Examples
from hubbub.training.methods import Materials, Method
from hubbub.training.scores import Scores

MAX_FOLDS = 100


@dataclass(frozen=True)
class HeldOut:
    """Examples, and the logits that each got from the model that had not seen its fold."""

    examples: Examples
    classes: Sequence[str]
    logits: Floats
    seconds_to_fit: float  # One fold's model.

    @classmethod
    def of(
        cls,
        method: Method,
        prepared: Examples,
        materials: Materials,
        *,
        folds: int,
        enough: float = math.inf,
    ) -> "HeldOut":
        """No more folds are run once `enough` posts have been scored."""
        dealt, parts, seconds = prepared.folds(folds), [], []
        for fold in np.unique(dealt):
            start = time.perf_counter()
            fit = method.fit(prepared[dealt != fold], materials)
            seconds.append(time.perf_counter() - start)
            parts.append(fit.scorer.logits(prepared[dealt == fold].posts))
            if (scored := dealt <= fold).sum() >= enough:
                break
        logits = np.vstack(parts)[np.argsort(np.argsort(dealt[scored], kind="stable"))]
        return cls(prepared[scored], fit.classes, logits, float(np.mean(seconds)))

    @property
    def truth(self) -> pl.Series:
        return self.examples.labels.cast(pl.String)

    @property
    def predicted(self) -> pl.Series:
        return Prediction(self.classes, self.logits).likeliest()

    @property
    def scores(self) -> Scores:
        return Scores.of(self.truth, self.predicted)

    @property
    def sharpness(self) -> float:
        return sharpness(
            self.logits, self.truth.cast(pl.Enum(self.classes)).to_physical().to_numpy()
        )


def compare(
    names: Sequence[str], examples: Examples, materials: Materials, *, folds: int
) -> pl.DataFrame:
    """Cross-validate methods on the same folds. `p_value` tests each against the most accurate."""
    if not 2 <= folds <= MAX_FOLDS:
        raise HubbubError(f"Give --folds a number from 2 to {MAX_FOLDS}.")
    chosen = {name: methods.named(name) for name in names}
    for name, method in chosen.items():
        method.check(name, examples)
    rows, rights = [], []
    for name, method in chosen.items():
        prepared = replace(examples, posts=method.prepare(examples.posts))
        held_out = HeldOut.of(method, prepared, materials, folds=folds)
        figures = held_out.scores.overall()
        rights.append(held_out.predicted == held_out.truth)
        rows.append(
            {"method": name}
            | dict(zip(("accuracy", "low", "high"), figures["accuracy"], strict=True))
            | {m: figures[m][0] for m in ("chance", "macro_f1", "kappa", "sphere_distance")}
            | {"seconds_to_fit": held_out.seconds_to_fit}
        )
    best = max(rights, key=pl.Series.sum)
    p_values = [None if right is best else mcnemar(right, best) for right in rights]
    return pl.DataFrame(rows).with_columns(p_value=pl.Series(p_values, dtype=pl.Float64))


def mcnemar(ours: pl.Series, theirs: pl.Series) -> float:
    """The chance of so large a gap, going by the posts that only one of two models got right."""
    wins, losses = int((ours & ~theirs).sum()), int((theirs & ~ours).sum())
    return float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0


def sharpness(logits: Floats, truth: Indices) -> float:
    """The factor on held-out logits that makes their probabilities most honest."""
    # As in Platt's scaling, a few posts that are all right are no proof of certainty.
    doubt = 1 / (len(truth) + 2)

    def loss(factor: float) -> float:
        logs = log_softmax(factor * logits, axis=1)
        return -float((1 - doubt) * logs[np.arange(len(truth)), truth].mean() + doubt * logs.mean())

    return float(minimize_scalar(loss, bounds=(0.02, 60)).x)
