"""`hubbub sample`."""

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hubbub.cli import totals
from hubbub.cli.options import Inputs, Model, Output

if TYPE_CHECKING:
    import polars as pl


def sample(
    inputs: Inputs,
    output: Output,
    n: Annotated[int, Option("-n", min=1, max=100_000, help="How many posts to draw.")] = 300,
    seed: Annotated[int, Option(min=0, help="Another seed draws another sample.")] = 0,
    model: Model = None,
) -> None:
    """Draw a random sample to label yourself, for `shares --checked`."""
    from hubbub import privacy
    from hubbub.analyses import checking
    from hubbub.cli import outputs
    from hubbub.cli.console import say

    outputs.check(output, inputs)
    # Labels only tell which posts can be read, unless they choose the posts.
    posts, _ = totals.load(inputs, model=model, rough=inputs.kind is None)
    sheet = checking.sample(posts, n=n, seed=seed)
    if inputs.pseudonymise:
        sheet = sheet.with_columns(privacy.pseudonymise(sheet.select("text")))
    if output.path and output.path.suffix.lower() == ".xlsx":
        _write_with_drop_down(sheet, output.path)
    else:
        outputs.deliver(sheet, output)
    if output.path:
        say(
            f"Fill in the `checked` column of {output.path} from the top, then run `hubbub shares` "
            f"on the same input with --checked {output.path}."
        )


def _write_with_drop_down(sheet: "pl.DataFrame", path: Path) -> None:
    from xlsxwriter import Workbook

    from hubbub import files
    from hubbub.posts import SENTIMENTS

    # XlsxWriter would take a post that starts with <r> for markup of its own.
    sheet = sheet.with_columns(sheet["text"].str.replace("^<r>", " <r>"))
    with Workbook(made := BytesIO(), {"in_memory": True}) as workbook:
        page = workbook.add_worksheet("Check")
        styles: list[dict[str, object]] = [
            {"text_wrap": True},
            {"bg_color": "#FFF8DC", "border": 4},
            {"color": "#999999"},
        ]
        for at, (column, width, style) in enumerate(zip(sheet, (90, 14, 28), styles, strict=True)):
            page.set_column(at, at, width)
            page.write_string(0, at, column.name, workbook.add_format({"bold": True}))
            look = workbook.add_format({"valign": "top", **style})
            for row, value in enumerate(column, start=1):
                # Only `write_string` never takes a post for a formula or a link.
                (page.write_string if value else page.write_blank)(row, at, value, look)
        page.data_validation(1, 1, len(sheet), 1, {"validate": "list", "source": list(SENTIMENTS)})
        page.freeze_panes(1, 0)
    with files.atomic(path) as draft:
        draft.write_bytes(made.getvalue())
