"""Which posts are English. The fast pass settles most, and CLD2 is asked about the rest."""

import numpy as np
import polars as pl
import pycld2

from hubbub.models.cleaning import HANDLE, LINK
from hubbub.models.fast import Scores

ENGLISH, UNDETERMINED = "en", "und"

# Thresholds on the fast pass's evidence for English, chosen on the validation sets.
PLAINLY_ENGLISH = 1.0
PLAINLY_FOREIGN = -4.0

_RENAMED = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "un": UNDETERMINED}


def only_words(texts: pl.Series) -> pl.Series:
    """What CLD2 should see: links and handles look English to it, and capitals look foreign."""
    other = rf"{LINK}|{HANDLE}|[^\p{{L}}\p{{M}}'’ ]"
    return texts.str.head(1000).str.replace_all(other, " ").str.to_lowercase()


def detect(words: str, *, guess: bool = False) -> str:
    """CLD2's answer as an ISO 639-1 code. Without `guess`, only an answer that it is sure of."""
    reliable, _, languages = pycld2.detect(words, isPlainText=True, bestEffort=guess)
    code: str = _RENAMED.get(languages[0][1], languages[0][1])
    return code if (reliable or guess) and len(code) == 2 else UNDETERMINED


def identify(texts: pl.Series, scores: Scores) -> pl.DataFrame:
    """`lang` and `foreign`. A post with no words is `und`, and is not foreign."""
    has_words = scores.words > 0
    doubtful = np.flatnonzero(has_words & (scores.english < PLAINLY_ENGLISH))
    found = map(_settle, only_words(texts.gather(doubtful)), scores.english[doubtful].tolist())
    lang = pl.Series("lang", [UNDETERMINED, ENGLISH]).gather(has_words.astype(np.uint32))
    lang = lang.scatter(doubtful, pl.Series(list(found), dtype=pl.String))
    return pl.DataFrame({"lang": lang, "foreign": (lang != ENGLISH) & pl.Series(has_words)})


def _settle(words: str, english: float) -> str:
    if english > PLAINLY_FOREIGN:
        return ENGLISH if (code := detect(words)) == UNDETERMINED else code
    code = detect(words, guess=True)
    # CLD2 guesses English for much that it cannot place.
    return UNDETERMINED if code == ENGLISH and detect(words) != ENGLISH else code
