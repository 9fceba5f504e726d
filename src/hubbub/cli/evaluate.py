"""`hubbub evaluate`."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from hubbub.cli.learning import Labels, Supplies, load, tell_left_out
from hubbub.cli.options import AllPosts, Inputs, Model, Output, Reasons

if TYPE_CHECKING:
    from hubbub.training.scores import Scores

_MATRIX_CLASSES = 12  # A wider confusion matrix is unreadable, so its largest cells are listed.


def evaluate(
    inputs: Inputs,
    output: Output,
    supplies: Supplies,
    labels: Labels,
    against: Annotated[
        str | None, Option(metavar="COL", help="Compare with this column, not with a model.")
    ] = None,
    method: Annotated[
        list[str] | None, Option(metavar="A,B,...", help="Cross-validate these methods instead.")
    ] = None,
    folds: Annotated[int, Option(metavar="N", help="The folds of that cross-validation.")] = 10,
    model: Model = None,
    reasons: Reasons = None,
    all_posts: AllPosts = False,
) -> None:
    """Score a model or several methods against your labels, or one rater against another."""
    from hubbub import learn
    from hubbub.cli import outputs
    from hubbub.cli.console import say
    from hubbub.models import Labeller
    from hubbub.training import evaluation, validation

    outputs.check(output, inputs, *supplies.paths())
    names = learn.method_names(method, other=against or model or reasons)
    labeller = Labeller(model, reasons=reasons, all_posts=all_posts)
    posts, selection = load(inputs, labels, against)
    if names:
        examples, left_out = selection.examples(posts)
        tell_left_out(left_out)
        say(f"Cross-validating on {len(examples):,} posts in {folds} folds…")
        materials = supplies.read(selection.texts(posts))
        outputs.deliver(validation.compare(names, examples, materials, folds=folds), output)
        return
    scores, left_out = evaluation.evaluate(posts, labeller, selection, against=against)
    tell_left_out(left_out)
    if output.path:
        outputs.deliver(scores.table(), output)
    else:
        show_scores(scores)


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
