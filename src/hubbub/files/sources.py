"""Where bytes come from: a file, a pipe or a member of a zip, compressed or not.

Every source can be read more than once, which lets a reader look ahead without holding anything.
"""

import bz2
import gzip
import lzma
import shutil
import sys
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import mkstemp
from typing import IO, Any

from hubbub.errors import HubbubError
from hubbub.files import limits, paths

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_CHUNK_BYTES = 1 << 19  # What is parsed from one still fits in the processor's cache.
_ZIP, _OLD_EXCEL, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
# Reddit dumps declare a window of 2 GiB, which zstd refuses unless told otherwise.
_open_zstd = partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31})
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\x28\xb5\x2f\xfd": _open_zstd,
    b"\x50\x2a\x4d\x18": _open_zstd,  # The skippable frame that pzstd starts with.
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (
    EOFError,
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
)


@dataclass
class Source:
    name: str
    open: Callable[[], IO[bytes]]
    size: int
    path: Path | None = None  # Where the same bytes lie on disk, if they do.
    is_named: bool = True  # By the user, rather than found in a folder or a zip.
    is_workbook: bool = False
    share_read: float = 0.0
    is_damaged: bool = False

    def chunks(self) -> Iterator[bytes]:
        """The unpacked bytes. Where the packing is cut off or damaged they simply end."""
        self.is_damaged = False
        with self.open() as raw:
            start = raw.read(8)
            raw.seek(0)
            unpack = next((how for sign, how in _UNPACKERS.items() if start.startswith(sign)), None)
            stream, chunk, total = unpack(raw) if unpack else raw, bytearray(), 0
            try:
                # Unlike read, read1 hands over everything that came before any damage.
                while piece := stream.read1(_CHUNK_BYTES):  # type: ignore[union-attr]
                    total += len(piece)
                    limits.check_inflation(packed=raw.tell(), unpacked=total)
                    self.share_read = raw.tell() / self.size
                    if len(piece) == _CHUNK_BYTES and not chunk:
                        yield piece
                        continue
                    chunk += piece
                    if len(chunk) >= _CHUNK_BYTES:
                        yield bytes(chunk)
                        chunk.clear()
            except _DAMAGE:
                self.is_damaged = True
            if chunk:
                yield bytes(chunk)

    def first_chunk(self) -> bytes:
        """Reads on for as long as the source looks like a bomb, so that one is refused up front."""
        chunks = self.chunks()
        first = next(chunks, b"")
        trusted = limits.INFLATION_GRACE_BYTES / limits.INFLATION
        while self.share_read * self.size < trusted and next(chunks, None):
            pass
        return first

    def whole(self) -> Path | bytes:
        """For formats that are not read front to back."""
        with self.open() as raw:
            is_plain = raw.read(4) in (_ZIP, _OLD_EXCEL, _PARQUET)
        return self.path if self.path and is_plain else b"".join(self.chunks())


def gather(inputs: Iterable[paths.AnyPath], unread: list[str]) -> list[Source]:
    """The sources that the user's inputs stand for, each once. The rest go in `unread`."""
    found: dict[Path, Source] = {}
    for typed in inputs:
        if typed == paths.STANDARD_INPUT:
            found[Path(typed)] = _copy_of(sys.stdin.buffer, "standard input")
            continue
        files, others = paths.find(typed)
        unread += (f"{other}: Its name is not that of a file of posts." for other in others)
        for path in files:
            source = _file(path, is_named=files == [Path(typed).expanduser()])
            found.setdefault(path.resolve(), source)
    return [inner for source in found.values() for inner in _unzipped(source, unread)]


def _file(path: Path, *, is_named: bool = True) -> Source:
    if not path.is_file():
        with path.open("rb") as pipe:
            return _copy_of(pipe, str(path))
    return Source(str(path), lambda: path.open("rb"), path.stat().st_size, path, is_named)


def _copy_of(pipe: IO[bytes], name: str) -> Source:
    descriptor, location = mkstemp(prefix="hubbub-")
    path = Path(location)
    source = Source(name, lambda: path.open("rb"), 0, path)
    weakref.finalize(source.open, path.unlink)
    with open(descriptor, "wb") as copy:  # noqa: PTH123
        shutil.copyfileobj(pipe, copy)
        source.size = copy.tell()
    return source


def _unzipped(source: Source, unread: list[str], *, is_nested: bool = False) -> Iterator[Source]:
    """A zip's members, or any other source as it is. A workbook is a zip that stays whole."""
    try:
        with source.open() as raw:
            start = raw.read(4)
            members = zipfile.ZipFile(raw).infolist() if start == _ZIP else []
        limits.check_inflation(packed=source.size, unpacked=sum(m.file_size for m in members))
    except (*_DAMAGE, RuntimeError) as error:
        raise HubbubError(
            f"{source.name}: It is cut off, damaged or locked with a password. "
            "Download it again, or unpack it first."
        ) from error
    except HubbubError as error:
        raise HubbubError(f"{source.name}: {error}") from error
    sizes = {member.filename: member.file_size for member in members if not member.is_dir()}
    source.is_workbook = start == _OLD_EXCEL or not _WORKBOOK_PARTS.isdisjoint(sizes)
    if source.is_workbook or start != _ZIP:
        yield source
    elif is_nested:
        unread.append(f"{source.name}: It is a zip in a zip, so unpack it first.")
    else:
        wanted, others = paths.sift(sizes)
        unread += (
            f"{source.name}/{name}: Its name is not that of a file of posts." for name in others
        )
        for name in wanted:
            opener = partial(_open_member, source, name)
            member = Source(f"{source.name}/{name}", opener, sizes[name], is_named=False)
            yield from _unzipped(member, unread, is_nested=True)


def _open_member(archive: Source, name: str) -> IO[bytes]:
    assert archive.path, "only zips on disk are opened"
    with zipfile.ZipFile(archive.path) as opened:
        return opened.open(name)
