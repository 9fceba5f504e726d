"""Hand a command's table to the user."""

from pathlib import Path

import polars as pl

from hubbub import files
from hubbub.cli.console import say, show
from hubbub.cli.options import Inputs, Output


def check(output: Output | Path, inputs: Inputs, *other_inputs: str | Path) -> None:
    """Refuse, before any work, an output that cannot be written or that is one of the inputs.

    A bare path may be of any kind, such as a report; an `Output` must name a table format.
    """
    path = output.path if isinstance(output, Output) else output
    if path is None:
        return
    if isinstance(output, Output):
        files.table_format(path)
    files.check_destination(path, inputs=[*inputs.paths, *other_inputs])


def check_page(output: Output, inputs: Inputs, *other_inputs: str | Path) -> Path | None:
    """`check`, for a command that can also write a page. Returns its path, if `-o` names one."""
    page = output.path if output.path and output.path.suffix.lower() in (".html", ".htm") else None
    check(page or output, inputs, *other_inputs)
    return page


def deliver(table: pl.DataFrame, output: Output) -> None:
    """Write the table where `-o` says, or else print it."""
    if output.path is None:
        show(table)
        return
    files.write(table, output.path, raw_csv=output.raw_csv)
    say(f"Wrote {table.height:,} rows to {output.path}.")
