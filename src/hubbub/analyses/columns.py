"""Find the columns and rows that an analysis works on."""

import polars as pl

from hubbub import spellings
from hubbub.analyses.noise import Indices
from hubbub.errors import HubbubError
from hubbub.posts import LABEL_COLUMNS

_FOR_THREADS = ("thread_id", "thread_created_at", "thread_title", "seconds", "Post", "Datetime")
FOR_TOTALS = frozenset(
    ["id", "text", "created_at", "likes", "reposts", "reason", *_FOR_THREADS, *LABEL_COLUMNS]
)


def own_column(posts: pl.DataFrame, name: str, option: str) -> pl.Series:
    """The user's column `name`, which is `NAME_input` if labelling has taken its name."""
    moved = f"{name}_input"
    column = spellings.column(posts, moved if moved in posts.columns else name, option)
    if column.dtype.is_nested() or isinstance(column.dtype, pl.BaseExtension):
        raise HubbubError(
            f"The column {name!r} holds lists or objects. Give {option} a plain column."
        )
    return column.dt.to_string("iso") if column.dtype == pl.Duration else column


def labelled_rows(posts: pl.DataFrame) -> Indices:
    rows = posts["sentiment"].is_not_null().arg_true().to_numpy()
    if not len(rows):
        raise HubbubError("No post got a label. See why in the `skipped` column of `hubbub label`.")
    return rows
