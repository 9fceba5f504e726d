"""Mastodon's statuses: timelines, search results and a status's context."""

import polars as pl

from hubbub.files.expressions import first, from_html
from hubbub.files.platforms.fields import Record
from hubbub.files.platforms.platform import Found, Platform


def _unwrap(value: Record) -> Found:
    if "descendants" in value:
        # A context leaves out the status that it was asked for, which its first reply names.
        ancestors, descendants = value.get("ancestors", []), value["descendants"]
        roots = [s["id"] for s in ancestors] + [s["in_reply_to_id"] for s in descendants]
        yield from ({"thread": roots[0]} | status for status in ancestors + descendants)
    else:
        yield from value.get("statuses", [value])


_parent = first("in_reply_to_id")

STATUSES = Platform(
    "Mastodon",
    signs=("content account.acct", "ancestors descendants"),
    unwrap=_unwrap,
    columns={
        "id": first("id"),
        "text": from_html(first("reblog.content", "content")),
        "created_at": pl.col("created_at"),
        "author": first("account.acct"),
        "author_bio": from_html(first("account.note")),
        "author_followers": pl.col("account.followers_count"),
        "thread_id": first("thread").fill_null(pl.when(_parent.is_null()).then(first("id"))),
        "parent_id": _parent,
        "is_repost": first("reblog.id", "reblog.content").is_not_null(),
        "likes": pl.col("favourites_count"),
        "reposts": pl.col("reblogs_count"),
        "url": first("url", "uri"),
        "content_warning": first("reblog.spoiler_text", "spoiler_text").replace("", None),
    },
)
