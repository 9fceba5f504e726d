"""Choose the posts that matter, and count each only once."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

import polars as pl

from hubbub.errors import HubbubError
from hubbub.files.account import Account
from hubbub.files.times import Times
from hubbub.posts import POST_COLUMNS, UNIQUE_ID_LENGTH, is_repost, or_null

_LIST_COMMA = re.compile(r"(?<!\d),(?!\s)|,(?![\s\d])")
# Scripts from Thai on join words, or a word and its particles, without spaces.
_BEFORE_UNSPACED_SCRIPTS = "\u0e00"
_NOT_IN_A_WORD = rf"[\W{_BEFORE_UNSPACED_SCRIPTS}-\u0eff\u3040-\ud7af]"
_SPELLINGS = {"'": "['’]", "’": "['’]", "&": "&(?:amp;)?", " ": r"\s+", "*": r"\w*"}


@dataclass(frozen=True, kw_only=True)
class Narrowing:
    """Which posts to keep. `timezone` and `day_first` say how to read `since` and `until`."""

    match: Sequence[str] | None = None
    exclude: Sequence[str] | None = None
    since: str | None = None
    until: str | None = None
    kind: str | None = None
    no_reposts: bool = False
    exclude_author: Sequence[str] | None = None
    timezone: str = "UTC"
    day_first: bool | None = None

    def before_labels(self, posts: pl.DataFrame, account: Account) -> pl.DataFrame:
        """Apply all that needs no labels, so that no time goes on labelling the rest."""
        if not self._tests:
            return posts
        absent = [name for name in POST_COLUMNS if name not in posts.columns]
        posts = posts.with_columns(or_null(posts, name) for name in absent)
        for cause, wanted in self._tests.items():
            posts = account.keep(posts, wanted, cause)
        return posts.drop(absent)

    def after_labels(self, posts: pl.DataFrame, account: Account) -> pl.DataFrame:
        if self.kind is None:
            return posts
        return account.keep(posts, pl.col("kind") == self.kind, f"not of the kind {self.kind}")

    def check(self, columns: Sequence[str]) -> None:
        """Refuse to narrow by a column that is not there."""
        if (self.since or self.until) and "created_at" not in columns:
            raise HubbubError("--since and --until need times. Name their column with --time.")
        if self.exclude_author and "author" not in columns:
            raise HubbubError("--exclude-author needs authors. Name their column with --author.")

    @cached_property
    def _tests(self) -> dict[str, pl.Expr]:
        """What a post must pass, by the cause under which it is otherwise left out."""
        return dict(self._each_test())

    def _each_test(self) -> Iterator[tuple[str, pl.Expr]]:
        text, created = pl.col("text").fill_null(""), pl.col("created_at")
        start = self._moment(self.since, "--since") if self.since else None
        end = self._moment(self.until, "--until") if self.until else None
        if start and end and start >= end:
            raise HubbubError(f"--since {self.since} is after --until {self.until}. Swap them.")
        if start or end:
            yield "with no time", created.is_not_null()
        if start:
            yield "before --since", created >= start
        if end:
            yield "after --until", created < end
        if self.no_reposts:
            yield "reposts", ~is_repost()
        if self.exclude_author:
            authors = [name.strip("@ ").lower() for name in _items(self.exclude_author)]
            author = pl.col("author").fill_null("").str.strip_chars("@ ").str.to_lowercase()
            yield "by an excluded author", ~author.is_in(authors)
        if self.match:
            yield "without the words to match", text.str.contains(words_pattern(self.match))
        if self.exclude:
            yield "with excluded words", ~text.str.contains(words_pattern(self.exclude))

    def _moment(self, typed: str, option: str) -> datetime:
        """A day with no time stands for its start, or with --until for its end."""
        moment: datetime | None = Times(self.timezone, self.day_first)(pl.Series([typed])).item()
        if moment is None:
            raise HubbubError(f"{option} {typed!r} is not a date. Write it as 2026-03-31.")
        local = moment.astimezone(ZoneInfo(self.timezone))
        is_day = ":" not in typed and local.time() == time()
        return (local + timedelta(days=option == "--until" and is_day)).astimezone(moment.tzinfo)


def words_pattern(phrases: Sequence[str]) -> str:
    """A regular expression for any of these whole words or phrases, in any case.

    A star stands for the rest of a word.
    """
    patterns = []
    for phrase in _items(phrases):
        start, end = (c.isalnum() and c < _BEFORE_UNSPACED_SCRIPTS for c in (phrase[0], phrase[-1]))
        middle = "".join(_SPELLINGS.get(c) or pl.escape_regex(c) for c in phrase)
        patterns.append(
            f"(?:^|{_NOT_IN_A_WORD})" * start + middle + f"(?:$|{_NOT_IN_A_WORD})" * end
        )
    if not patterns:
        raise HubbubError("There are no words to look for. Give --match and --exclude some.")
    return f"(?i){'|'.join(patterns)}"


def _items(typed: Sequence[str]) -> list[str]:
    """Options can be repeated or listed as a,b. The commas in "no, thanks" and 1,000 stay."""
    items = (item for entry in typed for item in _LIST_COMMA.split(entry))
    return [" ".join(item.split()) for item in items if item.strip()]


class Repeats:
    """Finds the posts that overlapping exports hold more than once, from a few hashes of each.

    Two posts are one if they have the same id and text. Across files they are also one if they have
    the same id and time, as after an edit, or else no id but the same time, author and text.
    """

    def __init__(self) -> None:
        self._keys: list[pl.DataFrame] = []

    def note(self, posts: pl.DataFrame, *, source: int) -> None:
        """Take in the next batch. `source` numbers the file that it is from."""
        post_id, text, created, author = (
            or_null(posts, name) for name in ("id", "text", "created_at", "author")
        )
        is_unique = post_id.str.len_bytes() >= UNIQUE_ID_LENGTH
        # Reddit's API puts a type before the ids that its dumps give bare.
        post_id = post_id.str.strip_prefix("t1_").str.strip_prefix("t3_")

        def key(*parts: pl.Expr) -> pl.Expr:
            return pl.struct(part.alias(str(at)) for at, part in enumerate(parts)).hash()

        self._keys.append(
            posts.with_columns(
                _anywhere=pl.when(is_unique)
                .then(key(post_id, text))
                .when(post_id.is_not_null())
                .then(key(post_id, text, created, author)),
                _across_files=pl.when(created.is_null())
                .then(None)
                .when(is_unique)
                .then(key(post_id, created))
                .when(post_id.is_null())
                .then(key(created, author, text)),
                _source=pl.lit(source, pl.UInt32),
            ).select("_anywhere", "_across_files", "_source")
        )

    def is_first(self) -> pl.Series:
        """For every post noted, whether it is the first of its kind."""
        keys = pl.concat(self._keys)
        is_first = keys["_anywhere"].is_null() | keys["_anywhere"].is_first_distinct()
        if keys["_source"].n_unique() < 2:
            return is_first
        # Two lookalikes in one file are two posts, and an overlapping file repeats both.
        turn = pl.int_range(pl.len()).over("_across_files", "_source")
        is_new = pl.struct("_across_files", turn).is_first_distinct()
        return is_first & keys.select(pl.col("_across_files").is_null() | is_new).to_series()
