"""YouTube comments, from the Data API and from yt-dlp."""

import polars as pl

from hubbub.files.expressions import first, from_html
from hubbub.files.platforms.fields import Record
from hubbub.files.platforms.platform import Found, Platform


def _link(video: pl.Expr) -> pl.Expr:
    return "https://www.youtube.com/watch?v=" + video + "&lc=" + first("id")


def _unwrap_threads(value: Record) -> Found:
    for item in value.get("items", [value]):
        top = item["snippet"].get("topLevelComment", item)
        for comment in (top, *item.get("replies", {}).get("comments", ())):
            yield {"video": item["snippet"].get("videoId")} | comment


API = Platform(
    "YouTube",
    signs=("snippet.textOriginal", "snippet.textDisplay"),
    unwrap=_unwrap_threads,
    columns={
        "id": first("id"),
        "text": first("snippet.textOriginal").fill_null(from_html(first("snippet.textDisplay"))),
        "created_at": pl.col("snippet.publishedAt"),
        "author": first("snippet.authorDisplayName"),
        "thread_id": first("video"),
        "parent_id": first("snippet.parentId"),
        "likes": pl.col("snippet.likeCount"),
        "url": _link(first("video")),
    },
)


def _unwrap_video(value: Record) -> Found:
    if "text" in value:  # A comment on its own, from a file that was cut off.
        yield value
    for comment in value.get("comments") or ():
        yield {"video": value.get("id"), "uploaded": value.get("timestamp")} | comment


YT_DLP = Platform(
    "yt-dlp",
    signs=("extractor webpage_url", "text parent author_is_uploader", "text parent _time_text"),
    unwrap=_unwrap_video,
    columns={
        "id": first("id"),
        "text": first("text"),
        "created_at": pl.col("timestamp"),
        "author": first("author"),
        "thread_id": first("video"),
        "thread_created_at": pl.col("uploaded"),
        "parent_id": first("parent").replace("root", None),
        "likes": pl.col("like_count"),
        "url": _link(first("video")),
    },
    caution='yt-dlp estimates times from phrases such as "4 months ago", so trends are rough.',
)
