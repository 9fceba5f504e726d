"""What `hubbub label` prints in place of a file."""

from collections import Counter

import polars as pl
import typer

from hubbub import privacy
from hubbub.cli.console import show
from hubbub.phrases import plural

_POSTS_SHOWN = 10
_VALUES_SHOWN = 15


class Summary:
    """Counts labels as batches go by. `own_column` is the one that a user's model fills."""

    def __init__(self, *, own_column: str | None = None) -> None:
        names = (own_column, "sentiment", "kind", "reason", "target_sentiment", "skipped")
        self._counts = {name: Counter[str]() for name in names if name}
        self._first = pl.DataFrame()
        self._posts = 0

    def count(self, posts: pl.DataFrame) -> pl.DataFrame:
        labels = [name for name in self._counts if name in posts.columns]
        for name in labels:
            self._counts[name].update(dict(posts[name].drop_nulls().value_counts().rows()))
        if self._posts < _POSTS_SHOWN:
            some = posts.select(*labels, "text").head(_POSTS_SHOWN - self._posts)
            self._first = pl.concat([self._first, some], how="diagonal")
        self._posts += len(posts)
        return posts

    def describe(self) -> str:
        """Such as "120 posts (skipped: 3 language, 1 empty)"."""
        causes = ", ".join(f"{n:,} {cause}" for cause, n in self._counts["skipped"].most_common())
        return plural(self._posts, "post") + (f" (not labelled: {causes})" if causes else "")

    def show(self) -> None:
        typer.echo(f"{self.describe()}.")
        if self._posts > 1:
            for name, counts in self._counts.items():
                if counts and name != "skipped":
                    typer.echo()
                    show(_shares(name, counts))
        if self._posts:
            typer.echo("\nThe first posts:" if self._posts > _POSTS_SHOWN else "")
            filled = [c.name for c in self._first if c.count() or c.name == "text"]
            show(self._first.select(filled).with_columns(privacy.mask(pl.col("text"))))
        if self._posts > _POSTS_SHOWN:
            typer.echo("\nAdd -o labelled.csv to keep every post's labels.")


def _shares(name: str, counts: Counter[str]) -> pl.DataFrame:
    rows = [(v, n, f"{n / counts.total():6.1%}") for v, n in counts.most_common(_VALUES_SHOWN)]
    return pl.DataFrame(rows, schema=[name, " posts", " share"], orient="row")
