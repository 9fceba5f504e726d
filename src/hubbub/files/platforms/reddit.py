"""Reddit's listings and comment trees, and the Pushshift and Arctic Shift dumps."""

import polars as pl

from hubbub.files.expressions import first, paragraphs, unescaped
from hubbub.files.platforms.fields import Record
from hubbub.files.platforms.platform import Found, Platform

_is_submission = pl.col("title").is_not_null() & pl.col("body").is_null()
_COMMON = {
    "text": unescaped(first("body").fill_null(paragraphs(first("title"), first("selftext")))),
    "created_at": pl.col("created_utc"),
    "author": first("author").replace("[deleted]", None),
    "thread_created_at": pl.when(_is_submission).then("created_utc"),
    "likes": pl.col("score"),
    "url": "https://www.reddit.com" + first("permalink"),
    "subreddit": first("subreddit"),
}


def _unwrap(value: Record) -> Found:
    """Depth first, so that replies follow their comment."""
    pending = [value]
    while pending:
        thing = pending.pop()
        if "json" in thing:  # What /api/morechildren returns.
            pending += reversed(thing["json"]["data"]["things"])
        elif thing["kind"] == "Listing":
            pending += reversed(thing["data"]["children"])
        elif thing["kind"] in ("t1", "t3"):
            yield thing["data"]
            pending += filter(None, [thing["data"].get("replies")])
        else:
            yield "links to more comments" if thing["kind"] == "more" else "other records"


_thread = first("link_id", "name")

API = Platform(
    "Reddit",
    signs=("kind data.children", "kind data.created_utc", "json.data.things"),
    unwrap=_unwrap,
    columns={"id": first("name")}
    | _COMMON
    | {
        "thread_id": _thread,
        "thread_created_at": _COMMON["thread_created_at"].max().over(_thread),
        "parent_id": first("parent_id"),
    },
)


def _bare(path: str) -> pl.Expr:
    """A dump's own ids have no type prefix, so those that point to them lose theirs."""
    return first(path).str.strip_prefix("t1_").str.strip_prefix("t3_")


DUMP = Platform(
    "Reddit dump",
    signs=("created_utc body link_id", "created_utc title selftext"),
    columns={"id": first("id")}
    | _COMMON
    | {"thread_id": _bare("link_id").fill_null(first("id")), "parent_id": _bare("parent_id")},
)
