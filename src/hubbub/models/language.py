"""Each post's language. The fast pass settles most, and CLD2 is asked about the rest."""

import re
import threading

import numpy as np
import polars as pl
import pycld2

from hubbub.models.cleaning import HANDLE, LINK
from hubbub.models.fast import VOTING_LANGUAGES, Scores, fast_model
from hubbub.models.pieces import Pieces

ENGLISH, KOREAN, UNDETERMINED = "en", "ko", "und"

# Thresholds on the fast pass's evidence for English and on its votes, chosen on validation posts.
PLAINLY_ENGLISH = 1.0
PLAINLY_FOREIGN = -2.5
FEW_WORDS = 4
FEWEST_VOTES, VOTES_A_WORD, MAJORITY = 3, 0.3, 0.75

_RENAMED = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}
# Links, handles and all but letters. Unicode's word boundaries would treble the time.
_NOT_WORDS = re.sub(r"\\[bB]", r"(?-u:\g<0>)", rf"{LINK}|{HANDLE}|[^\p{{L}}\p{{M}}'’ ]")
_ONLY_HANGUL = r"^[^A-Za-z]*\p{Hangul}[^A-Za-z]*$"
_ASKING_CLD2 = threading.Lock()  # Threads that ask together spend longer handing over the GIL.


def only_words(texts: pl.Series) -> pl.Series:
    """What CLD2 should see: links and handles look English to it, and capitals look foreign."""
    return texts.str.head(1000).str.replace_all(_NOT_WORDS, " ").str.to_lowercase()


def detect(words: str, *, guess: bool = False) -> list[str]:
    """CLD2's languages as ISO 639-1 codes, likeliest first. Without `guess`, only if it is sure."""
    reliable, _, languages = pycld2.detect(words, isPlainText=True, bestEffort=guess)
    codes = [_RENAMED.get(code, code) for _, code, _, _ in languages if code != "un"]
    return [code for code in codes if len(code) == 2] if reliable or guess else []


def identify(texts: pl.Series) -> tuple[pl.Series, pl.Series, Scores]:
    """Each post's language, whether that is foreign, and the fast pass's scores of it.

    A post with no words is `und`, and is not foreign.
    """
    korean = texts.str.contains(_ONLY_HANGUL).fill_null(False)  # These need no English pass.
    scores = fast_model().scores(Pieces.of(texts.set(korean, "") if korean.any() else texts))
    kinds = (scores.words > 0) + 2 * korean.to_numpy()
    # CLD2 finds some language in any two words, so it hears only of short posts that look foreign.
    bar = np.where(scores.words < FEW_WORDS, PLAINLY_FOREIGN / 2, PLAINLY_ENGLISH)
    doubtful = np.flatnonzero((scores.words > 0) & (scores.english < bar))
    lang = pl.Series("lang", [UNDETERMINED, ENGLISH, KOREAN])[kinds]
    if len(doubtful):
        found = _settle(texts[doubtful], Scores(*(column[doubtful] for column in scores)))
        lang = lang.scatter(doubtful, found)
    return lang, (lang != ENGLISH) & pl.Series(kinds > 0), scores


def _settle(texts: pl.Series, scores: Scores) -> pl.Series:
    found = _by_votes(scores).set(texts.str.contains(r"\p{Hangul}"), KOREAN)
    left = found.is_null().arg_true()
    words = only_words(texts[left]).to_list()
    with _ASKING_CLD2:
        asked = list(map(_by_cld2, words, scores.english[left].tolist()))
    return found.scatter(left, pl.Series(asked, dtype=pl.String))


def _by_votes(scores: Scores) -> pl.Series:
    """Null unless the vote is clear. A language that has no votes of its own casts few."""
    winner = scores.votes.argmax(axis=1)
    won, cast = scores.votes[np.arange(len(winner)), winner], np.einsum("pl->p", scores.votes)
    needed = np.maximum(VOTES_A_WORD * scores.words, MAJORITY * cast).clip(FEWEST_VOTES)
    is_clear = (won >= needed) & (scores.english <= PLAINLY_FOREIGN)
    names = pl.Series([None, *VOTING_LANGUAGES]).replace(ENGLISH, None)
    return names.gather((winner + 1) * is_clear)


def _by_cld2(words: str, english: float) -> str:
    if english > PLAINLY_FOREIGN:
        return next(iter(detect(words)), ENGLISH)
    return next((code for code in detect(words, guess=True) if code != ENGLISH), UNDETERMINED)
