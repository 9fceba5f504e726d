"""`hubbub train`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from hubbub.cli.evaluate import show_scores
from hubbub.cli.learning import Labels, Supplies, load, tell_left_out
from hubbub.cli.options import Inputs


def train(
    inputs: Inputs,
    supplies: Supplies,
    labels: Labels,
    folder: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder to write the model to.")
    ],
    method: Annotated[
        str,
        Option(
            metavar="NAME",
            help="Or a published one: naive-bayes, svm, lexicon, cnn, maxent, hierarchical, "
            "two-branch.",
        ),
    ] = "embedding",
) -> None:
    """Learn your own labels, of any kind and in any language."""
    from hubbub.cli.console import say, show
    from hubbub.models.folders import check_replaceable
    from hubbub.training import fitting

    check_replaceable(folder)
    fitting.savable(method)
    posts, selection = load(inputs, labels)
    examples, left_out = selection.examples(posts)
    tell_left_out(left_out)
    materials = supplies.read(selection.texts(posts))
    say(f"Training on {len(examples):,} posts. Allow about a minute for every 10,000.")
    training = fitting.train(method, examples, materials, folder=folder, is_distant=labels.distant)
    if training.curve is not None:
        show(training.curve)
        typer.echo()
    typer.echo(f"Scores on {training.scores.counts.sum():,} held-out posts\n")
    show_scores(training.scores)
    for remark in training.remarks():
        typer.echo(f"\n{remark}")
    say(f"Wrote the model. Use it with: hubbub label INPUT --model {folder}")
