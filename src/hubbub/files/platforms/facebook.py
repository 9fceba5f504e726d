"""Posts and comments from Facebook's Graph API."""

import polars as pl

from hubbub.files.expressions import first
from hubbub.files.platforms.fields import Record
from hubbub.files.platforms.platform import Found, Platform


def _unwrap(value: Record, thread: str | None = None, parent: str | None = None) -> Found:
    """A page, or one record, with the comments that were asked for inside each."""
    for record in value.get("data", [value]):
        yield {"thread": thread, "answers": parent} | record
        if comments := record.get("comments"):
            own = record.get("id")
            yield from _unwrap(comments, thread or own, own)


def _in_link(pattern: str) -> pl.Expr:
    return first("permalink_url").str.extract(pattern)


# Comments on other people's Pages come without ids, but their links have them.
_comment, _reply = _in_link(r"[?&]comment_id=(\d+)"), _in_link(r"reply_comment_id=(\d+)")
_post = _in_link(r"(?:/posts/|/videos/|/reel/|fbid=|[?&]v=)(\w+)")
_id_prefix = first("id").str.extract(r"^(\d+_)").fill_null("")

GRAPH = Platform(
    "Facebook Graph",
    signs=(
        *("created_time message id", "created_time permalink_url", "created_time from.id"),
        "data paging.cursors",
    ),
    unwrap=_unwrap,
    columns={
        "id": pl.coalesce(first("id"), _reply, _comment),
        "text": first("message"),
        "created_at": pl.col("created_time"),
        "author": first("from.name", "from.id"),
        "thread_id": pl.coalesce(
            first("thread"),
            pl.when(pl.col("comments.data").is_not_null()).then(first("id")),
            _post,
            _id_prefix.str.strip_suffix("_").replace("", None),
        ),
        "parent_id": first("parent.id", "answers").fill_null(
            pl.when(_reply.is_not_null()).then(_id_prefix + _comment)
        ),
        "likes": first("like_count", "reactions.summary.total_count", "likes.summary.total_count"),
        "reposts": pl.col("shares.count"),
        "url": first("permalink_url"),
    },
)
