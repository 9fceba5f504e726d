"""Which words drove a label: take each one out, and see what the model says then."""

import re
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from hubbub.models.cleaning import HANDLE, LINK
from hubbub.models.labeller import Labeller

MAX_WORDS = 600
PASSAGE_WORDS = 60  # A word is weighed within its passage, so that time grows with the length.
MAX_DRIVING = 5
MIN_WEIGHT = 0.2

_WORD = re.compile(rf"{LINK}|{HANDLE}|#?\w+(?:['’]\w+)*|[^\w\s]+")
_SCHEMA = pl.Schema({"word": pl.String, "start": pl.Int64, "end": pl.Int64})


def explain(text: str, *, model: str | Path | Labeller | None = None) -> pl.DataFrame:
    """Each word, its place, its `weight` and whether it is among those `driving` the label.

    The weight is how far the log odds of the text's own label fall without the word.
    """
    labeller = model if isinstance(model, Labeller) else Labeller(model)
    words = [(found[0], *found.span()) for found in islice(_WORD.finditer(text), MAX_WORDS)]
    passages, gapped = [], []
    for index, (_, start, end) in enumerate(words):
        passage = words[index - index % PASSAGE_WORDS :][:PASSAGE_WORDS]
        first, last = passage[0][1], passage[-1][2]
        passages.append(text[first:last])
        gapped.append(f"{text[first:start]} {text[end:last]}")
    probabilities = labeller.predict(pl.Series([text, *passages, *gapped])).probabilities
    chance = probabilities[1:, probabilities[0].argmax()].clip(1e-6, 1 - 1e-6)
    with_word, without = np.split(np.log(chance / (1 - chance)), 2)
    # The models see only that there is a handle or a link, so to mark one would blame its name.
    weight = (
        pl.when(~pl.col("word").str.contains(f"^(?:{HANDLE}|{LINK})")).then("weight").otherwise(0)
    )
    return (
        pl.DataFrame(words, _SCHEMA, orient="row")
        .with_columns(weight=with_word - without)
        .with_columns(
            driving=(weight > pl.max_horizontal(weight.max() / 3, MIN_WEIGHT))
            & (weight.rank("ordinal", descending=True) <= MAX_DRIVING)
        )
    )
