"""Training and evaluating, for Python programs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from hubbub import frames, lists
from hubbub.errors import HubbubError
from hubbub.models import Labeller
from hubbub.models.folders import check_replaceable
from hubbub.models.lexicons import shipped_lexicon
from hubbub.training import evaluation, fitting, methods, validation
from hubbub.training.methods import Materials
from hubbub.training.selection import Selection

Name = str | Path | None


def train(
    x: Any, *, output: str | Path, method: str = methods.DEFAULT, **options: Any
) -> fitting.Training:
    """Learn the classes in the column `label`, and write the model to the folder `output`.

    The options are those of `hubbub train`: `label` or `distant`, `lang`, `facts` and so on.
    """
    folder = Path(output).expanduser()
    check_replaceable(folder)
    selection, given = _split(options)
    posts = frames.to_many_posts(x, **options)
    examples, _ = selection.examples(posts)
    found = materials(selection.texts(posts), **given)
    return fitting.train(method, examples, found, folder=folder, is_distant=selection.distant)


def evaluate(
    x: Any,
    *,
    against: str | None = None,
    method: str | Sequence[str] | None = None,
    folds: int = 10,
    model: Name = None,
    reasons: Name = None,
    all_posts: bool = False,
    **options: Any,
) -> Any:
    """Score a model, or the column `against`, by the labels in the column `label`.

    With one `method` or several, each is trained and scored by cross-validation instead.
    """
    selection, given = _split(options)
    names = method_names(method, other=against or model or reasons)
    posts = frames.to_many_posts(x, **options)
    if names:
        examples, _ = selection.examples(posts)
        found = materials(selection.texts(posts), **given)
        return frames.like(validation.compare(names, examples, found, folds=folds), x)
    labeller = Labeller(model, reasons=reasons, all_posts=all_posts)
    scores, _ = evaluation.evaluate(posts, labeller, selection, against=against)
    return frames.like(scores.table(), x)


def method_names(typed: str | Sequence[str] | None, *, other: object) -> list[str]:
    """The methods listed as "a,b". `other` is anything else that was given to be scored."""
    entries = [typed] if isinstance(typed, str) else typed or ()
    names = [name.strip() for entry in entries for name in entry.split(",") if name.strip()]
    if names and other:
        raise HubbubError(
            "--method trains its own models. Leave out --model, --reasons and --against."
        )
    for name in names:
        methods.named(name)
    return names


def materials(
    own: pl.Series,
    *,
    unlabelled: Any = None,
    facts: Any = None,
    lexicon: Any = None,
    outlets: Any = None,
    slang: Any = None,
) -> Materials:
    """What a method may use besides the input's `own` texts. Each may be a file's path."""
    return Materials(
        unlabelled=own if unlabelled is None else pl.concat([own, _texts(unlabelled)]),
        facts=None if facts is None else _texts(facts),
        lexicon=shipped_lexicon("en") if lexicon is None else lists.lexicon(lexicon),
        cues=lists.cues(outlets, slang),
    )


def _texts(source: Any) -> pl.Series:
    return frames.to_many_posts(source)["text"].drop_nulls()


def _split(options: dict[str, Any]) -> tuple[Selection, dict[str, Any]]:
    """Take the selection's options and the materials out, which leaves those for reading."""

    def take(names: Any) -> dict[str, Any]:
        return {name: options.pop(name) for name in names if name in options}

    return Selection(**take(Selection.__annotations__)), take(materials.__kwdefaults__)
