"""Every character's plain form and its part in a token."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

Characters = NDArray[np.int32]

# A character is its folded code point, shifted, with one of these in the low bits.
SPACE, LOWER, UPPER, DIGIT, SCRIPT, APOSTROPHE, PUNCTUATION, SYMBOL, SYLLABLE, IGNORED = range(10)
ROLE_BITS = 4
ROLE = (1 << ROLE_BITS) - 1

# Planes 0 and 1. The one entry more, an ideograph, stands for all that lies above.
_SIZE = 0x20001
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR")


def build_alphabet() -> Characters:
    """The table that a model carries, so that its features outlast changes to Unicode."""
    return np.array([_entry(chr(code)) for code in range(_SIZE)], np.int32)


def _entry(character: str) -> int:
    # Full-width and mathematical letters become plain ones, and an ellipsis a full stop.
    plain = "'" if character in "’‘`´ʼ" else unicodedata.normalize("NFKC", character)[0]
    plain = '"' if plain in "“”" else plain
    return ord(plain.lower()[0]) << ROLE_BITS | _role(plain)


def _role(character: str) -> int:
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if character.isspace() or category == "Cc":
        return SPACE
    if category == "Cf" or name.startswith(("VARIATION SELECTOR", "EMOJI MODIFIER")):
        return IGNORED
    if character == "'":
        return APOSTROPHE
    if category == "Nd":
        return DIGIT
    if category[0] in "LM":
        if name.startswith(("LATIN", "COMBINING")):
            return UPPER if character.isupper() else LOWER
        return SYLLABLE if name.startswith(_UNSPACED_SCRIPTS) else SCRIPT
    return PUNCTUATION if character.isascii() else SYMBOL
