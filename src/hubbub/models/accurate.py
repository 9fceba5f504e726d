"""The accurate model: a distilled transformer for labels, and its untouched parent for meaning."""

from functools import cache, cached_property
from pathlib import Path

import polars as pl
from tokenizers import Tokenizer

from hubbub.models.algebra import affine, unit
from hubbub.models.cleaning import clean
from hubbub.models.encoder import Encoder
from hubbub.models.folders import SHIPPED, load_model
from hubbub.models.heads import combine
from hubbub.models.pieces import Floats, Pieces

TOKENIZER, LABELS_GRAPH, MEANING_GRAPH = "tokenizer.json", "labels.onnx", "meaning.onnx"


class AccurateModel:
    def __init__(self, folder: Path) -> None:
        _, self._arrays = load_model(folder)
        self._folder = folder
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))

    @cached_property
    def _labels(self) -> Encoder:
        return Encoder(self._folder / LABELS_GRAPH)

    @cached_property
    def _meaning(self) -> Encoder:
        return Encoder(self._folder / MEANING_GRAPH)

    def logits(self, pieces: Pieces) -> Floats:
        states = self._encode(self._labels, pieces)
        return combine(pieces, affine(states, self._arrays["output"]))

    def embed(self, pieces: Pieces) -> Floats:
        return unit(pieces.mean(self._encode(self._meaning, pieces)))

    def _encode(self, encoder: Encoder, pieces: Pieces) -> Floats:
        cleaned = pl.select(clean(pl.lit(pieces.texts()))).to_series()
        distinct = cleaned.unique().sort()  # Reposts and stock replies are read once.
        return encoder(token_ids(self._tokenizer, distinct))[distinct.search_sorted(cleaned)]


@cache
def accurate_model() -> AccurateModel:
    return AccurateModel(SHIPPED / "accurate")


def token_ids(tokenizer: Tokenizer, cleaned: pl.Series) -> list[list[int]]:
    return [encoding.ids for encoding in tokenizer.encode_batch_fast(cleaned.to_list())]
