"""The published methods' one normaliser: text to words, and words to numbers."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from hubbub.models.cleaning import clean
from hubbub.models.pieces import Indices

MAX_CHARACTERS = 4_000
HAPPY_FACE = r"[:;=]-?\)+|[:;]-?D+\b|\b[xX][dD]\b"
SAD_FACE = r"[:=]'?-?\(+|\bT_T\b"

_TOKENS = {  # In this order, since a telephone number is also a number.
    "theurladdresstoken": r"\bhttp\b",
    "theusernametoken": r"@user",
    "thehappyfacetoken": HAPPY_FACE,
    "theunhappyfacetoken": rf"{SAD_FACE}|\s(?:tt|TT)(?:\s|$)",
    "themoneytoken": r"[$£€]\s?[0-9]+(?:[.,][0-9]+)*",
    "thephonenumbertoken": r"\+?\(?(?:[0-9][ .()-]{0,2}){9,14}[0-9]",
    "othernumbertoken": r"[0-9]+(?:[.,:][0-9]+)*",
}
# Scripts written without spaces are taken a character at a time.
_WORD = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]+(?:'\w+)*|\S"


def words_of(text: pl.Expr) -> pl.Expr:
    """Lower-case words and marks, with one token for all links, names, numbers or faces."""
    text = clean(text.fill_null("").str.head(MAX_CHARACTERS))
    for token, pattern in _TOKENS.items():
        text = text.str.replace_all(pattern, f" {token} ")
    return text.str.to_lowercase().str.extract_all(_WORD)


def flat(words: pl.Series) -> pl.DataFrame:
    """A row for each `word`, with the number of its `post`."""
    return words.to_frame("word").with_row_index("post").explode("word").drop_nulls()


class Numbered(NamedTuple):
    """Posts' words end to end: each one's place in a vocabulary, from 1, or 0 if it has none."""

    ids: Indices
    posts: Indices

    @classmethod
    def of(cls, words: pl.Series, vocabulary: Sequence[str]) -> Self:
        table = flat(words)
        places = table["word"].cast(pl.Enum(vocabulary), strict=False).to_physical()
        ids = (places.cast(pl.Int64) + 1).fill_null(0)
        return cls(ids.to_numpy(), table["post"].to_numpy().astype(np.int64))

    def following(self, step: int) -> Indices:
        """The id that comes `step` words later, or 0 past the end of the post."""
        later, count = np.zeros_like(self.ids), max(len(self.ids) - step, 0)
        later[:count] = self.ids[step:] * (self.posts[step:] == self.posts[:count])
        return later
