"""Sentiment word lists: 1 for each positive word and -1 for each negative one."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import polars as pl

from hubbub import spellings
from hubbub.analyses.compare.languages import language
from hubbub.analyses.compare.languages.words import Role
from hubbub.errors import HubbubError
from hubbub.models.mentions import Mentions
from hubbub.posts import SENTIMENTS

Lexicon = Mapping[str, int]

FOLDER = Path(__file__).with_name("languages")
SIGNS = dict(zip(SENTIMENTS, (-1, 0, 1), strict=True))
_GRAMMAR = (Role.FILLER, Role.PAUSE, Role.STOP)


@cache
def shipped_lexicon(code: str) -> Lexicon:
    return lexicon_from(pl.read_csv(FOLDER / f"{code}.tsv", separator="\t"))


def lexicon_from(table: pl.DataFrame) -> Lexicon:
    """From the columns `word` and `polarity`, which holds numbers, or positive and negative."""
    if not {"word", "polarity"} <= set(table.columns):
        raise HubbubError(
            f"The word list has the columns {', '.join(table.columns)}. "
            "Give it a first line that names two: word and polarity."
        )
    typed = spellings.tidy(table["polarity"])
    numbers = typed.cast(pl.Float64, strict=False).fill_nan(None).sign().cast(pl.Int64)
    if len(unknown := spellings.unknown(typed.filter(numbers.is_null()), SENTIMENTS)):
        raise HubbubError(
            f"The word list's polarity holds {spellings.listing(unknown)}. "
            "Use positive, negative or numbers."
        )
    signs = numbers.fill_null(spellings.respell(typed, SENTIMENTS).replace_strict(SIGNS))
    words = table["word"].cast(pl.String).str.normalize("NFC").str.strip_chars()
    lexicon = {word.lower(): sign for word, sign in zip(words, signs, strict=True) if word and sign}
    if not lexicon:
        raise HubbubError("The word list has no positive or negative word. Add some.")
    return lexicon


def in_tagged_forms(lexicon: Lexicon, code: str) -> Lexicon:
    """A user's list, with 좋아요 also as 좋다 and "problems" as "problem". Phrases never match."""
    forms = {}
    for entry, sign in lexicon.items():
        words = language(code).read(Mentions.of(entry))
        if len(stems := [word.form for word in words if word.role not in _GRAMMAR]) == 1:
            forms[stems[0]] = sign
    return {**forms, **lexicon}
