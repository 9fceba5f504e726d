"""A file that grows, or a folder of files that grow and multiply."""

import time
import zlib
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import IO

import polars as pl

from hubbub.errors import HubbubError
from hubbub.files import paths
from hubbub.live.feeds.feed import Batch, Batches, Feed, Setup, TemporaryError
from hubbub.live.feeds.lines import BLOCK_BYTES, Lines, are_lines
from hubbub.live.identity import Keys
from hubbub.live.reading import Reader
from hubbub.live.store import Checkpoint, Store
from hubbub.phrases import plural

_SETTLED_SECONDS = 3  # A file that has been left alone for this long is taken to be whole.
_MARK_BYTES = 1_024


class Files(Feed):
    """The checkpoint has an entry for each file. One that is read to its end has its `version`."""

    reads_ahead = True

    def __init__(self, name: str, target: str, setup: Setup) -> None:
        super().__init__(name, target, setup)
        found, _ = paths.find(target)
        self._is_one_file = found == [Path(target).expanduser()]
        if self._is_one_file and not found[0].is_file():
            raise HubbubError(f"{target} is not a plain file. Pipe it into the source - instead.")
        self.usual_interval = 0.05 if self._is_one_file else 1.0
        self._open: dict[Path, tuple[Lines, int]] = {}  # With the offset that each has reached.

    def poll(self, checkpoint: Checkpoint, store: Store) -> Batches:
        try:
            found = [path.resolve() for path in paths.find(self.target)[0]]
        except HubbubError as error:
            raise TemporaryError(str(error)) from None
        own = {f"{store.path.resolve()}{ending}" for ending in ("", "-wal", "-shm", "-lock")}
        found = [path for path in found if str(path) not in own]
        states = {str(path): checkpoint[str(path)] for path in found if str(path) in checkpoint}
        self._open = {path: self._open[path] for path in found if path in self._open}
        for path in found:
            for batch in self._news(path, states.get(str(path), {})):
                states = states | {str(path): batch.checkpoint}
                yield replace(batch, checkpoint=states)

    def _news(self, path: Path, state: Checkpoint) -> Iterator[Batch]:
        version, is_lines = None, False
        try:
            status = path.stat()
            if state.get("version") == (version := [status.st_size, status.st_mtime_ns]):
                return
            is_settled = self.setup.once or abs(time.time() - status.st_mtime) > _SETTLED_SECONDS
            with path.open("rb") as file:
                if is_lines := are_lines(file.read(_MARK_BYTES) + file.readline(BLOCK_BYTES)):
                    yield from self._appended(path, file, state, version, is_settled=is_settled)
            if is_settled and not is_lines:
                yield from self._whole(path, state, version)
        except (HubbubError, OSError) as error:
            if self._is_one_file and isinstance(error, OSError):
                raise TemporaryError(f"{path}: {error.strerror}.") from None
            if self._is_one_file and (is_lines or self.setup.once):
                raise
            self.setup.say(f"{self.name}: Passed over {path.name} until it changes. {error}")
            yield Batch(checkpoint={"version": version})

    def _appended(
        self,
        path: Path,
        file: IO[bytes],
        state: Checkpoint,
        version: list[int],
        *,
        is_settled: bool,
    ) -> Iterator[Batch]:
        """Up to the size in `version`, so that a busy file cannot keep the others waiting."""
        if state.get("mark") != _mark(file, state.get("offset", 0)):  # It was replaced, or is new.
            state = {"offset": 0, "head": 0, "origin": None, "position": 0, "mark": _mark(file, 0)}
        offset, keys = state["offset"], Keys(state["origin"], state["position"])
        lines = self._lines(path, file, state)
        while True:
            file.seek(offset)
            left = max(version[0] - offset, 0)
            data = file.read(min(BLOCK_BYTES, left))
            broken, (used, posts) = lines.account.broken.count, lines.read(data)
            while not used and (more := file.read(min(len(data), left - len(data)))):
                used, posts = lines.read(data := data + more)
            if not used:
                break
            if broken := lines.account.broken.count - broken:
                self.setup.say(
                    f"{self.name}: Skipped {plural(broken, 'broken record')} in {path.name}."
                )
            offset, posts, unfinished = offset + used, keys(posts), state.get("unfinished", [])
            state = {"offset": offset, "head": state["head"] or offset, "mark": _mark(file, offset)}
            state |= {"origin": keys.origin, "position": keys.position}
            self._open[path] = lines, offset
            yield _replacing(unfinished, posts, state)
        if is_settled:
            # A last line with no line end is a post for now, and is read again if it grows.
            if data:
                self._open.pop(path, None)
                _, posts = lines.read(data, is_all=True)
            posts = keys(posts)
            done = state | {"version": version, "unfinished": posts["key"].to_list()}
            yield _replacing(state.get("unfinished", []), posts, done)

    def _lines(self, path: Path, file: IO[bytes], state: Checkpoint) -> Lines:
        """A parser that has seen the same start of the file as the first one did."""
        lines, offset = self._open.get(path, (None, None))
        if lines is None or offset != state["offset"]:
            lines = Lines(path.name, self.setup.reading)
            file.seek(0)
            lines.read(file.read(state["head"]))
        return lines

    def _whole(self, path: Path, state: Checkpoint, version: list[int]) -> Iterator[Batch]:
        """Formats that do not grow by the line are read again whenever they change."""
        reader, keys = Reader(path, **asdict(self.setup.reading)), Keys()
        done = state["position"] if state.get("reading") == version else 0
        for posts in map(keys, reader):
            if keys.position > done:
                yield Batch.of_records(posts, {"reading": version, "position": keys.position})
        for line in reader.account.warnings():
            self.setup.say(line)
        yield Batch(checkpoint={"version": version})


def _replacing(unfinished: list[str], posts: pl.DataFrame, state: Checkpoint) -> Batch:
    batch = Batch.of_records(posts, state)
    outgrown = [key for key in unfinished if key not in posts["key"]]
    return replace(batch, deleted=[*batch.deleted, *outgrown])


def _mark(file: IO[bytes], offset: int) -> int:
    """A check on the bytes at both ends of what has been read."""
    size, check = min(offset, _MARK_BYTES), 0
    for start in (0, offset - size):
        file.seek(start)
        check = zlib.crc32(file.read(size), check)
    return check
