"""What makes a post from a file the same post when it is read again."""

import polars as pl

from hubbub.posts import POST_COLUMNS, UNIQUE_ID_LENGTH, digests, unused


class Keys:
    """Gives a `key` to the posts of one file or stream, which must come in order.

    A file is known by its first post, its `origin`, so that its name makes no difference.
    """

    def __init__(self, origin: str | None = None, position: int = 0) -> None:
        self.origin, self.position = origin, position

    def __call__(self, posts: pl.DataFrame) -> pl.DataFrame:
        if posts.is_empty():
            return pl.DataFrame(schema={"key": pl.String})
        posts = posts.rename({"key": unused("key", posts.columns)}, strict=False)
        known = pl.concat([POST_COLUMNS.to_frame(), posts], how="diagonal_relaxed")
        if self.origin is None:
            self.origin = fingerprints(known.head(1)).item()[:8]
        given = pl.col("id")
        place = pl.int_range(self.position, self.position + len(posts), eager=True)
        self.position += len(posts)
        key = (
            pl.when(given.str.len_bytes() >= UNIQUE_ID_LENGTH)
            .then(given)
            .otherwise(f"{self.origin}:" + given)
        )
        if known["id"].null_count():
            # Each starts with what grows from post to post, which keeps the index quick to add to.
            start = (
                pl.when(pl.col("author").is_not_null())
                .then(pl.col("created_at").dt.epoch("s").cast(pl.String))
                .fill_null(f"{self.origin}#" + place.cast(pl.String))
            )
            key = key.fill_null(start + "/" + pl.lit(fingerprints(known)))
        return posts.with_columns(known.select(key=key))


def fingerprints(posts: pl.DataFrame) -> pl.Series:
    parts = posts.select("id", pl.col("created_at").dt.epoch("us"), "author", "text")
    return digests(parts, separator="\0")
