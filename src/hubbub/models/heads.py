"""What the shipped models predict, and where each head lies in a row of logits."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from hubbub.models.algebra import softmax
from hubbub.models.pieces import Floats, Pieces
from hubbub.posts import AIRLINE_REASONS, KINDS, PREFERENCES, SENTIMENTS

HEADS = {
    "sentiment": SENTIMENTS,
    "kind": KINDS,
    "reason": AIRLINE_REASONS,
    "target": SENTIMENTS,
    "preference": PREFERENCES,
}
_ENDS = np.cumsum([len(classes) for classes in HEADS.values()]).tolist()
COLUMNS = {
    head: slice(end - len(classes), end)
    for (head, classes), end in zip(HEADS.items(), _ENDS, strict=True)
}
POST_HEADS = ("sentiment", "kind", "reason")  # The others need names marked in the text.


class Prediction(NamedTuple):
    """Each text's probability of each class."""

    classes: Sequence[str]
    probabilities: Floats

    @classmethod
    def of_head(cls, head: str, logits: Floats) -> Self:
        return cls(HEADS[head], softmax(logits[:, COLUMNS[head]]))

    def likeliest(self) -> pl.Series:
        names: pl.Series = pl.Series(self.classes)[self.probabilities.argmax(axis=1)]
        return names

    def among(self, classes: Sequence[str]) -> Self:
        """The same prediction with only these classes to choose from."""
        chances = np.column_stack([self.chance_of(name) for name in classes])
        return type(self)(classes, chances / chances.sum(axis=1, keepdims=True))

    def chance_of(self, name: str) -> Floats:
        if name not in self.classes:
            return np.zeros(len(self.probabilities), np.float32)
        return self.probabilities[:, self.classes.index(name)]


def combine(pieces: Pieces, logits: Floats) -> Floats:
    """Each text's logits from its pieces'. One angry paragraph outweighs a page of narrative."""
    if pieces.are_whole_texts:
        return logits
    neutral = Prediction.of_head("sentiment", logits).chance_of("neutral")
    return pieces.mean(logits, (1.01 - neutral) ** 4)
