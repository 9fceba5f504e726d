"""`hubbub evaluate`."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from hubbub.cli.options import AllPosts, Inputs, Model, Output, Reasons

if TYPE_CHECKING:
    from hubbub.training.scores import Scores

Label = Annotated[str, Option(metavar="COL", help="The column that holds your labels.")]

_MATRIX_CLASSES = 12  # A wider confusion matrix is unreadable, so its largest cells are listed.


def evaluate(
    inputs: Inputs,
    output: Output,
    label: Label,
    against: Annotated[
        str | None, Option(metavar="COL", help="Compare with this column, not with a model.")
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(metavar="LABEL", help="Leave out posts with this label.")
    ] = None,
    model: Model = None,
    reasons: Reasons = None,
    all_posts: AllPosts = False,
) -> None:
    """Score a model against your labels, or one rater against another."""
    from hubbub.cli import inputs as sources
    from hubbub.cli import outputs
    from hubbub.cli.console import say
    from hubbub.models import Labeller
    from hubbub.training import evaluation

    outputs.check(output, inputs)
    labeller = Labeller(model, reasons=reasons, all_posts=all_posts)
    posts, _ = sources.load(inputs)
    found = evaluation.evaluate(posts, labeller, label=label, against=against, ignore=ignore or ())
    for cause, count in found.left_out.items():
        say(f"Left out {count:,} posts {cause}.")
    if output.path:
        outputs.deliver(found.scores.table(), output)
    else:
        show_scores(found.scores)


def show_scores(scores: "Scores") -> None:
    import polars as pl

    from hubbub.cli.console import show

    def figure(value: float, low: float, high: float) -> str:
        return f"{value:.3f}" + f" ({low:.3f} to {high:.3f})" * bool(low <= high)

    overall = {name.replace("_", " "): figure(*row) for name, row in scores.overall().items()}
    show(pl.DataFrame({"measure": list(overall), "value (95% interval)": list(overall.values())}))
    typer.echo()
    per_class = {name: list(map(figure, *rows)) for name, rows in scores.per_class().items()}
    show(pl.DataFrame({"class": scores.classes, "posts": scores.counts.sum(1), **per_class}))
    typer.echo()
    corner = "true \\ labelled"
    matrix = pl.DataFrame({corner: scores.classes}).hstack(
        pl.DataFrame(scores.counts, scores.classes, orient="row")
    )
    if len(scores.classes) > _MATRIX_CLASSES:
        cells = matrix.unpivot(index=corner).rename({corner: "true"})
        cells = cells.select("true", labelled="variable", posts="value")
        mistakes = cells.filter(pl.col("true") != pl.col("labelled"), pl.col("posts") > 0)
        matrix = mistakes.sort("posts", descending=True, maintain_order=True).head(_MATRIX_CLASSES)
    show(matrix)
