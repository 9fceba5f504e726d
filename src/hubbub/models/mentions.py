"""Find names in posts, and mark them for the target and preference heads."""

import re
from functools import lru_cache

import polars as pl

from hubbub.models.cleaning import LINK

TARGET_OPEN, TARGET_CLOSE, FIRST_RIVAL, SECOND_RIVAL = MARKERS = ("⟦", "⟧", "⟪", "⟫")
CONTEXT = 200  # Characters kept on each side of a mention, so that it fits in one piece.

_NOT_TEXT = re.compile(f"{LINK}|[{''.join(MARKERS)}]")


@lru_cache(maxsize=4096)
def _pattern(name: str) -> re.Pattern[str]:
    """A name as whole words, a handle or a hashtag: "Virgin America" finds @VirginAmerica."""
    words = r"[\s_-]*".join(map(re.escape, name.lstrip("@#").split()))
    return re.compile(rf"(?<!\w)[@#]?{words}(?!\w)" if words else "(?!)", re.IGNORECASE)


def _around_marks(text: str, *markers: str) -> str | None:
    places = [text.find(marker) for marker in markers]
    return text[max(0, min(places) - CONTEXT) : max(places) + CONTEXT] if min(places) >= 0 else None


def mark_target(text: str, name: str) -> str | None:
    """The text around the first mention of `name`, with mentions marked; None if there is none."""
    marked = _pattern(name).sub(
        lambda found: f" {TARGET_OPEN} {found[0].lstrip('@#')} {TARGET_CLOSE} ",
        _NOT_TEXT.sub(" ", text),
    )
    return _around_marks(marked, TARGET_OPEN)


def mark_rivals(text: str, first: str, second: str) -> str | None:
    """The text with markers in place of both names, so that a brand's fame cannot decide."""
    text = _NOT_TEXT.sub(" ", text)
    rivals = [(first, FIRST_RIVAL), (second, SECOND_RIVAL)]
    for name, marker in sorted(rivals, key=lambda rival: -len(rival[0])):  # "Pixel 9", then "Pixel"
        text = _pattern(name).sub(f" {marker} ", text)
    return _around_marks(text, FIRST_RIVAL, SECOND_RIVAL)


def mark_targets(texts: pl.Series, names: pl.Series) -> pl.Series:
    pairs = zip(texts, names.cast(pl.String), strict=True)
    marked = [mark_target(text, name) if text and name else None for text, name in pairs]
    return pl.Series(texts.name, marked, pl.String)
