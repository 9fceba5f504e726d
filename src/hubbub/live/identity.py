"""What makes a post from a file the same post when it is read again."""

from hashlib import blake2b

import polars as pl

from hubbub.files import names
from hubbub.posts import POST_COLUMNS, UNIQUE_ID_LENGTH


class Keys:
    """Gives a `key` to the posts of one file or stream, which must come in order.

    A file is known by its first post, its `origin`, so that its name makes no difference.
    """

    def __init__(self, origin: str | None = None, position: int = 0) -> None:
        self.origin, self.position = origin, position

    def __call__(self, posts: pl.DataFrame) -> pl.DataFrame:
        if posts.is_empty():
            return pl.DataFrame(schema={"key": pl.String})
        posts = posts.rename({"key": names.unused("key", posts.columns)}, strict=False)
        known = pl.concat([POST_COLUMNS.to_frame(), posts], how="diagonal_relaxed")
        if self.origin is None:
            self.origin = digests(known.head(1)).item()[:8]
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
            key = key.fill_null(start + "/" + pl.lit(digests(known)))
        return posts.with_columns(known.select(key=key))


def digests(posts: pl.DataFrame) -> pl.Series:
    """Of each post's id, time, author and text. Polars' own hashes change between its versions."""
    parts = pl.col("id"), pl.col("created_at").dt.epoch("us"), pl.col("author"), pl.col("text")
    joined = posts.select(pl.concat_str(parts, separator="\0", ignore_nulls=True)).to_series()
    rows = joined.cast(pl.Binary).to_list()
    return pl.Series([blake2b(row, digest_size=8).hexdigest() for row in rows], dtype=pl.String)
