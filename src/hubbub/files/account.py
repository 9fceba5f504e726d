"""The account of a reading: what became of every record."""

from collections import Counter
from dataclasses import dataclass, field

import polars as pl

from hubbub.phrases import plural

_LISTED = 5  # Places or files named in a line, before the rest are only counted.


@dataclass
class Tally:
    """How often something happened, and the first few places."""

    count: int = 0
    places: list[str] = field(default_factory=list)

    def add(self, place: str, count: int = 1) -> None:
        self.count += count
        if len(self.places) < _LISTED:
            self.places.append(place)

    def __str__(self) -> str:
        return ", ".join(self.places) + (", …" if self.count > len(self.places) else "")


@dataclass
class FileAccount:
    """One file's records: each is a post, broken, or something else that is counted by kind."""

    name: str
    platform: str = ""
    format: str = ""
    encoding: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    posts: int = 0
    broken: Tally = field(default_factory=Tally)
    not_posts: Counter[str] = field(default_factory=Counter)
    doubts: dict[str, Tally] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def pass_over(self, what: str, count: int = 1) -> None:
        """Record something that is neither a post nor broken."""
        if count:
            self.not_posts[what] += count

    def doubt(self, what: str, place: str, count: int = 1) -> None:
        """Record posts that were kept although something about them is wrong."""
        self.doubts.setdefault(what, Tally()).add(place, count)

    def note(self, line: str) -> None:
        if line not in self.notes:
            self.notes.append(line)

    def summary(self) -> str:
        kind = ", ".join(filter(None, (self.platform, self.format, self.encoding)))
        line = f"Read {plural(self.posts, 'post')} from {self.name} ({kind})."
        if self.columns:
            chosen = ", ".join(f"{role} from {name!r}" for role, name in self.columns.items())
            line += f" Took {chosen}."
        return line

    def warnings(self) -> list[str]:
        lines = [
            f"{self.name}: {what}: {tally.count:,} ({tally})."
            for what, tally in self.doubts.items()
        ]
        if self.broken.count:
            skipped = plural(self.broken.count, "broken record")
            lines.insert(0, f"{self.name}: skipped {skipped} ({self.broken}).")
        return lines


@dataclass
class Account:
    """The files that were read or passed over, and the posts left out afterwards, by cause."""

    files: list[FileAccount] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)

    @property
    def posts(self) -> int:
        """How many posts were read, before any were left out."""
        return sum(file.posts for file in self.files)

    @property
    def broken(self) -> int:
        return sum(file.broken.count for file in self.files)

    def keep(self, posts: pl.DataFrame, wanted: pl.Expr | pl.Series, cause: str) -> pl.DataFrame:
        """Filter posts, and count the others under `cause`."""
        kept = posts.filter(wanted)
        self.left_out += Counter({cause: len(posts) - len(kept)})
        return kept

    def warnings(self) -> list[str]:
        lines = [line for file in self.files for line in file.warnings()]
        lines += [f"Passed over {line}" for line in self.unread[:_LISTED]]
        if len(self.unread) > _LISTED:
            lines.append(f"Passed over {plural(len(self.unread) - _LISTED, 'more file')}.")
        return lines

    def lines(self) -> list[str]:
        """The whole account in sentences."""
        lines = [file.summary() for file in self.files[:_LISTED]]
        if len(self.files) > 1:
            lines.append(f"In all, {plural(self.posts, 'post')} from {len(self.files):,} files.")
        lines += dict.fromkeys(note for file in self.files for note in file.notes)
        if not_posts := sum((file.not_posts for file in self.files), Counter[str]()):
            lines.append(f"Not posts: {_listed(not_posts)}.")
        if self.left_out:
            remain = self.posts - self.left_out.total()
            lines.append(f"Left out: {_listed(self.left_out)}. That leaves {remain:,}.")
        return lines + [f"Warning: {line}" for line in self.warnings()]


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{what} ({count:,})" for what, count in counts.items())
