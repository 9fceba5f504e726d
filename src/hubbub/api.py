"""Labelling, training and evaluating, for Python programs."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from hubbub import frames, models
from hubbub.errors import HubbubError

if TYPE_CHECKING:
    from hubbub.training.fitting import Training


def label(
    x: Any,
    *,
    model: str | Path | None = None,
    reasons: str | Path | None = None,
    all_posts: bool = False,
    target: str | None = None,
    target_column: str | None = None,
    **read_options: Any,
) -> Any:
    """Label a string, a list, or a Polars, pandas or Arrow column or frame.

    A frame comes back as the same kind of frame, and anything else as a Polars frame.
    """
    labeller = models.Labeller(
        model, reasons=reasons, all_posts=all_posts, target=target, target_column=target_column
    )
    return frames.extend(x, labeller, **read_options)


def explain(text: str, *, model: str | Path | None = None) -> pl.DataFrame:
    """Each word of a text, with how much it drove the label."""
    labeller = models.Labeller(model)
    post = labeller(frames.to_posts(text)).row(0, named=True)
    if post["skipped"]:
        raise HubbubError(f"This post gets no label to explain (skipped: {post['skipped']}).")
    return models.explain(post["text"], model=labeller)


def train(x: Any, *, label: str, output: str | Path, **read_options: Any) -> "Training":
    """Learn the classes in the column `label`, and write the model to the folder `output`."""
    from hubbub.training import fitting

    return fitting.train(frames.to_posts(x, **read_options), label=label, folder=Path(output))


def evaluate(
    x: Any,
    *,
    label: str,
    against: str | None = None,
    ignore: list[str] | None = None,
    model: str | Path | None = None,
    reasons: str | Path | None = None,
    all_posts: bool = False,
    **read_options: Any,
) -> Any:
    """Score a model, or the column `against`, by the labels in the column `label`."""
    from hubbub.training import evaluation

    labeller = models.Labeller(model, reasons=reasons, all_posts=all_posts)
    posts = frames.to_posts(x, **read_options)
    found = evaluation.evaluate(posts, labeller, label=label, against=against, ignore=ignore or ())
    return frames.like(found.scores.table(), x)
