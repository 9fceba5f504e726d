"""Which posts are English. The fast pass settles most, and CLD2 is asked about the rest."""

import numpy as np
import polars as pl
import pycld2

from hubbub.models.cleaning import HANDLE, LINK
from hubbub.models.fast import Scores

ENGLISH, KOREAN, UNDETERMINED = "en", "ko", "und"

# Thresholds on the fast pass's evidence for English, chosen on the validation sets.
PLAINLY_ENGLISH = 1.0
PLAINLY_FOREIGN = -2.5
FEW_WORDS = 4

_RENAMED = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}


def only_words(texts: pl.Series) -> pl.Series:
    """What CLD2 should see: links and handles look English to it, and capitals look foreign."""
    other = rf"{LINK}|{HANDLE}|[^\p{{L}}\p{{M}}'’ ]"
    return texts.str.head(1000).str.replace_all(other, " ").str.to_lowercase()


def detect(words: str, *, guess: bool = False) -> list[str]:
    """CLD2's languages as ISO 639-1 codes, likeliest first. Without `guess`, only if it is sure."""
    reliable, _, languages = pycld2.detect(words, isPlainText=True, bestEffort=guess)
    codes = [_RENAMED.get(code, code) for _, code, _, _ in languages if code != "un"]
    return [code for code in codes if len(code) == 2] if reliable or guess else []


def identify(texts: pl.Series, scores: Scores) -> pl.DataFrame:
    """`lang` and `foreign`. A post with no words is `und`, and is not foreign."""
    has_words = scores.words > 0
    # CLD2 finds some language in any two words, so it hears only of short posts that look foreign.
    bar = np.where(scores.words < FEW_WORDS, PLAINLY_FOREIGN / 2, PLAINLY_ENGLISH)
    doubtful = np.flatnonzero(has_words & (scores.english < bar))
    lang = pl.Series("lang", [UNDETERMINED, ENGLISH]).gather(has_words.astype(np.uint32))
    in_hangul = texts.gather(doubtful).str.contains(r"\p{Hangul}").to_numpy()
    korean, doubtful = doubtful[in_hangul], doubtful[~in_hangul]  # Only Korean is written so.
    found = map(_settle, only_words(texts.gather(doubtful)), scores.english[doubtful].tolist())
    lang = lang.scatter(korean, KOREAN).scatter(doubtful, pl.Series(list(found), dtype=pl.String))
    return pl.DataFrame({"lang": lang, "foreign": (lang != ENGLISH) & pl.Series(has_words)})


def _settle(words: str, english: float) -> str:
    if english > PLAINLY_FOREIGN:
        return next(iter(detect(words)), ENGLISH)
    return next((code for code in detect(words, guess=True) if code != ENGLISH), UNDETERMINED)
