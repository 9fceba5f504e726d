"""Standard input."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from queue import Empty, Queue
from tempfile import TemporaryDirectory

from hubbub.errors import HubbubError
from hubbub.files import Reader
from hubbub.live.feeds.feed import Batch, Batches, Feed
from hubbub.live.feeds.lines import BLOCK_BYTES, Lines, are_lines
from hubbub.live.identity import Keys
from hubbub.live.store import Checkpoint, Store

_PIECES_HELD = 64


class StandardInput(Feed):
    """It has no checkpoint. The same posts piped in again are known by their keys."""

    can_resume = False

    def poll(self, checkpoint: Checkpoint, store: Store) -> Batches:
        if self.is_finished:
            raise HubbubError("It cannot be read a second time. Pipe it in again.")
        self.is_finished = True
        lines, keys, data = Lines("standard input", self.setup.reading), Keys(), b""
        arriving = self._arriving()
        for piece in arriving:
            data += piece
            if b"\n" not in data and len(data) < BLOCK_BYTES:
                continue
            if not keys.position and not are_lines(data):
                break
            used, posts = lines.read(data)
            data = data[used:]
            yield Batch.of_records(keys(posts))
        if self.setup.stop.is_set():
            return
        if not keys.position and not are_lines(data):
            yield from self._whole(data, arriving)
        elif data.strip():
            yield Batch.of_records(keys(lines.read(data, is_all=True)[1]))
        for line in lines.account.warnings():
            self.setup.say(line)

    def _whole(self, start: bytes, rest: Iterator[bytes]) -> Batches:
        with TemporaryDirectory(prefix="hubbub-") as folder:
            with (copy := Path(folder, "standard input")).open("wb") as file:
                file.write(start)
                file.writelines(rest)
            reader = Reader(copy, **asdict(self.setup.reading))
            yield from map(Batch.of_records, map(Keys(), reader))
        for line in reader.account.warnings():
            self.setup.say(line)

    def _arriving(self) -> Iterator[bytes]:
        """All that has come since the last piece. A thread reads, as a read cannot be stopped."""
        pieces = Queue[bytes](_PIECES_HELD)

        def read() -> None:
            try:
                while piece := os.read(sys.stdin.fileno(), 1 << 16):
                    pieces.put(piece)
            finally:
                pieces.put(b"")

        threading.Thread(target=read, daemon=True).start()
        while True:
            is_last, held = self.setup.stop.is_set(), []
            with suppress(Empty):
                held.append(pieces.get(timeout=0.2))
                held += [pieces.get() for _ in range(pieces.qsize())]
            if any(held):
                yield b"".join(held)
            if is_last or b"" in held:
                return
