"""Learn a user's classes, measure the result on posts that it has not seen, and save it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import numpy as np
import polars as pl

from hubbub.errors import HubbubError
from hubbub.models import shipped
from hubbub.models.custom import CustomModel, head_with
from hubbub.models.folders import CARD, replacing
from hubbub.models.heads import Prediction
from hubbub.models.scorers import Saved
from hubbub.training import methods
from hubbub.training.examples import Examples
from hubbub.training.methods import Materials, Method
from hubbub.training.scores import Scores
from hubbub.training.validation import HeldOut, mcnemar

FOLDS = 5
ENOUGH_HELD_OUT = 1500
_MOST_COMPARED = 5000  # With the shipped model, which is slow beside most methods.

_CARD = """# A model from `hubbub train`

It learned {classes} classes from {posts:,} posts; `model.json` names them and their column.
Use it with `hubbub label INPUT --model DIR`, or with `--reasons DIR`.

Its method is {about}. {holds}

Scores on {held_out:,} posts, held out together with their duplicates. The saved model was then
fitted on all the posts.

| measure | value | 95% interval |
| --- | --- | --- |
{figures}
"""
_HOLDS_NO_WORDS = "The folder holds no post, and no word of one."
_HOLDS_WORDS = "The folder may list the words of the posts, so share it as carefully as them."


@dataclass(frozen=True)
class Training:
    """What `train` learned from, and its scores on held-out posts."""

    column: str
    posts: int
    scores: Scores
    verdict: str | None  # Against the shipped model, where that has the same classes.
    chosen: Mapping[str, float]  # The settings that a search found.
    curve: pl.DataFrame | None  # A network's progress, epoch by epoch.

    def _repr_html_(self) -> str:
        """How a notebook shows it."""
        figures = self.scores.table().filter(pl.col("low").is_not_null())._repr_html_()
        lines = [f"Learned from {self.posts:,} posts. Held-out scores:", *self.remarks()]
        return "".join(f"<p>{line}</p>" for line in lines) + figures

    def remarks(self) -> list[str]:
        settings = ", ".join(f"{name} {value:g}" for name, value in self.chosen.items())
        return list(filter(None, [settings and f"The search chose {settings}.", self.verdict]))

    def card(self, method: Method, model: CustomModel) -> str:
        figures = "\n".join(
            f"| {name.replace('_', ' ')} | {value:.3f} | {low:.3f} to {high:.3f} |"
            for name, (value, low, high) in self.scores.overall().items()
            if not np.isnan(low)
        )
        card = _CARD.format(
            posts=self.posts,
            classes=len(model.classes),
            about=method.about,
            holds=_HOLDS_NO_WORDS if model.stands_on_accurate else _HOLDS_WORDS,
            held_out=self.scores.counts.sum(),
            figures=figures,
        )
        card += "".join(f"\n{remark}\n" for remark in self.remarks())
        if self.curve is not None:
            card += f"\nLearning curves:\n\n```csv\n{self.curve.write_csv(float_precision=3)}```\n"
        return card


def savable(name: str) -> Method:
    method = methods.named(name)
    if not method.is_savable:
        raise HubbubError(f"The method {name} cannot be saved. Score it with `hubbub evaluate`.")
    return method


def train(
    name: str, examples: Examples, materials: Materials, *, folder: Path, is_distant: bool = False
) -> Training:
    """Labels that are `distant` are too noisy to judge the shipped model by."""
    method = savable(name)
    method.check(name, examples)
    prepared = replace(examples, posts=method.prepare(examples.posts))
    held_out = HeldOut.of(method, prepared, materials, folds=FOLDS, enough=ENOUGH_HELD_OUT)
    scorer, classes, chosen, curve = method.fit(prepared, materials)
    column, verdict = examples.labels.name, None if is_distant else _verdict(held_out)
    model = CustomModel(name, column, list(classes), held_out.sharpness, cast(Saved, scorer))
    training = Training(column, len(examples), held_out.scores, verdict, chosen, curve)
    with replacing(folder) as draft:
        model.save(draft)
        (draft / CARD).write_text(training.card(method, model), encoding="utf-8")
    return training


def _verdict(held_out: HeldOut) -> str | None:
    classes = held_out.examples.classes
    if (head := head_with(classes)) is None:
        return None
    table = held_out.examples.posts.select("text", truth=held_out.truth, said=held_out.predicted)
    texts, truth, said = table.gather_every(len(table) // _MOST_COMPARED + 1)
    rival = Prediction.of_head(head, shipped.logits(texts)).among(classes).likeliest()
    ours, theirs = said == truth, rival == truth
    figures = f"accuracy {ours.mean():.3f} against {theirs.mean():.3f} on the same posts"  # type: ignore[str-bytes-safe]
    if mcnemar(ours, theirs) > 0.05:
        return f"It does not clearly beat the shipped model: {figures} is within noise."
    verb = "beats" if ours.sum() > theirs.sum() else "is worse than"
    return f"It {verb} the shipped model: {figures}."
