"""From a source's bytes to UTF-8, and from that to blocks of whole lines."""

import codecs
from collections.abc import Iterable, Iterator

import numpy as np

from hubbub.files import limits
from hubbub.files.account import FileAccount
from hubbub.files.sources import Source

# What programs really save in. With rarer code pages allowed, one accent can tip the guess.
_SAVED_AS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp874", "cp932", "cp949", "gb18030", "big5"),
)
_REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
_DECODED_AT_ONCE = 1 << 14  # Codecs resize their buffers, and large ones fragment the heap.


def as_utf8(source: Source, encoding: str | None, account: FileAccount) -> Iterator[bytes]:
    """The source in UTF-8, with no byte-order mark and with line feeds between its lines."""
    uses_carriage_returns = None
    for chunk in _transcoded(source.chunks(), encoding, account):
        if uses_carriage_returns is None:
            chunk = chunk.removeprefix(codecs.BOM_UTF8)
            uses_carriage_returns = chunk.find(b"\r", 0, chunk.find(b"\n") - 1) >= 0 and (
                chunk.count(b"\r") > 2 * chunk.count(b"\r\n")
            )
        yield chunk.replace(b"\r", b"\n") if uses_carriage_returns else chunk


def blocks(chunks: Iterable[bytes], source: Source) -> Iterator[tuple[int, bytes]]:
    """Runs of whole lines, each with the number of its first. Only the last may lack a line end."""
    line, unfinished = 1, bytearray()
    for chunk in chunks:
        if end := chunk.rfind(b"\n") + 1:
            block = b"".join((unfinished, memoryview(chunk)[:end]))
            yield line, block
            # Six times as fast as `bytes.count`.
            line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            unfinished.clear()
        unfinished += chunk[end:]
        limits.check_record(len(unfinished), f"line {line:,}")
    if unfinished and not source.is_damaged:
        yield line, bytes(unfinished)


def _transcoded(
    chunks: Iterable[bytes], encoding: str | None, account: FileAccount
) -> Iterator[bytes]:
    """ASCII is the same in all of them, so the first chunk with more decides the encoding."""
    decoder, end = None, 0
    for chunk in chunks:
        position, end = end, end + len(chunk)
        if decoder is None and (encoding or not chunk.isascii() or b"\0" in chunk[:100]):
            encoding = encoding or _detect(chunk)
            decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
            account.encoding = "" if encoding == "utf-8" else encoding
        if decoder is None:
            yield chunk
            continue
        starts = range(0, len(chunk), _DECODED_AT_ONCE)
        texts = [decoder.decode(chunk[at : at + _DECODED_AT_ONCE]) for at in starts]
        if any(_REPLACEMENT in t for t in texts) and (lost := _damage("".join(texts), chunk)) > 0:
            what = f"characters that are not {encoding} became {_REPLACEMENT} (see --encoding)"
            account.doubt(what, f"after byte {position:,}", lost)
        yield b"".join(text.encode(errors="replace") for text in texts)


def _damage(text: str, decoded_from: bytes) -> int:
    return text.count(_REPLACEMENT) - decoded_from.count(_REPLACEMENT.encode())


def _detect(sample: bytes) -> str:
    # One damaged byte must not turn a whole file of UTF-8 into another encoding.
    text = sample.decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", errors="ignore"))
    if 2 * _damage(text, sample) <= beyond_ascii and 10 * sample.count(0) < len(sample):
        return "utf-8"
    import chardet

    start = max(text.find(_REPLACEMENT) - 1000, 0) // 4 * 4
    guess = chardet.detect(sample[start:], include_encodings=_SAVED_AS, compat_names=False)
    if guess["encoding"] is None:
        raise limits.NoPostsError("It is not text. Give a CSV, Excel, JSON, Parquet or text file.")
    return guess["encoding"]
