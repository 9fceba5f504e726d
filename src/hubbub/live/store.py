"""The store: every post once, with its labels, and how far each source has been read."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

import polars as pl

from hubbub.files import values
from hubbub.files.conversion import is_own_output
from hubbub.live import rollups
from hubbub.live.database import IN_LIST, Database, as_frame, insert, listed
from hubbub.posts import LABEL_COLUMNS, POST_COLUMNS, unused

Checkpoint = dict[str, Any]

GIVEN = pl.Schema({"key": pl.String(), **POST_COLUMNS, "thread_title": pl.String()})
LABELS = pl.Schema({**LABEL_COLUMNS, **rollups.FACETS})
REVIEWS = pl.Schema(dict.fromkeys(("corrected", "corrected_kind", "checked"), pl.String))
STORED = pl.Schema({"number": pl.Int64(), **GIVEN, **LABELS, **REVIEWS, "own_columns": pl.String()})
POSTS = f"SELECT {', '.join(STORED)} FROM posts"
TOPIC_NAMES = pl.col("topics").str.strip_chars("\n").str.split("\n")

_YEARS = 1970, 2999
_KNOWN = {
    name: STORED[name] for name in ("key", "number", "text", "created_at", "likes", "reposts")
}


class Changes(NamedTuple):
    added: int = 0
    edited: int = 0
    deleted: int = 0


class Store(Database):
    def commit(
        self,
        source: str,
        posts: pl.DataFrame,
        *,
        deleted: Sequence[str] = (),
        checkpoint: Checkpoint | None = None,
    ) -> Changes:
        """Keep labelled posts, remove the `deleted` keys and move the checkpoint, all or nothing.

        A post whose key is known replaces the stored one, if its text has changed.
        """
        posts = posts.with_columns(source=pl.lit(source))
        with self.writing() as db:
            added, edited = _keep(db, posts) if len(posts) else (0, 0)
            changes = Changes(added, edited, len(_take(db, "key", deleted)) if deleted else 0)
            if checkpoint is not None:
                db.execute(
                    "INSERT INTO sources (name, checkpoint) VALUES (?1, ?2) "
                    "ON CONFLICT DO UPDATE SET checkpoint = ?2",
                    (source, json.dumps(checkpoint)),
                )
            if any(changes):
                announce(db)
        return changes

    def checkpoint(self, source: str) -> Checkpoint:
        saved = self.value("SELECT checkpoint FROM sources WHERE name = ?", source)
        return dict(json.loads(saved or "{}"))

    def waiting(self, most: int) -> pl.DataFrame:
        """The newest posts that wait for better labels."""
        posts = self.frame(STORED, f"{POSTS} WHERE waiting ORDER BY number DESC LIMIT ?", most)
        return posts.select("number", *GIVEN)

    def relabel(self, labelled: pl.DataFrame) -> None:
        """Give posts from `waiting` their new labels, unless they have been edited meanwhile."""
        with self.writing() as db:
            old = _take(db, "number", labelled["number"])
            labels = labelled.join(old, on=["number", "text"], how="semi", nulls_equal=True)
            labels = labels.select("number", *LABELS).drop("source")
            _put(db, old.update(labels, on="number", include_nulls=True))
            announce(db)

    def label_again(self) -> None:
        """Make every post wait."""
        with self.writing() as db:
            db.execute("UPDATE posts SET waiting = 1")
            db.execute(
                "INSERT INTO totals SELECT size, start, sentiment, kind, reason, topics, source, "
                "model, 1, posts FROM totals WHERE NOT waiting "
                "ON CONFLICT DO UPDATE SET posts = posts + excluded.posts"
            )
            db.execute("DELETE FROM totals WHERE NOT waiting")

    def setting(self, name: str, default: Any = None) -> Any:
        saved = self.value("SELECT value FROM settings WHERE name = ?", name)
        return default if saved is None else json.loads(saved)

    def save_settings(self, settings: Mapping[str, Any]) -> None:
        with self.writing() as db:
            rows = [(name, json.dumps(value)) for name, value in settings.items()]
            db.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", rows)

    @property
    def revision(self) -> int:
        """A number that grows whenever there is something new to show."""
        return int(self.setting("revision", 0))


def announce(db: sqlite3.Connection) -> None:
    db.execute(
        "INSERT INTO settings VALUES ('revision', 1) ON CONFLICT DO UPDATE SET value = value + 1"
    )


def packed(posts: pl.DataFrame) -> pl.DataFrame:
    """Keyed posts in the store's columns. Those with no time, or no likely one, are dated now."""
    spare = {*GIVEN, *(LABELS if is_own_output(posts.columns) else ())}
    others = (column for column in posts if column.name not in spare and column.count())
    own = [values.texts(column).alias(column.name) for column in others]
    own = [column for column in own if not column.equals(posts["text"])]
    as_json = pl.DataFrame(own).to_struct().struct.json_encode() if own else pl.lit(None, pl.String)
    given = posts.select(
        (pl.col(name) if name in posts else pl.lit(None)).cast(dtype, strict=False).alias(name)
        for name, dtype in GIVEN.items()
    )
    times = pl.col(pl.Datetime)
    return given.with_columns(
        pl.when(times.dt.year().is_between(*_YEARS)).then(times)
    ).with_columns(pl.col("created_at").fill_null(datetime.now(UTC)), own_columns=as_json)


