"""Bluesky's posts: Jetstream events of both protocols, threads, search results and feeds."""

import polars as pl

from hubbub.files.expressions import first
from hubbub.files.platforms.fields import Record
from hubbub.files.platforms.platform import Found, Platform

COLLECTION = "app.bsky.feed.post"


def _unwrap(value: Record) -> Found:
    if "time_us" in value or "payload" in value:
        yield _created_post(value.get("payload", value))
        return
    pending = list(
        reversed(value.get("posts") or value.get("feed") or [value.get("thread", value)])
    )
    while pending:
        node = pending.pop()
        if "record" in (post := node.get("post", node)):
            yield {"reason": node.get("reason")} | post
        else:
            yield "blocked or missing posts"
        pending += filter(None, [node.get("parent"), *reversed(node.get("replies") or ())])


def _created_post(event: Record) -> Record | str:
    commit = event.get("commit", event)
    if commit.get("collection") != COLLECTION:
        return "other events"
    if commit["operation"] != "create":
        return f"{commit['operation']} events"
    uri = f"at://{event['did']}/{COLLECTION}/{commit['rkey']}"
    return {"uri": uri, "author": {"did": event["did"]}, "record": commit["record"]}


POSTS = Platform(
    "Bluesky",
    signs=("did time_us kind", "payload.did payload.seq", "uri record.createdAt"),
    unwrap=_unwrap,
    columns={
        "id": first("uri"),
        "text": first("record.text"),
        "created_at": pl.col("record.createdAt"),
        "author": first("author.handle", "author.did"),
        "author_bio": first("author.description"),
        "author_followers": pl.col("author.followersCount"),
        "thread_id": first("record.reply.root.uri", "uri"),
        "parent_id": first("record.reply.parent.uri"),
        "is_repost": pl.col("reason.by.did").is_not_null(),
        "likes": pl.col("likeCount"),
        "reposts": pl.col("repostCount"),
        "url": first("uri").str.replace(
            r"^at://([^/]+)/[^/]+/", "https://bsky.app/profile/${1}/post/"
        ),
    },
)
