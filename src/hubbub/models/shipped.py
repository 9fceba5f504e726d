"""The shipped models on a column of texts. The accurate one is imported when first needed."""

import polars as pl

from hubbub.models.fast import fast_model
from hubbub.models.pieces import Floats, Pieces

FAST, ACCURATE = "fast", "accurate"


def logits(texts: pl.Series, model: str = ACCURATE) -> Floats:
    """A row of every head's logits for each text, whatever its language."""
    if model == FAST:
        return fast_model().logits(Pieces.of(texts))
    from hubbub.models.accurate import accurate_model

    return accurate_model().logits(Pieces.of(texts))


def embed(texts: pl.Series) -> Floats:
    """A vector of unit length for each text; texts of like meaning lie close together."""
    from hubbub.models.accurate import accurate_model

    return accurate_model().embed(Pieces.of(texts))
