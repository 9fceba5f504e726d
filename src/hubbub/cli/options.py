"""The options that commands share, declared once.

A command takes a whole group by annotating one parameter with it:

    def shares(inputs: Inputs, output: Output, model: Model = None) -> None: ...
"""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option


def value_option(metavar: str, help: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=help, show_default=False)


Model = Annotated[
    str | None, value_option("fast|accurate|DIR", "The model that labels. The default is accurate.")
]
Reasons = Annotated[
    str | None,
    value_option("airline|FILE|DIR", "Say why negative posts complain, from these reasons."),
]
AllPosts = Annotated[bool, Option("--all-posts", help="Give every post a reason, negative or not.")]
TextColumn = Annotated[str | None, value_option("COL", "The column that holds the posts.")]
TimeColumn = Annotated[str | None, value_option("COL", "The column that holds their times.")]
IdColumn = Annotated[str | None, value_option("COL", "The column that holds their ids.")]
AuthorColumn = Annotated[str | None, value_option("COL", "The column that holds their authors.")]
DayFirst = Annotated[
    bool | None,
    Option("--day-first/--month-first", help="How to read 03/04/2026.", show_default=False),
]
Encoding = Annotated[str | None, value_option("NAME", "The text encoding, such as cp1252.")]


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """Which posts a command works on: the files, how to read them and how to narrow them."""

    paths: Annotated[
        list[str],
        Argument(metavar="INPUT", help="Files, folders, globs, or - for standard input."),
    ]

    text: TextColumn = None
    time: TimeColumn = None
    id: IdColumn = None
    author: AuthorColumn = None
    keep: Annotated[
        list[str] | None, value_option("FIELD", "Keep one more field of a platform's JSON.")
    ] = None
    timezone: Annotated[
        str,
        value_option("ZONE", "For times with no zone, and for cutting days. The default is UTC."),
    ] = "UTC"
    day_first: DayFirst = None
    encoding: Encoding = None
    sheet: Annotated[str | None, value_option("NAME", "The sheet of a workbook to read.")] = None

    match: Annotated[
        list[str] | None,
        value_option("WORDS", "Keep posts with this word or phrase. Repeat for more."),
    ] = None
    exclude: Annotated[
        list[str] | None, value_option("WORDS", "Leave out posts with this word or phrase.")
    ] = None
    since: Annotated[str | None, value_option("TIME", "Keep posts from this day or time on.")] = (
        None
    )
    until: Annotated[
        str | None,
        value_option("TIME", "Keep posts up to the end of this day, or before this time."),
    ] = None
    kind: Annotated[
        Literal["fact", "opinion"] | None, Option(help="Keep only facts or only opinions.")
    ] = None
    no_reposts: Annotated[bool, Option("--no-reposts", help="Leave out reposts.")] = False
    exclude_author: Annotated[
        list[str] | None, value_option("NAME", "Leave out this author, such as the brand itself.")
    ] = None

    pseudonymise: Annotated[
        bool,
        Option(
            "--pseudonymise",
            help="Replace authors, handles and links, and mask numbers and e-mail addresses.",
        ),
    ] = False

    def arguments_for(self, group: type) -> dict[str, Any]:
        """The options that `group`, a dataclass of the library, has fields for."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(group)}


@dataclass(frozen=True, kw_only=True)
class Output:
    """Where a command's table goes."""

    path: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write a .csv, .tsv, .parquet, .jsonl or .xlsx file instead of a summary.",
        ),
    ] = None
    raw_csv: Annotated[
        bool,
        Option("--raw-csv", help="Write CSV for programs: no ' before = + - @, and no BOM."),
    ] = False


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each field of a dataclass parameter as a parameter of the command itself."""
    own = inspect.signature(command, eval_str=True).parameters
    groups = {
        name: parameter.annotation
        for name, parameter in own.items()
        if isinstance(parameter.annotation, type) and dataclasses.is_dataclass(parameter.annotation)
    }
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @functools.wraps(command)
    def flat(**values: Any) -> None:
        filled = {
            name: group(**{field: values.pop(field) for field in fields[name]})
            for name, group in groups.items()
        }
        command(**filled, **values)

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in own.items()
        if name not in groups
    ]
    # The long list of reading options comes last in the help.
    parameters += [field for name in reversed(groups) for field in fields[name].values()]
    flat.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flat.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return flat
