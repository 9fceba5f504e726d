"""`hubbub train`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from hubbub.cli.evaluate import Label, show_scores
from hubbub.cli.options import Inputs


def train(
    inputs: Inputs,
    label: Label,
    folder: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder to write the model to.")
    ],
) -> None:
    """Learn your own labels, of any kind and in any language."""
    import typer

    from hubbub.cli import inputs as sources
    from hubbub.cli.console import say
    from hubbub.models.folders import check_replaceable
    from hubbub.training import fitting

    check_replaceable(folder)
    posts, _ = sources.load(inputs)
    say("Training. This takes about a minute for every 10,000 posts.")
    training = fitting.train(posts, label=label, folder=folder)
    if training.posts < len(posts):
        say(f"Left out {len(posts) - training.posts:,} posts with no text or no label.")
    typer.echo(f"Scores on {training.scores.counts.sum():,} held-out posts\n")
    show_scores(training.scores)
    if training.verdict:
        typer.echo(f"\n{training.verdict}")
    say(f"Wrote the model. Use it with: hubbub label INPUT --model {folder}")
