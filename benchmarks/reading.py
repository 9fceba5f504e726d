"""Reading big exports, beside a `json.loads` loop that picks the same fields.

Run as `python -m benchmarks.reading [MEGABYTES]`. The files are real exports, repeated.
"""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.common import SHARED, print_table, run, seconds
from hubbub.files import Reader, sources

TARGET = 3
STREAM = "import sys, hubbub.files as files; sum(map(len, files.Reader(sys.argv[1])))"
REDDIT_FIELDS = (
    *("id", "body", "title", "selftext", "created_utc", "author"),
    *("link_id", "parent_id", "score", "permalink", "subreddit"),
)

Row = tuple[Any, ...]


def reddit_rows(record: dict[str, Any]) -> list[Row]:
    return [tuple(map(record.get, REDDIT_FIELDS))]


def twarc_rows(line: dict[str, Any]) -> list[Row]:
    includes = line.get("includes", {})
    users = {user["id"]: user for user in includes.get("users", ())}
    included = {post["id"]: post for post in includes.get("tweets", ())}
    rows = []
    for post in line.get("data", [line]):
        author = post.get("author") or users[post["author_id"]]
        related = {r["type"]: included.get(r["id"], r) for r in post.get("referenced_tweets", ())}
        rows.append(
            (
                *(post["id"], related.get("retweeted", post).get("text"), post["created_at"]),
                *(author["username"], author["description"]),
                author["public_metrics"]["followers_count"],
                *(post["conversation_id"], related.get("replied_to", {}).get("id")),
                *(post["public_metrics"]["like_count"], post["public_metrics"]["retweet_count"]),
            )
        )
    return rows


EXPORTS = {
    "Reddit comments of 2005": ("RC_2005-12.zst", reddit_rows),
    "Reddit submissions": ("pushshift_submissions.ndjson", reddit_rows),
    "twarc2 pages": ("twarc2_pages.jsonl", twarc_rows),
    "twarc2, flattened": ("twarc2_flat.jsonl", twarc_rows),
}


def repeat_export(name: str, path: Path, megabytes: int) -> None:
    (source,) = sources.gather([SHARED / "exports" / name], [])
    lines = b"".join(source.chunks()).rstrip() + b"\n"
    with path.open("wb") as file:
        file.writelines([lines] * (megabytes * 10**6 // len(lines)))


def loop(path: Path, rows_of: Callable[[Any], list[Row]]) -> int:
    with path.open("rb") as file:
        return sum(len(rows_of(json.loads(line))) for line in file)


def stream(path: Path) -> int:
    return sum(map(len, Reader(path)))


def measure(path: Path, megabytes: int) -> Iterator[Row]:
    for title, (name, rows_of) in EXPORTS.items():
        repeat_export(name, path, megabytes)
        ours = seconds(partial(stream, path), repeats=2)
        peer = seconds(partial(loop, path, rows_of))
        _, peak = run(sys.executable, "-c", STREAM, path)
        yield title, megabytes / ours, megabytes / peer, f"{peer / ours:.1f}", TARGET, peak


def main(megabytes: int = 1000) -> None:
    header = (f"{megabytes:,} MB of", "MB/s", "json.loads, MB/s", "times", "target", "peak MB")
    with TemporaryDirectory() as folder:
        print_table(header, measure(Path(folder, "export.jsonl"), megabytes))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
