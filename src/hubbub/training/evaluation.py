"""Set a column of labels against a model's, or against another column."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import polars as pl

from hubbub import spellings
from hubbub.errors import HubbubError
from hubbub.models import Labeller
from hubbub.training.scores import Scores

MAX_CLASSES = 500
NO_REASON = "none"


class Evaluation(NamedTuple):
    scores: Scores
    left_out: dict[str, int]  # How many posts, by cause.


def labels_in(posts: pl.DataFrame, name: str, option: str = "--label") -> pl.Series:
    """A column as classes, each spelled one way."""
    labels = spellings.standardise(spellings.column(posts, name, option))
    if labels.null_count() == len(labels):
        raise HubbubError(f"The column '{name}' is empty. Give {option} a column of labels.")
    if (count := labels.drop_nulls().n_unique()) > MAX_CLASSES:
        raise HubbubError(
            f"'{name}' has {count:,} different values, and the limit is {MAX_CLASSES} classes. "
            f"Give {option} a column of labels."
        )
    return labels


def evaluate(
    posts: pl.DataFrame,
    labeller: Labeller,
    *,
    label: str,
    against: str | None = None,
    ignore: Collection[str] = (),
) -> Evaluation:
    """Posts whose label is one of `ignore` are left out."""
    total = len(posts)
    if ignore:
        posts = posts.filter(spellings.respell(labels_in(posts, label), list(ignore)).is_null())
    truth = labels_in(posts, label)
    if against is not None:
        predicted = labels_in(posts, against, "--against")
        classes = truth.drop_nulls().unique().to_list()
        predicted = spellings.respell(predicted, classes).fill_null(predicted)
    else:
        column, classes = _what_is_labelled(truth, labeller)
        truth = spellings.respell(truth, classes)
        # A blank reason says that the post is no complaint, and the model should agree.
        blank = NO_REASON if NO_REASON in classes else None
        truth = truth.replace(None, blank)
        labelled = labeller(posts.select(pl.when(truth.is_not_null()).then("text")))
        predicted = labelled.select(
            pl.when(pl.col("skipped").is_null()).then(pl.col(column).replace(None, blank))
        ).to_series()
    both = truth.is_not_null() & predicted.is_not_null()
    if not both.any():
        raise HubbubError(f"No post has both a label in '{label}' and one to compare it with.")
    cause = "skipped by the model" if against is None else f"with no label in '{against}'"
    left_out = {
        "ignored": total - len(posts),
        f"with no label in '{label}'": truth.null_count(),
        cause: int((truth.is_not_null() & ~both).sum()),
    }
    scores = Scores.of(truth.filter(both), predicted.filter(both))
    return Evaluation(scores, {cause: count for cause, count in left_out.items() if count})


def _what_is_labelled(truth: pl.Series, labeller: Labeller) -> tuple[str, Sequence[str]]:
    """The model's column whose classes these labels are."""
    choices = labeller.classes
    column = min(choices, key=lambda name: len(spellings.unknown(truth, choices[name])))
    classes = choices[column]
    if column == "reason" and not labeller.all_posts:
        classes = [*classes, NO_REASON]
    if len(unknown := spellings.unknown(truth, classes)):
        raise HubbubError(
            f"'{truth.name}' has unknown labels: {spellings.listing(unknown)}. The model knows "
            f"{', '.join(classes[:12])}{'…' * (len(classes) > 12)}. Correct them, leave them out "
            "with --ignore, or learn them with `hubbub train`."
        )
    return column, classes
