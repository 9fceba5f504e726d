"""The shipped models on a column of texts. The accurate one is imported when first needed."""

import polars as pl

from hubbub.models.fast import fast_model
from hubbub.models.heads import COLUMNS, POST_HEADS
from hubbub.models.pieces import Floats, Pieces

FAST, ACCURATE = "fast", "accurate"
# The two err on different posts, so on the validation sets a mix beats the transformer alone.
FAST_SHARE = 0.3


def logits(texts: pl.Series, model: str = ACCURATE) -> Floats:
    """A row of every head's logits for each text, whatever its language."""
    pieces = Pieces.of(texts)
    quick = fast_model().logits(pieces)
    if model == FAST:
        return quick
    from hubbub.models.accurate import accurate_model

    careful, both = accurate_model().logits(pieces), slice(COLUMNS[POST_HEADS[-1]].stop)
    careful[:, both] += FAST_SHARE * (quick[:, both] - careful[:, both])
    return careful


def embed(texts: pl.Series) -> Floats:
    """A vector of unit length for each text; texts of like meaning lie close together."""
    from hubbub.models.accurate import accurate_model

    return accurate_model().embed(Pieces.of(texts))
