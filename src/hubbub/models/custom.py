"""A user's own model: linear in a text's meaning, its spelling and the shipped model's view."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from hubbub.errors import HubbubError
from hubbub.models import shipped
from hubbub.models.algebra import softmax
from hubbub.models.cleaning import clean
from hubbub.models.folders import load_model, save_model
from hubbub.models.heads import HEADS, Prediction
from hubbub.models.pieces import Floats

# Everything that feeds a saved model's weights is part of the folder format.
METHOD = "linear"
SPELLING_CHARACTERS = 2000
SPELLING_WEIGHT = 0.5
_BUCKETS = 2**20


class Evidence(NamedTuple):
    """What a model may go by, one row for each text."""

    dense: Floats
    counts: sparse.csr_matrix

    @classmethod
    def of(cls, texts: pl.Series, logits: Floats) -> Self:
        """`logits` are the accurate model's. Its probabilities keep their meaning if retrained."""
        views = [Prediction.of_head(head, logits).probabilities for head in ("sentiment", "kind")]
        spelled = pl.select(clean(pl.lit(texts).str.head(SPELLING_CHARACTERS))).to_series()
        # Letter sequences serve any language, also one that the encoder has never met.
        spellers = (
            HashingVectorizer(n_features=_BUCKETS, norm=None, alternate_sign=False, **options)
            for options in (
                {"analyzer": "char_wb", "ngram_range": (2, 4)},
                {"token_pattern": r"\w+|\S", "ngram_range": (1, 2)},
            )
        )
        counts = sparse.hstack([speller.transform(spelled) for speller in spellers], format="csr")
        return cls(np.hstack([shipped.embed(texts), *views]), counts.astype(np.float32))

    def rows(self, chosen: NDArray[np.bool_]) -> Self:
        return type(self)(self.dense[chosen], self.counts[chosen])

    def matrix(self, buckets: NDArray[np.int32], rarity: Floats) -> sparse.csr_matrix:
        """The dense columns, then tf-idf of the given buckets."""
        spelling = normalize(self.counts[:, buckets].log1p() @ sparse.diags(rarity))
        spelling *= SPELLING_WEIGHT
        return sparse.hstack([sparse.csr_matrix(self.dense), spelling], format="csr")


@dataclass(frozen=True)
class CustomModel:
    column: str
    classes: list[str]
    buckets: NDArray[np.int32]
    rarity: Floats
    weights: Floats
    bias: Floats

    @classmethod
    def load(cls, folder: Path) -> Self:
        config, arrays = load_model(folder)
        if config.get("method") != METHOD:
            raise HubbubError(f"The model in '{folder}' was not written by `hubbub train`.")
        return cls(config["column"], config["classes"], **arrays)

    def save(self, folder: Path) -> None:
        arrays = {name: getattr(self, name) for name in ("buckets", "rarity", "weights", "bias")}
        config = {"method": METHOD, "column": self.column, "classes": self.classes}
        save_model(folder, config, arrays)

    @property
    def head(self) -> str | None:
        """The shipped head that this model stands in for, if it has that head's classes."""
        return next((h for h in ("sentiment", "kind") if set(self.classes) <= set(HEADS[h])), None)

    def __call__(self, texts: pl.Series) -> pl.Series:
        return self.predict(texts).likeliest()

    def margins(self, evidence: Evidence) -> Floats:
        result: Floats = evidence.matrix(self.buckets, self.rarity) @ self.weights + self.bias
        return result

    def predict(self, texts: pl.Series, logits: Floats | None = None) -> Prediction:
        """Pass the accurate model's `logits` if they are at hand."""
        if texts.is_empty():
            return Prediction(self.classes, np.empty((0, len(self.classes)), np.float32))
        evidence = Evidence.of(texts, shipped.logits(texts) if logits is None else logits)
        return Prediction(self.classes, softmax(self.margins(evidence)))
