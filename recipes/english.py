"""What each feature of the fast model says of a post's language."""

import numpy as np
import polars as pl

from hubbub.models.features import AFFIX, FAMILIES, FOREIGN_WORD, NAME, PAIR, WORD
from hubbub.models.language import ENGLISH, detect, only_words
from recipes.corpus import Corpus

# Marks and shapes differ between our sets by the accident of collection, so they count for nothing.
TRUST = {WORD: 1.0, FOREIGN_WORD: 1.0, NAME: 1.0, AFFIX: 0.25}
# Our foreign posts cover few languages, so a word's absence from them proves little.
BORROWING = 0.05
UNSEEN = 0.5
# An unknown word is more foreign than our sets suggest, since the vocabulary is drawn from them.
UNKNOWN = {WORD: -2.0, FOREIGN_WORD: -3.0, NAME: -0.3}
# To vote, a feature must have been seen so often in a language, and be so much its own.
FEWEST_SEEN, PURITY = 2, 0.7


def foreign_posts(corpus: Corpus, split: str = "train") -> pl.DataFrame:
    """The `text` and `lang` of posts that people labelled as wholly in another language."""
    iberian = corpus.rows("language/tweetlid", split)
    iberian = iberian.filter(pl.col("label").is_in(["es", "pt", "ca", "gl", "eu"]))
    iberian = iberian.filter(pl.col("text") != "Not Available")  # Stands for a deleted tweet.
    others = corpus.rows("sentiment/umsab", split).filter(pl.col("lang") != "hi")
    return pl.concat([iberian.select("text", lang="label"), others.select("text", "lang")])


def is_english(texts: pl.Series) -> pl.Series:
    """CLD2's view, and null where it has none."""
    codes = [next(iter(detect(words)), None) for words in only_words(texts)]
    return pl.Series(codes, dtype=pl.String) == ENGLISH


def evidence(english: np.ndarray, foreign: np.ndarray, families: np.ndarray) -> np.ndarray:
    """Naive Bayes log odds for each row, from its counts in English and in foreign posts."""
    expected = (english + UNSEEN) * foreign.sum() / english.sum()  # In the foreign posts, if alike.
    log_odds = np.log((expected + UNSEEN) / (foreign + BORROWING * expected + UNSEEN / 2))
    weights = np.zeros(len(families))
    for family, trust in TRUST.items():
        weights[families == family] = trust * log_odds[families == family]
        weights[family - FAMILIES] = UNKNOWN.get(family, 0)
    return weights


def votes(counts: np.ndarray, families: np.ndarray) -> np.ndarray:
    """Each row's language, from 1, or 0 if it has none. `counts` is languages by rows."""
    counts = counts * np.isin(families, [*TRUST, PAIR])
    counts[:, -FAMILIES:] = 0
    rates = counts / counts.sum(axis=1, keepdims=True)
    is_typical = (rates >= PURITY * rates.sum(axis=0)) & (counts >= FEWEST_SEEN)
    return ((is_typical.argmax(axis=0) + 1) * is_typical.any(axis=0)).astype(np.uint8)
