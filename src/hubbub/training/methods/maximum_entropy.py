"""Trendrr's engine: maximum entropy on words and word pairs, flat or in two stages."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression

from hubbub.errors import HubbubError
from hubbub.models import Labeller
from hubbub.models.scorers.bags import Bag, Grams
from hubbub.models.scorers.linear import Hierarchy, Linear
from hubbub.models.scorers.scorer import Scorer
from hubbub.posts import SENTIMENTS
from hubbub.training.examples import Examples
from hubbub.training.methods.method import Fit, Materials, Method, layer_of

# Facts brought in from elsewhere say nothing of how common they are, so they weigh this share.
OBJECTIVE_SHARE = 1 / 3
_PLENTY = 5_000  # From this many posts on, what only one of them holds is left out.


def maxent(examples: Examples, _: Materials) -> Fit:
    return Fit(_fit(examples.posts, examples.targets), examples.classes)


def hierarchical(examples: Examples, materials: Materials) -> Fit:
    """Objective posts are the neutral examples and `facts`; with neither, the kind head's facts."""
    if not {"negative", "positive"} <= set(examples.classes):
        raise HubbubError("The method hierarchical needs both negative and positive examples.")
    posts = examples.posts.select("text", "words", label=examples.labels.cast(pl.String))
    polar, objective = posts.filter(pl.col("label") != "neutral"), posts.filter(label="neutral")
    facts = materials.facts
    if facts is None and objective.is_empty():
        facts = _called_facts(materials.unlabelled)
    if facts is not None:
        objective = pl.concat([objective, Scorer.prepare(facts.to_frame("text"))], how="diagonal")
    subjective = polar.join(objective, on="text", how="anti", maintain_order="left")
    if objective.is_empty() or subjective.is_empty():
        raise HubbubError(
            "The method hierarchical needs objective posts beside the subjective ones. "
            "Give --facts a file of them, such as headlines."
        )
    sizes = np.array([len(objective), len(subjective)])
    weights = np.array([OBJECTIVE_SHARE, 1 - OBJECTIVE_SHARE]) * sizes.sum() / sizes
    scorer = Hierarchy(
        subjectivity=_fit(
            pl.concat([objective, subjective]),
            np.repeat([0, 1], sizes),
            None if facts is None else weights.repeat(sizes),
        ),
        polarity=_fit(polar, polar["label"] == "positive"),
    )
    return Fit(scorer, SENTIMENTS)


def _called_facts(texts: pl.Series) -> pl.Series:
    return Labeller("fast")(texts.to_frame("text")).filter(kind="fact")["text"]


def _fit(prepared: pl.DataFrame, targets: ArrayLike, weights: ArrayLike | None = None) -> Linear:
    least = 1 if len(prepared) < _PLENTY else 2
    bag = Bag(Grams.of(prepared["words"], longest=2, least=least), presence=True)
    fitted = LogisticRegression().fit(bag.matrix(prepared), targets, weights)
    return Linear(bag, layer_of(fitted.coef_, fitted.intercept_))


METHODS = {
    "maxent": Method("maximum entropy on the presence of words and word pairs", maxent),
    "hierarchical": Method(
        "maximum entropy in two stages: objective or subjective, and then negative or positive",
        hierarchical,
        classes=SENTIMENTS,
    ),
}