def unpacked(stored: pl.DataFrame) -> pl.DataFrame:
    """Stored posts as a table for users: their own columns again, and none of the store's."""
    posts = stored.drop("number", "key", "waiting", "own_columns").with_columns(
        TOPIC_NAMES.list.join(", ")
    )
    if not stored["own_columns"].count():
        return posts
    own = pl.DataFrame(
        map(json.loads, stored["own_columns"].fill_null("{}")), infer_schema_length=None
    ).cast(pl.String)
    for column in own:
        posts = posts.with_columns(column.alias(unused(column.name, posts.columns)))
    return posts


def _keep(db: sqlite3.Connection, posts: pl.DataFrame) -> tuple[int, int]:
    """How many of the posts were new, and how many were edits."""
    # SQLite's JSON, in which keys are looked up, ends a text at a null character.
    posts = posts.with_columns(pl.col("key").str.replace_all("\0", " ", literal=True))
    posts = posts.filter(pl.col("key").is_last_distinct())
    query = f"SELECT {', '.join(_KNOWN)} FROM posts WHERE key {IN_LIST}"
    known = as_frame(db.execute(query, [listed(posts["key"])]).fetchall(), _KNOWN)
    if known.is_empty():
        _put(db, posts)
        return len(posts), 0
    again = posts.join(known, on="key", suffix="_known")
    edited = again.filter(pl.col("text").ne_missing(pl.col("text_known")))
    _take(db, "number", edited["number"])
    _put(db, edited.with_columns(created_at="created_at_known").select("number", *posts.columns))
    _put(db, posts.join(known, on="key", how="anti", maintain_order="left"))
    moved = again.filter(
        pl.any_horizontal(pl.col(n).ne_missing(pl.col(f"{n}_known")) for n in ("likes", "reposts"))
    )
    db.executemany(
        "UPDATE posts SET likes = ifnull(?, likes), reposts = ifnull(?, reposts) WHERE number = ?",
        moved.select("likes", "reposts", "number").rows(),
    )
    return len(posts) - len(again), len(edited)


def _put(db: sqlite3.Connection, posts: pl.DataFrame) -> None:
    insert(db, "posts", posts)
    rollups.add(db, posts)


def _take(db: sqlite3.Connection, column: str, wanted: Sequence[str] | pl.Series) -> pl.DataFrame:
    statement = f"DELETE FROM posts WHERE {column} {IN_LIST} RETURNING {', '.join(STORED)}"
    posts = as_frame(db.execute(statement, [listed(wanted)]).fetchall(), STORED)
    rollups.add(db, posts, -1)
    return posts
