"""Excel and OpenDocument workbooks to tables."""

from pathlib import Path

import fastexcel
import polars as pl

from hubbub.errors import HubbubError
from hubbub.files import headers, names
from hubbub.files.account import FileAccount
from hubbub.files.limits import NoPostsError
from hubbub.files.options import ReadOptions


def sheets(
    workbook: Path | bytes, options: ReadOptions
) -> tuple[dict[str, pl.DataFrame], list[str]]:
    """The cells of the sheets that hold posts, by name, and the names of the other sheets.

    Those are the sheets with a column named like text or, if there are none, the longest.
    """
    try:
        opened = fastexcel.read_excel(workbook)
        wanted = [
            name
            for name in opened.sheet_names
            if options.sheet is None or name.casefold() == options.sheet.casefold()
        ]
        loaded = [opened.load_sheet(name, header_row=None, dtypes="string") for name in wanted]
        filled = {
            sheet.name: sheet.to_polars()
            for sheet in loaded
            if sheet.height and (options.sheet or sheet.visible == "visible")
        }
    except fastexcel.FastExcelError as error:
        raise NoPostsError(
            "It is damaged, locked with a password, or not a workbook. Save it again as .xlsx."
        ) from error
    if not wanted:
        raise HubbubError(
            f"It has no sheet {options.sheet!r}. Give --sheet one of: "
            f"{', '.join(opened.sheet_names)}."
        )
    if not filled:
        raise NoPostsError("It is empty. Export it again.")
    chosen = [name for name, cells in filled.items() if _names_text(cells, options)]
    chosen = chosen or [max(filled, key=lambda name: len(filled[name]))]
    return {name: filled[name] for name in chosen}, [name for name in filled if name not in chosen]


def table(cells: pl.DataFrame, options: ReadOptions, account: FileAccount) -> pl.DataFrame:
    """A sheet's rows below its header, with every cell as text."""
    rows = _first_rows(cells)
    at, has_header = headers.locate(rows, named=options.text)
    account.pass_over("title rows", sum(any(row) for row in rows[:at]))
    header = rows[at] if has_header else [""] * cells.width
    body = cells.slice(at + has_header)
    body.columns = headers.column_names(header)
    return headers.without_filler(body, header, account)


def _first_rows(cells: pl.DataFrame) -> list[tuple[str, ...]]:
    return cells.head(headers.ROWS_SEARCHED).fill_null("").rows()


def _names_text(cells: pl.DataFrame, options: ReadOptions) -> bool:
    rows = _first_rows(cells)
    at, has_header = headers.locate(rows, named=options.text)
    if options.text:
        return names.plain(options.text) in map(names.plain, rows[at])
    return has_header and any(
        names.text_rank(name) is not None
        and not all(headers.is_value(row[column] or "0") for row in rows[at + 1 :])
        for column, name in enumerate(rows[at])
    )
