"""The fact and opinion paper's nine yes-or-no cues."""

import re
from pathlib import Path
from typing import Self

import msgspec
import polars as pl

from hubbub.models.cleaning import HANDLE, LINK
from hubbub.models.lexicons import WORD_LISTS
from hubbub.posts import or_null

METADATA = ("author_bio", "author_followers")
MANY_FOLLOWERS = 500
_THRICE = re.compile(r"([^\s\d])\1\1")  # Polars has no back-references.


class Cues(msgspec.Struct, frozen=True):
    """The names of news outlets and the slang to look for, in any case."""

    outlets: list[str]
    slang: list[str]

    @classmethod
    def of(cls, outlets: list[str] | None = None, slang: list[str] | None = None) -> Self:
        """The shipped lists stand in for those not given."""
        return cls(
            outlets or _lines(WORD_LISTS / "outlets.txt"), slang or _lines(WORD_LISTS / "slang.txt")
        )

    def __call__(self, posts: pl.DataFrame) -> pl.DataFrame:
        """A column of 0 and 1 for each cue. Where an author is unknown, theirs are 0."""
        bio, followers = (or_null(posts, name) for name in METADATA)
        unlinked = posts["text"].fill_null("").str.replace_all(LINK, " ")
        prose = unlinked.str.replace_all(rf"{HANDLE}|\bRT\b|&#?\w+;", " ")
        cues = posts.select(
            title_case=prose.str.count_matches(r"\b\p{Lu}\p{Ll}+\b") > 3,
            url=pl.col("text").str.contains(LINK),
            news_author=_holds_any(bio, self.outlets),
            many_followers=followers > MANY_FOLLOWERS,
            news_mention=_holds_any(pl.lit(unlinked), self.outlets),
            number=prose.str.contains(r"\d"),
            repeated_characters=pl.Series(
                [bool(_THRICE.search(t)) for t in prose], dtype=pl.Boolean
            ),
            upper_case=prose.str.contains(r"\b\p{Lu}{2,}\b"),
            slang=_holds_any(pl.lit(prose), self.slang),
        )
        return cues.select(pl.all().fill_null(False).cast(pl.Int8).name.prefix("feature_"))


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def _holds_any(text: pl.Expr, phrases: list[str]) -> pl.Expr:
    """As whole words, or run together as in a handle: @japantimes is the Japan Times."""

    def spaced(words: pl.Expr) -> pl.Expr:
        return (" " + words.str.to_lowercase() + " ").str.replace_all(r"[\W_]+", " ")

    apart = pl.select(spaced(pl.lit(pl.Series(phrases)))).to_series()
    apart = apart.filter(apart != " ")
    together = " " + apart.str.replace_all(" ", "") + " "
    return spaced(text).str.contains_any([*apart, *together])
