"""From what a user typed to files: folders and globs are opened out."""

import errno
import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePath

from hubbub.errors import HubbubError

AnyPath = str | os.PathLike[str]
STANDARD_INPUT = "-"

_READABLE = re.compile(
    r"\.(csv|tsv|tab|txt|json|jsonl|ndjson|js|parquet|pq|xlsx|xlsm|xlsb|xls|ods|zip|gz|zstd?|bz2|xz)",
    re.IGNORECASE,
)
_NOTES = re.compile(r"(readme|licen[cs]e)\b", re.IGNORECASE)
_ARCHIVE_POSTS = re.compile(r"tweets?(-part\d+)?\.js")


def find(typed: AnyPath) -> tuple[list[Path], list[Path]]:
    """The files that a name stands for, and those in its folders that cannot hold posts."""
    path = Path(typed).expanduser()
    matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    if not matches:
        raise HubbubError(f"{path}: {os.strerror(errno.ENOENT)}. Check its name and folder.")
    files: list[Path] = []
    others: list[Path] = []
    for match in matches:
        if match.is_dir():
            inside = (file.relative_to(match) for file in match.rglob("*") if file.is_file())
            wanted, unwanted = sift(sorted(map(str, inside)))
            files += (match / name for name in wanted)
            others += (match / name for name in unwanted)
        else:
            files.append(match)
    return files, others


def sift(names: Iterable[str]) -> tuple[list[str], list[str]]:
    """Split the contents of a folder or a zip into what may hold posts and what does not."""
    visible = {
        name: PurePath(name)
        for name in names
        if not any(part.startswith((".", "~$", "__MACOSX")) for part in PurePath(name).parts)
    }
    # The rest of a Twitter archive is private messages, likes, and the program that shows them.
    wanted = [name for name, path in visible.items() if _ARCHIVE_POSTS.fullmatch(path.name)] or [
        name
        for name, path in visible.items()
        if _READABLE.fullmatch(path.suffix or ".txt") and not _NOTES.match(path.name)
    ]
    return wanted, sorted(visible.keys() - wanted)
