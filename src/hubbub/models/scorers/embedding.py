"""The default scorer: linear in a text's meaning, its spelling and the shipped model's view."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from hubbub.models import shipped
from hubbub.models.cleaning import clean
from hubbub.models.heads import Prediction
from hubbub.models.pieces import Floats
from hubbub.models.scorers.linear import sparse_affine
from hubbub.models.scorers.scorer import Scorer

SPELLING_CHARACTERS = 2000
SPELLING_WEIGHT = 0.5
_BUCKETS = 2**20


class Embedding(Scorer, frozen=True, tag="embedding"):
    buckets: NDArray[np.int32]
    rarity: Floats
    weights: Floats

    @staticmethod
    def prepare(posts: pl.DataFrame) -> pl.DataFrame:
        """Uses the accurate model's `logits` if the posts bring them."""
        texts = posts["text"]
        logits = posts["logits"].to_numpy() if "logits" in posts else shipped.logits(texts)
        # Its probabilities, unlike its states, keep their meaning when it is retrained.
        views = [Prediction.of_head(head, logits).probabilities for head in ("sentiment", "kind")]
        return posts.with_columns(meaning=np.hstack([shipped.embed(texts), *views]))

    def logits(self, prepared: pl.DataFrame) -> Floats:
        spelled = spelling(prepared["text"])[:, self.buckets]
        return sparse_affine(evidence(prepared, spelled, self.rarity), self.weights)


def spelling(texts: pl.Series) -> sparse.csr_matrix:
    """Hashed letter sequences and words. They serve also a language that the encoder never met."""
    from sklearn.feature_extraction.text import HashingVectorizer

    cleaned = pl.select(clean(pl.lit(texts).str.head(SPELLING_CHARACTERS))).to_series()
    spellers = (
        HashingVectorizer(n_features=_BUCKETS, norm=None, alternate_sign=False, **options)
        for options in (
            {"analyzer": "char_wb", "ngram_range": (2, 4)},
            {"token_pattern": r"\w+|\S", "ngram_range": (1, 2)},
        )
    )
    return sparse.hstack([speller.transform(cleaned) for speller in spellers], "csr", np.float32)


def evidence(
    prepared: pl.DataFrame, spelled: sparse.csr_matrix, rarity: Floats
) -> sparse.csr_matrix:
    """The meaning's columns, then tf-idf of the spelling's."""
    from sklearn.preprocessing import normalize

    weighted = SPELLING_WEIGHT * normalize(spelled.log1p() @ sparse.diags(rarity))
    return sparse.hstack([sparse.csr_matrix(prepared["meaning"].to_numpy()), weighted], "csr")
