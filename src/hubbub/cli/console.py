"""What commands show: results on standard output, everything else on standard error."""

import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

import polars as pl
import typer
from rich.cells import cell_len

from hubbub.phrases import shorten

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def say(line: str) -> None:
    """Tell the user about the run, apart from its result."""
    typer.echo(printable(line), err=True)


def tell(findings: Iterable[Sequence[str]]) -> None:
    """Print a verdict: the headline of each finding, and its detail below."""
    for headline, detail, *_ in findings:
        lines = textwrap.wrap(printable(detail), 100, initial_indent="  ", subsequent_indent="  ")
        typer.echo("\n".join([printable(headline), *lines]))
    typer.echo()


def show(table: pl.DataFrame) -> None:
    """Print a table in aligned columns, numbers to the right."""
    columns = []
    for column in table:
        cells = [printable(column.name), *map(_cell, column.to_list())]
        width = max(map(cell_len, cells))  # Hangul and emoji take two places each.
        gaps = (" " * (width - cell_len(cell)) for cell in cells)
        form = "{1}{0}" if column.dtype.is_numeric() else "{0}{1}"
        columns.append(list(map(form.format, cells, gaps)))
    for row in zip(*columns, strict=True):
        typer.echo("  ".join(row).rstrip())


@contextmanager
def progress(doing: str) -> Iterator[Callable[[float, int], None]]:
    """A progress bar on a terminal. Call what it yields with the share and the posts done."""
    if not sys.stderr.isatty():
        yield lambda share, posts: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(doing, total=1)
        yield lambda share, posts: bar.update(
            task, completed=share, description=f"{doing}: {posts:,} posts"
        )


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.3f}"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M}" + f":{value:%S}" * bool(value.second)
        case list():
            return _cell(" | ".join(map(str, value)))
    return shorten(printable(str(value)), 80)


def printable(text: str) -> str:
    """Posts and file names must not be able to steer the terminal."""
    return _CONTROL.sub(" ", text)
