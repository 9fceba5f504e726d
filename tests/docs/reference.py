"""Write `docs/reference.md` from the code: `make reference`."""

import inspect
from pathlib import Path
from typing import Literal, get_args, get_origin

import typer

import hubbub
import hubbub.spark
from hubbub.cli import app
from hubbub.cli.options import Inputs

PAGE = Path(__file__).parents[2] / "docs" / "reference.md"
OPENING = """# Reference

`make reference` writes this page from the code, and a test checks that it is current.

A command exits 0 if it did its job, also when it skipped broken records; 2 if it was typed wrongly;
and 1 for any other failure."""


def row(parameter):
    names = ", ".join([*parameter.opts, *parameter.secondary_opts])
    if parameter.param_type_name == "argument":
        names = parameter.metavar or parameter.name.upper()
    elif not parameter.is_flag:
        hint = parameter.type_descriptor.annotation
        choices = "|".join(get_args(hint)) if get_origin(hint) is Literal else "N"
        names += f" {parameter.metavar or choices}"
    has_default = parameter.show_default and parameter.default not in (None, False)
    default = f" Default: `{parameter.default}`." * has_default
    cells = (f"`{names}`", f"{parameter.help or ''}{default}")
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def table(rows):
    return "\n".join(["| option | effect |", "| --- | --- |", *rows])


def commands():
    found = typer.main.get_command(app).commands
    rows = {name: list(map(row, command.params)) for name, command in found.items()}
    shared = [row(p) for p in found["label"].params if p.name in Inputs.__annotations__]
    yield "## Options of every command that takes INPUT"
    yield table(shared)
    for name, command in found.items():
        takes_input = set(shared) <= set(rows[name])
        yield f"## hubbub {name}{' INPUT' * takes_input}"
        yield command.help
        yield table(line for line in rows[name] if not (takes_input and line in shared))


def functions():
    yield "## Python"
    yield (
        "`read_options` are `text`, `time`, `id`, `author`, `keep`, `timezone`, `day_first`, "
        "`encoding` and `sheet`, as in the commands. A job that cannot be done raises "
        "`hubbub.HubbubError`, a `ValueError`."
    )
    named = {name: getattr(hubbub, name) for name in hubbub.__all__}
    named |= {f"spark.{n}": getattr(hubbub.spark, n) for n in ("label", "shares", "forecast")}
    for name, function in named.items():
        if inspect.isfunction(function):
            parameters = inspect.signature(function).parameters.values()
            bare = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
            yield f"### hubbub.{name}"
            yield f"`{name}{bare}`"
            yield inspect.getdoc(function)


def page():
    return "\n\n".join([OPENING, *commands(), *functions()]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
