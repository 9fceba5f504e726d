"""Set a column of labels against a model's, or against another column."""

from collections.abc import Sequence

import polars as pl

from hubbub import spellings
from hubbub.errors import HubbubError
from hubbub.models import Labeller
from hubbub.training.scores import Scores
from hubbub.training.selection import LeftOut, Selection, labels_in

NO_REASON = "none"


def evaluate(
    posts: pl.DataFrame, labeller: Labeller, selection: Selection, *, against: str | None = None
) -> tuple[Scores, LeftOut]:
    others = [] if against is None else [labels_in(posts, against, "--against").alias("against")]
    posts, truth, left_out = selection.labelled(posts, *others)
    if against is not None:
        typed = truth.drop_nulls().unique().to_list()
        predicted = spellings.respell(posts["against"], typed).fill_null(posts["against"])
    else:
        column, classes = _what_is_labelled(truth, labeller)
        truth = spellings.respell(truth, classes)
        # A blank reason says that the post is no complaint, and the model should agree.
        blank = NO_REASON if NO_REASON in classes else None
        truth = truth.replace(None, blank)
        labelled = labeller(posts.with_columns(pl.when(truth.is_not_null()).then("text")))
        predicted = labelled.select(
            pl.when(pl.col("skipped").is_null()).then(pl.col(column).replace(None, blank))
        ).to_series()
    both = truth.is_not_null() & predicted.is_not_null()
    if not both.any():
        raise HubbubError(f"No post has both a label in '{truth.name}' and one to compare it with.")
    cause = "skipped by the model" if against is None else f"with no label in '{against}'"
    left_out[f"with no label in '{truth.name}'"] = truth.null_count()
    left_out[cause] = int((truth.is_not_null() & ~both).sum())
    return Scores.of(truth.filter(both), predicted.filter(both)), left_out


def _what_is_labelled(truth: pl.Series, labeller: Labeller) -> tuple[str, Sequence[str]]:
    """The model's column whose classes these labels are."""
    choices = labeller.classes
    column = min(choices, key=lambda name: len(spellings.unknown(truth, choices[name])))
    classes = choices[column]
    if column == "reason" and not labeller.all_posts and NO_REASON not in classes:
        classes = [*classes, NO_REASON]
    if len(unknown := spellings.unknown(truth, classes)):
        raise HubbubError(
            f"'{truth.name}' has unknown labels: {spellings.listing(unknown)}. The model knows "
            f"{', '.join(classes[:12])}{'…' * (len(classes) > 12)}. Correct them, leave them out "
            "with --ignore, or learn them with `hubbub train`."
        )
    return column, classes
