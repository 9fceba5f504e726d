"""The label columns: how they are built, read back and joined to their posts."""

import numpy as np
import polars as pl

from hubbub.errors import HubbubError
from hubbub.models.heads import Prediction
from hubbub.models.language import ENGLISH, UNDETERMINED
from hubbub.models.pieces import Floats
from hubbub.posts import DELETED_TEXTS, LABEL_COLUMNS, PROBABILITIES, SENTIMENTS, unused

_WORDS_IN_NO_PLACEHOLDER = 1 + max(len(text.split()) for text in DELETED_TEXTS)
WITH_PROBABILITIES = {"sentiment": SENTIMENTS, "kind": ("opinion",)}


def skip_causes(texts: pl.Series, words: Floats, foreign: pl.Series) -> pl.Series:
    rows = pl.Series(words < _WORDS_IN_NO_PLACEHOLDER) | foreign
    if not rows.any():
        return texts.clear(len(texts))
    text = pl.col("text").str.strip_chars()
    causes = (
        pl.DataFrame({"text": texts, "foreign": foreign})
        .filter(rows)
        .select(
            pl.when(text.fill_null("") == "")
            .then(pl.lit("empty"))
            .when(text.is_in(DELETED_TEXTS))
            .then(pl.lit("deleted"))
            .when("foreign")
            .then(pl.lit("language"))
        )
    )
    return spread(causes.to_series(), rows)


def in_english(labels: pl.DataFrame) -> pl.Series:
    """The labelled posts that the English models can read."""
    is_english = labels["lang"].is_in([ENGLISH, UNDETERMINED]).fill_null(True)
    return is_english & labels["skipped"].is_null()


def of_head(
    head: str, prediction: Prediction, keep: pl.Series | None = None
) -> dict[str, pl.Series]:
    """A head's label and its probabilities, with nulls in the rows not to `keep`."""
    chances = {f"p_{name}": prediction.chance_of(name) for name in WITH_PROBABILITIES[head]}
    columns = pl.DataFrame({head: prediction.likeliest(), **chances})
    if keep is not None and not keep.all():
        columns = columns.select(pl.when(keep).then(pl.all()))
    return columns.to_dict()


def spread(values: pl.Series, rows: pl.Series) -> pl.Series:
    """`values` in the rows that are true, and nulls in the others."""
    return values.clear(len(rows)).scatter(np.flatnonzero(rows), values)


def restore(posts: pl.DataFrame) -> pl.DataFrame:
    """Give labels that were read from a file their types, and derive those that are missing."""
    try:
        posts = posts.with_columns(pl.col(PROBABILITIES).cast(pl.Float32))
    except pl.exceptions.PolarsError as error:
        raise HubbubError(
            f"{', '.join(PROBABILITIES)} must be numbers. Add --model to label the posts afresh."
        ) from error
    is_labelled = pl.all_horizontal(pl.col(PROBABILITIES).is_not_null())
    likeliest = pl.concat_arr(PROBABILITIES).arr.arg_max()
    derived = {
        "sentiment": pl.when(is_labelled).then(pl.lit(pl.Series(SENTIMENTS)).gather(likeliest)),
        "skipped": pl.when(~is_labelled).then(pl.lit("empty")),
    }
    return posts.with_columns(
        (pl.col(name) if name in posts.columns else derived.get(name, pl.lit(None)))
        .cast(dtype, strict=False)
        .alias(name)
        for name, dtype in LABEL_COLUMNS.items()
    )


def attach(posts: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """Add the labels. A column of the same name is kept as NAME_input."""
    for name in (name for name in labels.columns if name in posts.columns):
        posts = posts.rename({name: unused(name, posts.columns)})
    return posts.hstack(labels.get_columns())
