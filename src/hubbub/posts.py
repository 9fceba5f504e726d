"""The post table: its column names, their types and their values."""

from collections.abc import Container
from hashlib import blake2b

import polars as pl

SENTIMENTS = ("negative", "neutral", "positive")
KINDS = ("fact", "opinion")
PREFERENCES = ("better", "worse", "none")
UNCLEAR = "unclear"
AIRLINE_REASONS = (
    "late",
    "cancelled",
    "lost_luggage",
    "damaged_luggage",
    "service",
    "booking",
    "crew",
    "bad_flight",
    "long_lines",
    UNCLEAR,
)
PROBABILITIES = tuple(f"p_{sentiment}" for sentiment in SENTIMENTS)

POST_COLUMNS = pl.Schema(
    {
        "id": pl.String(),
        "text": pl.String(),
        "created_at": pl.Datetime("us", "UTC"),
        "author": pl.String(),
        "author_bio": pl.String(),
        "author_followers": pl.Int64(),
        "thread_id": pl.String(),
        "thread_created_at": pl.Datetime("us", "UTC"),
        "parent_id": pl.String(),
        "is_repost": pl.Boolean(),
        "likes": pl.Int64(),
        "reposts": pl.Int64(),
        "url": pl.String(),
    }
)

LABEL_COLUMNS = pl.Schema(
    {
        "lang": pl.String,
        "sentiment": pl.String,
        **dict.fromkeys(PROBABILITIES, pl.Float32),
        "kind": pl.String,
        "p_opinion": pl.Float32,
        "skipped": pl.String,
    }
)

UNIQUE_ID_LENGTH = 10  # A shorter id may be a row number, which each export starts again.

# What platforms leave in place of a post that was taken down.
DELETED_TEXTS = ("[deleted]", "[removed]", "[deleted by user]", "[ Removed by Reddit ]")
# What they escape in plain text.
ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'"}


def is_repost() -> pl.Expr:
    """What the source says, or else whether the text begins as a retweet does."""
    by_text = pl.col("text").str.starts_with("RT @")
    return pl.coalesce(pl.col("^is_repost$"), by_text, False)


def or_null(posts: pl.DataFrame, name: str) -> pl.Expr:
    """A column of the post table, or nulls if these posts lack it."""
    return pl.col(name) if name in posts.columns else pl.lit(None, POST_COLUMNS[name]).alias(name)


def unused(name: str, taken: Container[str]) -> str:
    """Where a table's own column goes when Hubbub needs its name."""
    while name in taken:
        name += "_input"
    return name


def digests(rows: pl.DataFrame, *, separator: str) -> pl.Series:
    """A hash of each row that can be stored, since Polars' own change between its versions."""
    joined = rows.select(pl.concat_str(pl.all(), separator=separator, ignore_nulls=True))
    data = joined.to_series().cast(pl.Binary)
    return pl.Series([blake2b(row, digest_size=8).hexdigest() for row in data], dtype=pl.String)
