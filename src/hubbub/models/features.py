"""Bytes to hashed features, for training and prediction alike.

A feature is a 32-bit hash, shifted, with its family in the low bits. A model finds its row by the
hash; one that it does not know falls back on a row for the whole family.
"""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hubbub.models.alphabet import (
    APOSTROPHE,
    DIGIT,
    IGNORED,
    LOWER,
    PUNCTUATION,
    ROLE,
    ROLE_BITS,
    SCRIPT,
    SPACE,
    SYLLABLE,
    UPPER,
    Characters,
)
from hubbub.models.compiling import inlined, kernel
from hubbub.models.pieces import PIECE_BYTES, Bytes, Indices

FAMILIES = 8
WORD, NAME, FOREIGN_WORD, MARK, PAIR, AFFIX, SCOPED, SHAPE = range(FAMILIES)
FAMILY_BITS = 3
MAX_FEATURES = 6 * PIECE_BYTES
MAX_CHARACTERS = PIECE_BYTES + 8  # Room to look ahead.

_SEED = 0x811C9DC5
_STRETCHED = 1 << 30  # Flags a character whose further repeats were dropped.
_BLANK = ord(" ") << ROLE_BITS | SPACE
_CODE = (1 << 21) - 1
_LINK, _HANDLE, _EDGE, _PREFIX, _SUFFIX, _NEGATED, _CONTRASTED = range(1, 8)
_AT, _HASH, _UNDERSCORE, _STOP, _COLON, _SLASH = b"@#_.:/"


@inlined
def _mix(state: int, value: int) -> int:
    return ((state ^ int(value)) * 0x01000193) & 0xFFFFFFFF


def _hashes(words: str) -> NDArray[np.uint32]:
    return np.array([reduce(_mix, map(ord, word), _SEED) for word in words.split()], np.uint32)


_NEGATORS = _hashes(
    "not no never nobody nothing none neither nor without zero hardly barely cannot "
    "don't doesn't didn't isn't aren't wasn't weren't can't couldn't won't wouldn't shouldn't "
    "hasn't haven't ain't dont doesnt didnt isnt arent wasnt werent cant couldnt wont wouldnt "
    "shouldnt hasnt havent aint"
)
_CONTRASTS = _hashes("but however yet until")
# Repeats are dropped first, so "www" arrives as "ww".
_LINK_STARTS = _hashes("http https ww pic")


@inlined
def _decode(data: Bytes, at: int, end: int, alphabet: Characters, out: Characters) -> int:
    """Fold UTF-8 into characters, keeping two of any run: "soooo" and "sooo" are one word."""
    count = last = before_last = 0
    while at < end:
        code: Any = np.int64(data[at])
        at += 1
        if code >= 0x80:
            more = 1 + (code >= 0xE0) + (code >= 0xF0)
            code &= 0x3F >> more
            for _ in range(more):
                code = code << 6 | data[at] & 0x3F
                at += 1
        character = alphabet[min(code, len(alphabet) - 1)]
        if character == last and character == before_last and character & ROLE != DIGIT:
            out[count - 1] |= _STRETCHED
        elif character & ROLE != IGNORED:
            out[count] = character
            count, last, before_last = count + 1, character, last
    out[count] = out[count + 1] = _BLANK  # Features look this far past the end.
    return count


@inlined
def _code(character: int) -> int:
    return character >> ROLE_BITS & _CODE


@inlined
def _in_word(character: int) -> bool:
    return LOWER <= character & ROLE <= SCRIPT


@inlined
def _is_among(token: int, tokens: NDArray[np.uint32]) -> bool:
    found = False
    for index in range(len(tokens)):
        found |= tokens[index] == np.uint32(token)
    return found


@inlined
def _is_link(token: int, text: Characters, end: int) -> bool:
    if not _is_among(token, _LINK_STARTS):
        return False
    mark, after = _code(text[end]), text[end + 1]
    return (mark == _COLON and _code(after) == _SLASH) or (mark == _STOP and _in_word(after))


@inlined
def _starts_handle(text: Characters, at: int) -> bool:
    return _code(text[at]) == _AT and _in_handle(text, at + 1)


@inlined
def _in_handle(text: Characters, at: int) -> bool:
    code = _code(text[at])
    joins = (code == _STOP or code == _AT) and _in_word(text[at + 1])  # noqa: SIM109
    return _in_word(text[at]) or code == _UNDERSCORE or joins


@inlined
def _continues(text: Characters, start: int, at: int) -> bool:
    """A token is a word, a run of punctuation, or one emoji or syllable."""
    role = text[at] & ROLE
    if not _in_word(text[start]):
        in_run = text[start] & ROLE == PUNCTUATION and APOSTROPHE <= role <= PUNCTUATION
        return in_run and not _starts_handle(text, at)
    if role == UPPER and at - start > 1:  # #WorstAirlineEver is three words.
        return not text[at - 1] & ROLE == text[at - 2] & ROLE == LOWER
    return _in_word(text[at]) or (role == APOSTROPHE and _in_word(text[at + 1]))


