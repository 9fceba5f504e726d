"""Labelling, for Python programs."""

from pathlib import Path
from typing import Any

import polars as pl

from hubbub import frames, lists, models
from hubbub.errors import HubbubError


def label(
    x: Any,
    *,
    model: str | Path | None = None,
    reasons: str | Path | None = None,
    all_posts: bool = False,
    target: str | None = None,
    target_column: str | None = None,
    features: bool = False,
    outlets: lists.Phrases = None,
    slang: lists.Phrases = None,
    **read_options: Any,
) -> Any:
    """Label a string, a list, or a Polars, pandas or Arrow column or frame.

    A frame comes back as the same kind of frame, and anything else as a Polars frame.
    """
    labeller = models.Labeller(
        model,
        reasons=reasons,
        all_posts=all_posts,
        target=target,
        target_column=target_column,
        cues=lists.cues_if(features, outlets, slang),
    )
    return frames.extend(x, labeller, **read_options)


def explain(text: str, *, model: str | Path | None = None) -> pl.DataFrame:
    """Each word of a text, with how much it drove the label."""
    labeller = models.Labeller(model)
    post = labeller(frames.to_posts(text)).row(0, named=True)
    if post["skipped"]:
        raise HubbubError(f"This post gets no label to explain (skipped: {post['skipped']}).")
    return models.explain(post["text"], model=labeller)
