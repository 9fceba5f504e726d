"""`hubbub explain`."""

from typing import Annotated

import typer

from hubbub.cli.options import Model


def explain(
    text: Annotated[str, typer.Argument(help="The post, in quotes.", show_default=False)],
    model: Model = None,
) -> None:
    """Show the words that drove a post's label."""
    import polars as pl

    from hubbub import api, frames, models
    from hubbub.cli.console import printable, show
    from hubbub.models.compiling import interpret_first

    interpret_first()
    words = api.explain(text, model=model).filter("driving")
    texts = frames.to_posts(text)["text"]
    text, prediction = texts.item(), models.Labeller(model).predict(texts)

    marked, at = "", 0
    for word, start, end in words.select("word", "start", "end").rows():
        marked += printable(text[at:start]) + typer.style(f"[{printable(word)}]", bold=True)
        at = end
    label = printable(prediction.likeliest().item())
    typer.echo(f"{label} ({prediction.probabilities.max():.0%}): {marked}{printable(text[at:])}\n")
    if words.is_empty():
        typer.echo("No one word drove this label.")
    else:
        show(words.select("word", "weight").sort(pl.col("weight"), descending=True))
