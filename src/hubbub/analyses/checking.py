"""Draw a random sample for a person to check, and match the filled sheet to its posts again."""

import numpy as np
import polars as pl

from hubbub import spellings
from hubbub.analyses.columns import labelled_rows, own_column
from hubbub.errors import HubbubError
from hubbub.models.columns import spread
from hubbub.posts import SENTIMENTS, digests, or_null

CHECKED, KEY = "checked", "sample_key"


def sample(posts: pl.DataFrame, *, n: int = 300, seed: int = 0) -> pl.DataFrame:
    """`text`, an empty `checked` and a `sample_key`, for `n` posts in random order.

    The model's labels are left off, so that they cannot sway the reader. Any first part of the
    sheet is itself a random sample, and a larger `n` with the same seed only adds rows.
    """
    if n < 1 or seed < 0:
        raise HubbubError(f"Cannot draw {n} posts with seed {seed}. Try -n 300 --seed 0.")
    rows = labelled_rows(posts)
    # Salted, since the user's own program may have chosen these posts with the same seed.
    lots = np.random.default_rng([seed, *b"sample"]).random(len(rows))
    drawn = np.argpartition(lots, min(n, len(rows)) - 1)[:n]
    rows = rows[drawn[np.argsort(lots[drawn])]]
    keys = _keys(posts, among=posts["text"][rows])[rows]
    return posts.select("text")[rows].with_columns(
        pl.lit(None, pl.String).alias(CHECKED), (f"n{len(posts)}-" + keys).alias(KEY)
    )


def attach(posts: pl.DataFrame, sheet: pl.DataFrame, *, column: str = CHECKED) -> pl.DataFrame:
    """The posts with the filled sheet's answers in `column`. They may have been narrowed since."""
    if KEY not in sheet.columns:
        raise HubbubError(f"The sheet has no {KEY} column. Draw it with `hubbub sample`.")
    parts = pl.col(KEY).str.extract_groups(r"n(?<drawn_from>\d+)-(?<key>\w+)").struct.unnest()
    answers = sheet.select(parts, answer=true_labels(sheet, column)).drop_nulls()
    by_key = dict(answers.select("key", "answer").rows())
    keys = _keys(posts, among=sheet.get_column("text", default=posts["text"]).cast(pl.String))
    if keys.is_in(list(by_key)).sum() < len(by_key):  # The sheet's texts may have been changed.
        keys = _keys(posts, among=posts["text"])
    found = keys.replace_strict(by_key, default=None, return_dtype=pl.String)
    # A sample says nothing about posts that had no chance of being in it.
    if not found.count() or (answers["drawn_from"].cast(pl.Int64) < len(posts)).any():
        raise HubbubError(
            "The sheet was drawn from other posts than these. Give the same input and narrowing "
            "options as you gave `hubbub sample`, or draw a new sheet."
        )
    return posts.drop(f"{column}_input", strict=False).with_columns(found.alias(column))


def true_labels(posts: pl.DataFrame, checked: str) -> pl.Series:
    """The checked column as sentiments, however they were typed; null where it is blank."""
    typed = own_column(posts, checked, "--checked")
    filled = typed.is_not_null().arg_true()  # A few hundred cells, perhaps among millions.
    if len(unknown := spellings.unknown(typed[filled], SENTIMENTS)):
        raise HubbubError(
            f"The column {checked!r} holds {spellings.listing(unknown)}. Fill it with "
            f"{', '.join(SENTIMENTS)}, or leave a cell empty."
        )
    answers = spellings.respell(typed[filled], SENTIMENTS)
    labels = answers.clear(len(typed)).scatter(filled, answers)
    if not labels.count():
        raise HubbubError(
            f"The column {checked!r} is empty. Fill it with {', '.join(SENTIMENTS)} for a random "
            "sample, which `hubbub sample` draws."
        )
    return labels


def _keys(posts: pl.DataFrame, *, among: pl.Series) -> pl.Series:
    """For the posts with these texts, a hash of id, text and which copy of those each one is."""
    is_wanted = posts["text"].is_in(among.implode(), nulls_equal=True)
    named = posts.select("text", or_null(posts, "id")).filter(is_wanted)
    copies = named.with_columns(copy=pl.int_range(pl.len()).over("id", "text"))
    return spread(digests(copies, separator="|"), is_wanted)
