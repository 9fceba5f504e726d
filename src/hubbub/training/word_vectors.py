"""Word vectors from unlabelled posts: skip-gram with negative sampling."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from gensim.models import Word2Vec

from hubbub.models.pieces import Floats
from hubbub.models.scorers.words import words_of

DIMENSIONS = 100
MOST_POSTS = 500_000  # As in the paper.
MOST_WORDS = 50_000
WORDS_READ = 5_000_000  # A small collection is read more often, up to about this many words.


class WordVectors(NamedTuple):
    words: list[str]
    vectors: Floats


@dataclass(frozen=True)
class _Sentences:
    """gensim reads them once an epoch, and as Python lists they would not all fit in memory."""

    words: pl.Series

    def __iter__(self) -> Iterator[list[str]]:
        for start in range(0, len(self.words), 10_000):
            yield from self.words.slice(start, 10_000).to_list()


def skip_gram(texts: pl.Series) -> WordVectors:
    texts = texts.drop_nulls().unique(maintain_order=True)
    texts = texts.sample(min(len(texts), MOST_POSTS), shuffle=True, seed=0)
    words = pl.select(words_of(pl.lit(texts))).to_series()
    size = int(words.list.len().sum())
    learned = Word2Vec(
        _Sentences(words),
        vector_size=DIMENSIONS,
        sg=1,
        min_count=1 if len(words) < 1_000 else 2,
        max_final_vocab=MOST_WORDS,
        epochs=int(np.clip(WORDS_READ / max(size, 1), 2, 20)),
        workers=1,  # More would give another model on each run.
    ).wv
    centred = learned.vectors - learned.vectors.mean(axis=0)
    return WordVectors(learned.index_to_key, centred / (2 * centred.std() + 1e-9))
