"""Twitter and X, from both APIs, the personal archive and two scrapers.

A repost's own text is cut short, so it takes the original's.
"""

import polars as pl

from hubbub.files.expressions import first, unescaped
from hubbub.files.platforms.fields import Record
from hubbub.files.platforms.platform import Found, Platform

_V1_TEXTS = ("extended_tweet.full_text", "full_text", "text")
_V2_TEXTS = ("note_tweet.text", "note_post.text", "text")
_WEB_TEXTS = ("note_tweet.note_tweet_results.result.text", "legacy.full_text")
_WEB_ORIGINAL = "legacy.retweeted_status_result.result"
_WEB_USER = "core.user_results.result"
_REFERENCES = ("referenced_tweets", "referenced_posts")


def _under(prefix: str, paths: tuple[str, ...] | list[str]) -> list[str]:
    return [f"{prefix}.{path}" for path in paths]


def _link(post_id: pl.Expr) -> pl.Expr:
    return "https://x.com/i/status/" + post_id


def _is_repost(original: str, *texts: str) -> pl.Expr:
    return pl.col(original).is_not_null() | first(*texts).str.starts_with("RT @")


def _unwrap_v1(value: Record) -> Found:
    yield from value.get("statuses", [value.get("tweet", value)])


_v1_id = first("id_str", "id")
_v1_parent = first("in_reply_to_status_id_str", "in_reply_to_status_id")

V1 = Platform(
    "Twitter v1.1",
    signs=("id_str user.screen_name", "id_str full_text", "id_str text retweet_count"),
    unwrap=_unwrap_v1,
    unwrap_reads=lambda paths: [*paths, *_under("statuses", paths), *_under("tweet", paths)],
    columns={
        "id": _v1_id,
        "text": unescaped(first(*_under("retweeted_status", _V1_TEXTS), *_V1_TEXTS)),
        "created_at": pl.col("created_at"),
        "author": first("user.screen_name"),
        "author_bio": first("user.description"),
        "author_followers": pl.col("user.followers_count"),
        "thread_id": pl.when(_v1_parent.is_null()).then(_v1_id),
        "parent_id": _v1_parent,
        "is_repost": _is_repost("retweeted_status.id_str", *_V1_TEXTS),
        "likes": pl.col("favorite_count"),
        "reposts": pl.col("retweet_count"),
        "url": _link(_v1_id),
    },
)


def _unwrap_v2(value: Record) -> Found:
    """Give each post of a page, stream item or flattened line its author, parent and original."""
    includes = value.get("includes", {})
    users = {user["id"]: user for user in includes.get("users", ())}
    included = {post["id"]: post for post in includes.get("tweets") or includes.get("posts", ())}
    posts = value.get("data", value)
    for post in posts if isinstance(posts, list) else [posts]:
        joined = {"author": users.get(post.get("author_id"))} | post
        for reference in post.get(_REFERENCES[0]) or post.get(_REFERENCES[1]) or ():
            joined[reference["type"]] = included.get(reference["id"], reference)
        yield joined


def _v2_reads(paths: list[str]) -> list[str]:
    referred = ["id", "type", *_V2_TEXTS]
    user = ["id", *(path.removeprefix("author.") for path in paths if path.startswith("author."))]
    post = paths + [path for key in _REFERENCES for path in _under(key, referred)]
    return [
        *post,
        *_under("data", post),
        *_under("includes.users", user),
        *_under("includes.tweets", referred),
        *_under("includes.posts", referred),
    ]


V2 = Platform(
    "X v2",
    signs=(
        *("data includes.users", "data meta.newest_id", "data matching_rules", "__twarc"),
        *("text edit_history_tweet_ids", "text edit_history_post_ids", "text public_metrics"),
        *("text referenced_tweets", "text referenced_posts", "text note_tweet.text"),
    ),
    unwrap=_unwrap_v2,
    unwrap_reads=_v2_reads,
    columns={
        "id": first("id"),
        "text": unescaped(first(*_under("retweeted", _V2_TEXTS), *_V2_TEXTS)),
        "created_at": pl.col("created_at"),
        "author": first("author.username", "username", "author_id"),
        "author_bio": first("author.description"),
        "author_followers": pl.col("author.public_metrics.followers_count"),
        "thread_id": first("conversation_id"),
        "parent_id": first("replied_to.id"),
        "is_repost": _is_repost("retweeted.id", "text"),
        "likes": pl.col("public_metrics.like_count"),
        "reposts": first("public_metrics.retweet_count", "public_metrics.repost_count"),
        "url": _link(first("id")),
    },
)

SNSCRAPE = Platform(
    "snscrape",
    signs=("renderedContent user conversationId",),
    columns={
        "id": first("id"),
        "text": unescaped(
            first("retweetedTweet.rawContent", "retweetedTweet.content", "rawContent", "content")
        ),
        "created_at": pl.col("date"),
        "author": first("user.username"),
        "author_bio": first("user.rawDescription", "user.description"),
        "author_followers": pl.col("user.followersCount"),
        "thread_id": first("conversationId"),
        "parent_id": first("inReplyToTweetId"),
        "is_repost": _is_repost("retweetedTweet.id", "rawContent", "content"),
        "likes": pl.col("likeCount"),
        "reposts": pl.col("retweetCount"),
        "url": first("url"),
    },
)


def _unwrap_capture(capture: Record) -> Found:
    # A post with limited visibility is wrapped once more.
    yield capture["data"].get("tweet", capture["data"])


ZEESCHUIMER = Platform(
    "Zeeschuimer",
    signs=("rest_id legacy.full_text",),
    unwrap=_unwrap_capture,
    unwrap_reads=lambda paths: [*_under("data", paths), *_under("data.tweet", paths)],
    columns={
        "id": first("rest_id", "legacy.id_str"),
        "text": unescaped(
            first(
                *_under(_WEB_ORIGINAL, _WEB_TEXTS),
                *_under(f"{_WEB_ORIGINAL}.tweet", _WEB_TEXTS),
                *_WEB_TEXTS,
            )
        ),
        "created_at": pl.col("legacy.created_at"),
        "author": first(*_under(_WEB_USER, ("core.screen_name", "legacy.screen_name"))),
        "author_bio": first(*_under(_WEB_USER, ("legacy.description", "profile_bio.description"))),
        "author_followers": pl.col(f"{_WEB_USER}.legacy.followers_count"),
        "thread_id": first("legacy.conversation_id_str"),
        "parent_id": first("legacy.in_reply_to_status_id_str"),
        "is_repost": _is_repost(f"{_WEB_ORIGINAL}.rest_id", "legacy.full_text"),
        "likes": pl.col("legacy.favorite_count"),
        "reposts": pl.col("legacy.retweet_count"),
        "url": _link(first("rest_id", "legacy.id_str")),
    },
)