@inlined
def _read_token(text: Characters, start: int) -> tuple[int, int, bool]:
    """Its end, its hash, and whether it was stretched."""
    at, token, flags = start, _SEED, 0
    while at == start or (text[at] & ROLE != SPACE and _continues(text, start, at)):
        token, flags = _mix(token, _code(text[at])), flags | text[at]
        at += 1
    return at, token, flags & _STRETCHED != 0


@inlined
def _hash(text: Characters, start: int, size: int, state: int) -> int:
    for index in range(size):
        state = _mix(state, _code(text[start + index]))
    return state


@inlined
def _put(out: Indices, count: int, value: int, family: int, wanted: bool) -> int:
    """Always writes, because a branch that cannot be foreseen costs more than a hash."""
    out[np.uint64(count)] = value << FAMILY_BITS | family
    return count + wanted


@inlined
def _put_spelling(
    text: Characters, start: int, end: int, stretched: bool, out: Indices, count: int
) -> int:
    """A token's shape and affixes, which carry rare words, hashtags and long emoticons."""
    role, size = text[start] & ROLE, end - start
    shouted = (size > 1) & (text[end - 1] & ROLE == UPPER)
    shape = _mix(SHAPE, role << 2 | shouted << 1 | stretched)
    count = _put(out, count, shape, SHAPE, stretched | (role == UPPER) | (role == DIGIT))
    if role == PUNCTUATION:
        count = _put(out, count, _hash(text, start, 2, _PREFIX), AFFIX, size >= 2)
        return _put(out, count, _hash(text, end - 2, 2, _SUFFIX), AFFIX, size > 2)
    if role == SYLLABLE:  # Spaces say little here, so any three characters stand in for a word.
        count = _put(out, count, _hash(text, max(start - 1, 0), 3, _PREFIX), AFFIX, True)
        stem = _mix(_mix(_SUFFIX, _code(text[start - 1]) * (start > 0)), _open(_code(text[start])))
        return _put(out, count, stem, AFFIX, True)
    if _follows_hash(text, start):  # Words run together here, so any letter may begin one.
        for at in range(start + 1, end - 3):
            count = _put(out, count, _hash(text, at, 4, _PREFIX), AFFIX, True)
    prefix = _hash(text, start, 4, _PREFIX)
    count = _put(out, count, prefix, AFFIX, size >= 4)
    count = _put(out, count, _hash(text, start + 4, 2, prefix), AFFIX, size > 6)
    return _put(out, count, _hash(text, max(end - 4, 0), 4, _SUFFIX), AFFIX, size > 4)


@inlined
def _open(code: int) -> int:
    """A Hangul syllable without its final consonant, which is often just an inflection."""
    return code - (code - 0xAC00) % 28 if 0xAC00 <= code <= 0xD7A3 else code


@inlined
def _follows_hash(text: Characters, start: int) -> bool:
    return start > 0 and _code(text[start - 1]) == _HASH


@inlined
def _family(text: Characters, start: int) -> int:
    role = text[start] & ROLE
    if role == LOWER:
        return NAME if _follows_hash(text, start) else WORD
    if role == UPPER:
        return WORD if start == 0 or text[start + 1] & ROLE == UPPER else NAME
    return FOREIGN_WORD if role in (SCRIPT, SYLLABLE) else MARK


@inlined
def extract(
    data: Bytes, start: int, end: int, alphabet: Characters, text: Characters, out: Indices
) -> int:
    """Write one piece's features to `out` and return their number. `text` is scratch space."""
    length = _decode(data, start, end, alphabet, text)
    at = count = scope = 0
    previous = _EDGE
    while at < length:
        start, family = at, MARK
        if text[at] & ROLE == SPACE:
            at += 1
            continue
        if _starts_handle(text, at):
            at += 1
            while _in_handle(text, at):
                at += 1
            token = _HANDLE
            if previous == _HANDLE:
                continue
        else:
            at, token, stretched = _read_token(text, start)
            if _is_link(token, text, at):
                while text[at] & ROLE != SPACE:
                    at += 1
                token = _LINK
            else:
                family = _family(text, start)
                count = _put_spelling(text, start, at, stretched, out, count)
        scope *= text[start] & ROLE != PUNCTUATION
        count = _put(out, count, token, family, True)
        count = _put(out, count, _mix(_mix(PAIR, previous), token), PAIR, True)
        count = _put(out, count, _mix(token, scope), SCOPED, scope != 0)
        scope = _NEGATED if _is_among(token, _NEGATORS) else scope
        scope = _CONTRASTED if _is_among(token, _CONTRASTS) else scope
        previous = token
        at += text[at] & ROLE == SPACE
    return _put(out, count, _mix(_mix(PAIR, previous), _EDGE), PAIR, True)


@kernel
def extract_all(bounds: Indices, data: Bytes, alphabet: Characters) -> tuple[Indices, Indices]:
    """Every piece's features end to end, and the offsets between them."""
    text = np.zeros(MAX_CHARACTERS, np.int32)
    features = np.empty(6 * len(data) + 2 * len(bounds), np.int64)
    offsets = np.zeros(len(bounds) + 1, np.int64)
    for piece in range(len(bounds)):
        start, end, out = bounds[piece, 0], bounds[piece, 1], features[offsets[piece] :]
        offsets[piece + 1] = offsets[piece] + extract(data, start, end, alphabet, text, out)
    return features[: offsets[-1]], offsets
