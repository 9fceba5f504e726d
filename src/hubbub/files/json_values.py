"""From JSON text to values, past any that are broken: a value a line, or a whole document."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from hubbub.files import limits
from hubbub.files.account import FileAccount

# What a Twitter archive, a comment or a copy from a chat puts before the JSON.
_PREAMBLE = r"(?:window\.YTD\.[\w.]+\s*=|//.*+|```\w*)?"
_OBJECTS = r'[\[\s]*+\{\s*+["}]'
_OTHER_LIST = r'\[\s*+(?:"(?:[^"\\]|\\.)*+"\s*+(?:,|\]\s*+\Z)|\]\s*+\Z|\[\[\[)'
_DOCUMENT = re.compile(rf"\s*+{_PREAMBLE}\s*+(?:{_OBJECTS}|{_OTHER_LIST})".encode())
_WHOLE_LINE = re.compile(rb'\s*\{\s*".*\}\s*')
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_BETWEEN_VALUES = re.compile(rf"{_PREAMBLE}[\s\[\],;`]*")
_BETWEEN_MEMBERS = re.compile(r'(?:[\s\[\]},;]|"[^"]*"\s*:)*+')
_LIST_OF_RECORDS = re.compile(
    r'"(?:data|children|items|comments|posts|feed|results|reviews|statuses|ancestors|descendants)"'
    r"\s*:\s*\[(?=\s*\{)"
)
_FIRST_KEY = re.compile(r'\{\s*"[^"]{0,99}"')
# Takes NaN and raw tabs, and keeps a number too long for Python's int as its digits.
_FORGIVING = json.JSONDecoder(
    strict=False,
    parse_constant=lambda _: None,
    parse_int=lambda digits: int(digits) if len(digits) < 100 else digits,
)


def is_lines(head: bytes) -> bool:
    """Whether a file's start is JSON Lines, even if its very first line is broken."""
    first, *others = head.lstrip().split(b"\n", 4)[:4]
    if first.startswith((b"[", b"window.", b"//", b"```")) or first.rstrip().endswith(
        (b"[", b"{", b",")
    ):
        return False
    return bool(others) and any(_WHOLE_LINE.fullmatch(line) for line in (first, *others))


def is_document(head: bytes) -> bool:
    return _DOCUMENT.match(head) is not None


def lines(
    block: bytes, first_line: int, decoder: "msgspec.json.Decoder[Any]", account: FileAccount
) -> list[Any]:
    """The values in a block of JSON Lines."""
    try:
        return decoder.decode_lines(block)
    except (msgspec.DecodeError, RecursionError):
        pass
    values = []
    for number, line in enumerate(block.split(b"\n"), first_line):
        try:
            values += _line(line, decoder)
        except json.JSONDecodeError:
            account.broken.add(f"line {number:,}")
        except RecursionError:
            raise limits.too_deep(f"line {number:,}") from None
    return values


def _line(line: bytes, decoder: "msgspec.json.Decoder[Any]") -> list[Any]:
    try:
        return decoder.decode_lines(line)
    except msgspec.DecodeError:
        return [_well_formed(_FORGIVING.decode(line.decode().strip("\ufeff\0\x1e,\r ")))]


def _well_formed(value: Any) -> Any:
    """Replace the half emoji that cutting a text short leaves, which UTF-8 cannot hold."""
    text, count = _LONE_SURROGATE.subn("\ufffd", json.dumps(value, ensure_ascii=False))
    return _FORGIVING.decode(text) if count else value


class Document:
    """The values of a JSON document, with a list read an item at a time.

    An object that is broken or too large to hold is entered, if it wraps a list of records.
    """

    def __init__(self, chunks: Iterable[bytes], account: FileAccount) -> None:
        self._chunks = codecs.iterdecode(chunks, "utf-8", errors="replace")
        self._account = account
        self._text, self._at = "", 0
        self._line, self._counted = 1, 0
        self._between = _BETWEEN_VALUES

    def __iter__(self) -> Iterator[Any]:
        while self._find_value():
            try:
                value, end = _FORGIVING.raw_decode(self._text, self._at)
                if re.search(r"\\u[dD][89a-fA-F]", self._text[self._at : end]):
                    value = _well_formed(value)
            except json.JSONDecodeError as error:
                self._recover(error)
            except RecursionError:
                raise limits.too_deep(self._place()) from None
            else:
                self._at = end
                if isinstance(value, dict) or self._between is _BETWEEN_VALUES:
                    yield value

    def _find_value(self) -> bool:
        while len(self._text) - self._at < 1000 and self._read_more():
            pass
        gap = self._between.match(self._text, self._at)
        assert gap, "the pattern also matches nothing"
        if "[" * 1000 in gap[0]:
            raise limits.too_deep(self._place())
        self._at = gap.end()
        return self._at < len(self._text) or self._read_more()

    def _recover(self, error: json.JSONDecodeError) -> None:
        held = len(self._text) - self._at
        ran_out = error.pos > len(self._text) - 20 or error.msg.startswith("Unterminated")
        if ran_out and held <= limits.RECORD_BYTES and self._read_more():
            return
        if records := _LIST_OF_RECORDS.search(self._text, self._at, error.pos + 1):
            self._at, self._between = records.end(), _BETWEEN_MEMBERS
            return
        if ran_out:
            limits.check_record(held, self._place())
        self._account.broken.add(self._place())
        self._skip_to_next_record()

    def _skip_to_next_record(self) -> None:
        """The records of a list start alike, down to their indentation."""
        opening = _FIRST_KEY.match(self._text, self._at)
        sibling = re.compile(rf"[,\n]\s{{0,99}}(?={re.escape(opening[0] if opening else '{')})")
        while not (found := sibling.search(self._text, self._at)):
            self._at = max(self._at, len(self._text) - 1000)
            if not self._read_more():
                self._at = len(self._text)
                return
        self._at = found.end()

    def _read_more(self) -> bool:
        """At least double what is held, so that a long value is parsed only a few times."""
        self._place()
        pieces = [self._text[self._at :]]
        wanted = min(len(pieces[0]), max(limits.RECORD_BYTES - len(pieces[0]), 0))
        for piece in self._chunks:
            pieces.append(piece)
            if (wanted := wanted - len(piece)) < 0:
                break
        self._text, self._at, self._counted = "".join(pieces), 0, 0
        return len(pieces) > 1

    def _place(self) -> str:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return f"line {self._line:,}"
