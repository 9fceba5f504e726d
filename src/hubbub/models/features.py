"""Bytes to hashed features, for training and prediction alike.

A feature is a 32-bit hash, shifted, with its family in the low bits. A model finds its row by the
hash; one that it does not know falls back on a row for the whole family.
"""

from functools import reduce

import numpy as np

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
MAX_CHARACTERS = PIECE_BYTES + 16  # Room to look ahead for the start of a link.

_SEED = 0x811C9DC5
_STRETCHED = 1 << 30  # Flags a character whose further repeats were dropped.
_CODE = (1 << 21) - 1
_LINK, _HANDLE, _EDGE, _PREFIX, _SUFFIX, _NEGATED, _CONTRASTED = range(1, 8)
_AT, _HASH, _UNDERSCORE, _STOP = b"@#_."
_AFFIX_LENGTH = 4


@inlined
def _mix(state: int, value: int) -> int:
    return ((state ^ value) * 0x01000193) & 0xFFFFFFFF


def _hashes(words: str) -> Indices:
    mix = _mix.py_func  # type: ignore[attr-defined]
    return np.array([reduce(mix, map(ord, word), _SEED) for word in words.split()], np.int64)


_NEGATORS = _hashes(
    "not no never nobody nothing none neither nor without zero hardly barely cannot "
    + " ".join(
        f"{verb}n't {verb}nt"
        for verb in "do does did is are was were ca could wo would should has have ai".split()  # noqa: SIM905
    )
)
_CONTRASTS = _hashes("but however yet until")
# Repeats are dropped before links are looked for, so "www." arrives as "ww.".
_HTTP, _HTTPS, _WWW, _PICTURE = (
    tuple(start) for start in (b"http:/", b"https:/", b"ww.", b"pic.twitter.")
)


@inlined
def _decode(data: Bytes, at: int, end: int, alphabet: Characters, out: Characters) -> int:
    """Fold UTF-8 into characters, keeping two of any run: "soooo" and "sooo" are one word."""
    count = last = before_last = 0
    while at < end:
        code = np.int64(data[at])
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
    out[count] = SPACE
    return count


@inlined
def _code(character: int) -> int:
    return character >> ROLE_BITS & _CODE


@inlined
def _in_word(character: int) -> bool:
    return LOWER <= character & ROLE <= SCRIPT


@inlined
def _spells(text: Characters, at: int, letters: tuple[int, ...]) -> bool:
    matched = 0
    while matched < len(letters) and _code(text[at + matched]) == letters[matched]:
        matched += 1
    return matched == len(letters)


@inlined
def _starts_link(text: Characters, at: int) -> bool:
    return (
        _spells(text, at, _HTTP)
        or _spells(text, at, _HTTPS)
        or _spells(text, at, _PICTURE)
        or (_spells(text, at, _WWW) and _in_word(text[at + len(_WWW)]))
    )


@inlined
def _starts_handle(text: Characters, at: int) -> bool:
    return _code(text[at]) == _AT and _in_handle(text, at + 1)


@inlined
def _in_handle(text: Characters, at: int) -> bool:
    code = _code(text[at])
    joins = (code == _STOP or code == _AT) and _in_word(text[at + 1])  # noqa: SIM109
    return _in_word(text[at]) or code == _UNDERSCORE or joins


@inlined
def _token_end(text: Characters, start: int) -> int:
    """A token is a word, a run of punctuation, or one emoji or syllable."""
    end = start + 1
    if _in_word(text[start]):
        while _in_word(text[end]) or (text[end] & ROLE == APOSTROPHE and _in_word(text[end + 1])):
            after_lower = end - start > 1 and text[end - 1] & ROLE == text[end - 2] & ROLE == LOWER
            if after_lower and text[end] & ROLE == UPPER:
                break  # #WorstAirlineEver
            end += 1
    elif text[start] & ROLE == PUNCTUATION:
        while APOSTROPHE <= text[end] & ROLE <= PUNCTUATION and not _starts_handle(text, end):
            end += 1
    return end


@inlined
def _hash(text: Characters, start: int, end: int, state: int) -> int:
    for at in range(start, end):
        state = _mix(state, _code(text[at]))
    return state


@inlined
def _is_among(token: int, tokens: Indices) -> bool:
    found = False
    for index in range(len(tokens)):
        found |= tokens[index] == token
    return found


@inlined
def _put(out: Indices, count: int, value: int, family: int) -> int:
    out[count] = value << FAMILY_BITS | family
    return count + 1


@inlined
def _put_spelling(text: Characters, start: int, end: int, out: Indices, count: int) -> int:
    """A token's shape and affixes, which carry rare words, hashtags and long emoticons."""
    flags = 0
    for at in range(start, end):
        flags |= text[at]
    role = text[start] & ROLE
    shouted = end - start > 1 and text[end - 1] & ROLE == UPPER
    if shouted or flags & _STRETCHED or role in (DIGIT, UPPER):
        shape = role << 2 | shouted << 1 | (flags & _STRETCHED != 0)
        count = _put(out, count, _mix(SHAPE, shape), SHAPE)
    size = _AFFIX_LENGTH if _in_word(text[start]) else 2
    if end - start >= size:
        # Words run together in a hashtag, so there any letter may begin one.
        is_hashtag = start > 0 and _code(text[start - 1]) == _HASH
        for at in range(start, end - size + 1 if is_hashtag else start + 1):
            count = _put(out, count, _hash(text, at, at + size, _PREFIX), AFFIX)
    if end - start > size:
        count = _put(out, count, _hash(text, end - size, end, _SUFFIX), AFFIX)
    if end - start > size + 2:
        count = _put(out, count, _hash(text, start, start + size + 2, _PREFIX), AFFIX)
    return count


@inlined
def _family(text: Characters, start: int) -> int:
    role = text[start] & ROLE
    if role == LOWER:
        return NAME if start > 0 and _code(text[start - 1]) == _HASH else WORD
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
        if _starts_link(text, at):
            while text[at] & ROLE != SPACE:
                at += 1
            token = _LINK
        elif _starts_handle(text, at):
            while _in_handle(text, at) or at == start:
                at += 1
            token = _HANDLE
            if previous == _HANDLE:
                continue
        else:
            at = _token_end(text, start)
            token, family = _hash(text, start, at, _SEED), _family(text, start)
            count = _put_spelling(text, start, at, out, count)
        count = _put(out, count, token, family)
        count = _put(out, count, _mix(_mix(PAIR, previous), token), PAIR)
        if text[start] & ROLE == PUNCTUATION:
            scope = 0
        elif scope:
            count = _put(out, count, _mix(token, scope), SCOPED)
        if _is_among(token, _NEGATORS):
            scope = _NEGATED
        elif _is_among(token, _CONTRASTS):
            scope = _CONTRASTED
        previous = token
    return _put(out, count, _mix(_mix(PAIR, previous), _EDGE), PAIR)


@kernel
def extract_all(data: Bytes, bounds: Indices, alphabet: Characters) -> tuple[Indices, Indices]:
    """Every piece's features end to end, and the offsets between them."""
    text = np.zeros(MAX_CHARACTERS, np.int32)
    features = np.empty(6 * len(data) + len(bounds), np.int64)
    offsets = np.zeros(len(bounds) + 1, np.int64)
    for piece in range(len(bounds)):
        start, end, out = bounds[piece, 0], bounds[piece, 1], features[offsets[piece] :]
        offsets[piece + 1] = offsets[piece] + extract(data, start, end, alphabet, text, out)
    return features[: offsets[-1]], offsets
