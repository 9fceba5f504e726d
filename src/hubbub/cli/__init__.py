"""The command line. Commands import the library only once they run, to keep `--help` quick."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from hubbub.cli import (
    compare,
    demo,
    evaluate,
    explain,
    forecast,
    label,
    report,
    risk,
    sample,
    serve,
    shares,
    themes,
    train,
    watch,
)
from hubbub.cli.options import with_option_groups
from hubbub.errors import HubbubError

COMMANDS: list[Callable[..., None]] = [
    demo.demo,
    label.label,
    report.report,
    shares.shares,
    sample.sample,
    themes.themes,
    themes.spikes,
    compare.compare,
    forecast.forecast,
    risk.risk,
    explain.explain,
    train.train,
    evaluate.evaluate,
    watch.watch,
    serve.serve,
]

app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in COMMANDS:
    app.command()(with_option_groups(command))


@app.callback(invoke_without_command=True)
def hubbub(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Learn what people are saying, on your own machine. Try: hubbub demo"""
    if version:
        from importlib import metadata

        typer.echo(f"hubbub {metadata.version('hubbub')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def main() -> None:
    """Run a command, and turn any failure into one line."""
    # Leaving by an exception lets half-written output be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    atexit.register(gc.freeze)  # Spares a tenth of a second of tidying memory that is given up.
    try:
        status = app(prog_name="hubbub", standalone_mode=False)
    except HubbubError as error:
        _fail(str(error))
    except typer.TyperException as error:
        said = error.format_message().rstrip(".")
        _fail(f"{said}{'' if said.endswith('?') else '.'} See --help.", status=2)
    except OSError as error:
        _fail(": ".join(str(part) for part in (error.filename, error.strerror or error) if part))
    except MemoryError:
        _fail("Out of memory. Split the input, or narrow it with --since or --match.")
    except Exception as error:
        if os.environ.get("HUBBUB_DEBUG"):
            raise
        fault = f"{type(error).__name__}: {str(error)[:200]}"
        _fail(f"Hubbub met a fault of its own ({fault}). Set HUBBUB_DEBUG=1 to see where.")
    else:
        sys.exit(status)


def _fail(message: str, *, status: int = 1) -> None:
    typer.echo(f"Error: {' '.join(message.splitlines())}", err=True)
    sys.exit(status)
