"""The posts that pass a view: counted from the store's totals, and listed a page at a time."""

import re
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import polars as pl

from hubbub.errors import HubbubError
from hubbub.live.queries.view import Condition, View, all_of
from hubbub.live.rollups import FACETS, MINUTE, SIZES
from hubbub.live.store import POSTS, STORED, Store

MOST_SEARCHED = 100_000  # Posts read for one answer, where the totals cannot give it.

_MICRO = 1_000_000
_NEWEST_FIRST = "ORDER BY created_at DESC, number DESC"


class Page(NamedTuple):
    posts: pl.DataFrame
    after: str | None  # Where the next one starts. A page with no posts may have a next.


class Selection:
    def __init__(self, store: Store, view: View, timezone: str = "UTC") -> None:
        self.store, self.view, self.timezone = store, view, timezone
        self.clock = clock(store)
        self.start, self.stop = view.span(self.clock, timezone)

    @cached_property
    def totals(self) -> pl.DataFrame:
        """The `posts` with each combination of labels, topics, source and model."""
        return self.counts(list(FACETS), timed=False)

    def counts(self, by: Sequence[str], *, timed: bool = True, step: int = 0) -> pl.DataFrame:
        """`posts` by these facets and, if `timed`, by the `size` and `start` of a stretch.

        With a `step`, no stretch crosses a multiple of that many seconds.
        """
        keys = ["size", "start", *by] if timed else list(by)
        if self._needs_posts:
            found = self._searched
        else:
            test, values = all_of(self.view.of_facets())
            stepped = {"start": f"start / {step} * {step}"} if step else {}
            groups = ", ".join(stepped.get(key, key) for key in keys)
            part = (
                f"SELECT {groups}, sum(posts) FROM totals "
                f"WHERE size = ? AND start >= ? AND start < ? AND {test} GROUP BY {groups}"
            )
            sizes = [size for size in SIZES if not step % size]
            pieces = list(_cover(self.start, self.stop, sizes)) or [(0, 0, 0)]
            found = self.store.frame(
                {name: FACETS.get(name, pl.Int64) for name in (*keys, "posts")},
                " UNION ALL ".join([part] * len(pieces)),
                *(value for piece in pieces for value in (*piece, *values)),
            )
        found = found.with_columns(pl.col(pl.String).replace("", None))
        return found.group_by(keys).agg(pl.sum("posts"))

    @cached_property
    def searched_from(self) -> int | None:
        """If the counts cover only the latest posts, the time of the first of those."""
        edge = self._edge(self._scope(None)) if self._needs_posts else None
        return edge[0] // _MICRO if edge else None

    def page(self, size: int, *, after: str | None = None, only: str = "1") -> Page:
        """The newest posts, or those `after` an earlier page. `only` is one more test, in SQL."""
        scope, tests = self._scope(after), [*self.view.of_facets(), *self.view.of_text()]
        edge = self._edge(scope) if tests or only != "1" else None
        test, values = all_of(scope, self._back_to(edge), tests, [(only, ())])
        query = f"{POSTS} {self._index} WHERE {test} {_NEWEST_FIRST} LIMIT ?"
        posts = self.store.frame(STORED, query, *values, size + 1)
        if len(posts) > size:
            posts = posts.head(size)
            edge = posts.select(pl.col("created_at").dt.epoch("us"), "number").row(-1)
        return Page(posts, f"{edge[0]}_{edge[1]}" if edge else None)

    def pages(self, size: int, *, only: str = "1") -> Iterator[pl.DataFrame]:
        page = None
        while page is None or page.after:
            page = self.page(size, after=page.after if page else None, only=only)
            yield page.posts

    @property
    def _needs_posts(self) -> bool:
        return bool(self.view.q.strip() or self.view.thread or self.view.numbers)

    @property
    def _index(self) -> str:
        if self.view.numbers:
            return "NOT INDEXED"
        return f"INDEXED BY posts_by_{'thread' if self.view.thread else 'time'}"

    @cached_property
    def _searched(self) -> pl.DataFrame:
        scope = self._scope(None)
        test, values = all_of(
            scope, self._back_to(self._edge(scope)), self.view.of_facets(), self.view.of_text()
        )
        facets, minute = ", ".join(FACETS), f"created_at / {MINUTE * _MICRO} * {MINUTE}"
        return self.store.frame(
            {"size": pl.Int64, "start": pl.Int64, **FACETS, "posts": pl.Int64},
            f"SELECT {MINUTE}, {minute} AS start, {facets}, count(*) FROM posts {self._index} "
            f"WHERE {test} GROUP BY start, {facets}",
            *values,
        )

    def _scope(self, after: str | None) -> list[Condition]:
        """What an index can narrow the posts to. A + keeps SQLite from taking that for a bound."""
        stop, scope = self.stop * _MICRO, list(self.view.of_identity())
        if after:
            if not (place := re.fullmatch(r"(-?\d{1,18})_(\d{1,18})", after, re.ASCII)):
                raise HubbubError("That is no place to go on from. Start at the first page.")
            stop = min(stop, int(place[1]) + 1)
            scope.append(("(+created_at, number) < (?, ?)", (int(place[1]), int(place[2]))))
        return [("created_at < ?", (stop,)), *scope]

    def _back_to(self, edge: tuple[int, int] | None) -> list[Condition]:
        if edge is None:
            return [("created_at >= ?", (self.start * _MICRO,))]
        return [("created_at >= ?", edge[:1]), ("(+created_at, number) >= (?, ?)", edge)]

    def _edge(self, scope: list[Condition]) -> tuple[int, int] | None:
        """The time and number of the last post that one answer may read, if there are more."""
        test, values = all_of(scope, self._back_to(None))
        query = f"SELECT created_at, number FROM posts {self._index} WHERE {test} {_NEWEST_FIRST}"
        rows = self.store.rows(f"{query} LIMIT 2 OFFSET ?", *values, MOST_SEARCHED - 1)
        return rows[0] if len(rows) == 2 else None


def clock(store: Store) -> int:
    """What time it is for this store: now, or for posts from files the latest one's time."""
    now = time.time()
    if store.setting("follows_clock"):
        return int(now)
    latest = store.value("SELECT max(created_at) FROM posts WHERE created_at <= ?", now * _MICRO)
    return int(now if latest is None else latest // _MICRO)


def _cover(start: int, stop: int, sizes: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """The fewest stretches of totals that make up this span: coarse within, fine at its ends."""
    *finer, size = sizes
    low, high = -(-start // size) * size, stop // size * size
    if low < high:
        yield size, low, high
    for edge in [(start, low), (high, stop)] if low < high else [(start, stop)]:
        if finer and edge[0] < edge[1]:
            yield from _cover(*edge, finer)
