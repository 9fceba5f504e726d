"""Labels as people type them."""

from collections.abc import Sequence

import polars as pl

from hubbub.errors import HubbubError
from hubbub.posts import KINDS, SENTIMENTS

_OTHER_SPELLINGS = {
    "negative": ("neg", "-", "-1"),
    "neutral": ("neu", "neut", "neutr", "0"),
    "positive": ("pos", "+", "+1", "1"),
    "fact": ("facts", "factual", "objective"),
    "opinion": ("opinions", "subjective"),
    # The names in CrowdFlower's airline data.
    "late": ("late flight",),
    "cancelled": ("cancelled flight",),
    "service": ("customer service issue",),
    "booking": ("flight booking problems",),
    "crew": ("flight attendant complaints",),
    "long_lines": ("longlines",),
    "unclear": ("can't tell",),
}
_SHOWN = 5


def column(posts: pl.DataFrame, name: str, option: str) -> pl.Series:
    """The column that `option` names, in whatever case it was typed."""
    alike = [own for own in posts.columns if own.strip().lower() == name.strip().lower()]
    if name not in alike and len(alike) != 1:
        raise HubbubError(
            f"There is no column '{name}'. Give {option} one of: {', '.join(posts.columns)}."
        )
    return posts[name if name in alike else alike[0]]


def tidy(labels: pl.Series) -> pl.Series:
    """One spelling for each class, the commonest. Blank labels become null."""
    if labels.dtype.is_nested():
        raise HubbubError(f"'{labels.name}' holds lists or records. Give each post one label.")
    typed = (labels.fill_nan(None) if labels.dtype.is_float() else labels).cast(pl.String)
    # Millions of posts have only a few labels, so each is looked at once.
    counts = typed.alias("typed").value_counts().drop_nulls()
    name = pl.col("typed").str.strip_chars().str.replace(r"^(-?\d+)\.0+$", "$1").replace("", None)
    counts = counts.with_columns(name=name).with_columns(pl.sum("count").over("name"))
    commonest = pl.col("name").sort_by("count", "name").last().over(_key(pl.col("name")))
    return _replaced(typed, counts.select("typed", commonest))


def respell(labels: pl.Series, classes: Sequence[str]) -> pl.Series:
    """Each label as one of `classes`, or null where it is none of them."""
    labels = tidy(labels)
    distinct = labels.unique().drop_nulls().to_frame("typed")
    spellings = [(other, name) for name in classes for other in _OTHER_SPELLINGS.get(name, ())]
    if "-1" not in distinct["typed"]:  # Without it, 0 and 1 could mean anything.
        spellings = [(other, name) for other, name in spellings if not other.isdigit()]
    spellings += [(name, name) for name in classes]
    known = pl.DataFrame(spellings, ["key", "name"], orient="row").with_columns(_key(pl.col("key")))
    name = _key(pl.col("typed")).replace_strict(dict(known.rows()), default=None)
    return _replaced(labels, distinct.with_columns(name=name.cast(pl.String)))


def unknown(labels: pl.Series, classes: Sequence[str]) -> pl.Series:
    """The labels that are neither blank nor one of `classes`."""
    labels = tidy(labels)
    distinct = labels.unique()
    strange = distinct.filter(respell(distinct, classes).is_null()).drop_nulls()
    return labels.filter(labels.is_in(strange.implode()))


def standardise(labels: pl.Series) -> pl.Series:
    """Hubbub's own names if the labels are all sentiments, or all kinds; or else just tidied."""
    for classes in (SENTIMENTS, KINDS):
        if unknown(labels, classes).is_empty():
            return respell(labels, classes)
    return tidy(labels)


def listing(labels: pl.Series) -> str:
    """The commonest of some labels with their counts, for a message."""
    counts = labels.alias("label").value_counts().sort("count", "label", descending=[True, False])
    shown = [f"'{label[:40]}' ({count:,})" for label, count in counts.head(_SHOWN).rows()]
    return ", ".join(shown) + (f" and {len(counts) - _SHOWN:,} more" * (len(counts) > _SHOWN))


def _replaced(labels: pl.Series, pairs: pl.DataFrame) -> pl.Series:
    typed, names = pairs
    if typed.equals(names):
        return labels
    return labels.replace_strict(typed, names, default=None, return_dtype=pl.String)


def _key(label: pl.Expr) -> pl.Expr:
    return label.str.to_lowercase().str.replace_all("’", "'").str.replace_all(r"[\s_]+", " ")
