"""Sentiment word lists: a score from -1 to 1 for each word."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import polars as pl

from hubbub import spellings
from hubbub.errors import HubbubError
from hubbub.posts import SENTIMENTS

Lexicon = Mapping[str, float]

WORD_LISTS = Path(__file__).with_name("word_lists")
SIGNS = dict(zip(SENTIMENTS, (-1, 0, 1), strict=True))
_SCORE_NAMES = ("polarity", "score", "weight", "sentiment", "label")


@cache
def shipped_lexicon(code: str) -> Lexicon:
    table = pl.read_csv(WORD_LISTS / f"{code}.tsv", separator="\t")
    return lexicon_from(table.rename({"word": "text"}))


def lexicon_from(table: pl.DataFrame) -> Lexicon:
    """From the words in `text`, and a column of numbers or of positive and negative."""
    own = {name.strip().lower(): name for name in table.columns}
    column = next((own[name] for name in _SCORE_NAMES if name in own), None)
    if column is None:
        raise HubbubError(
            f"The word list has the columns {', '.join(table.columns)}. "
            "Give it a first line that names two: word and polarity."
        )
    typed = spellings.tidy(table[column]).replace("both", "neutral")
    numbers = typed.cast(pl.Float64, strict=False)
    numbers = numbers.set(~numbers.is_finite(), None)
    if len(unknown := spellings.unknown(typed.filter(numbers.is_null()), SENTIMENTS)):
        raise HubbubError(
            f"The word list's {column} holds {spellings.listing(unknown)}. "
            "Use positive, negative or numbers."
        )
    score = pl.col("score")
    entries = (
        table.select(
            word=pl.col("text").str.normalize("NFC").str.strip_chars().str.to_lowercase(),
            score=numbers.fill_null(spellings.respell(typed, SENTIMENTS).replace_strict(SIGNS)),
        )
        .group_by("word")  # Some lists have a row for each sense of a word.
        .agg(score.mean())
        .filter(score != 0, pl.col("word") != "")
    )
    if entries.is_empty():
        raise HubbubError("The word list has no positive or negative word. Add some.")
    return dict(entries.with_columns(score / score.abs().max()).sort("word").rows())


def blend(lists: Sequence[tuple[Lexicon, float]]) -> Lexicon:
    """The weighted mean of several lists, in which a word that one lacks scores 0."""
    total, blended = sum(weight for _, weight in lists), defaultdict[str, float](float)
    for lexicon, weight in lists:
        for word, score in lexicon.items():
            blended[word] += score * weight / total
    return {word: score for word, score in blended.items() if abs(score) > 1e-9}
