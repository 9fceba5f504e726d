"""Write a table as an Excel workbook, in which text is always text."""

import math
import re
from collections.abc import Callable, Iterator
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl
import xlsxwriter

from hubbub.errors import HubbubError
from hubbub.posts import POST_COLUMNS

MAX_ROWS = 1_048_575  # Below the header.
MAX_CELL_LENGTH = 32_767
_EXACT_BELOW = 10**15
# Only what reads back as the same text, so not 007 or 1.50.
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}|-?(0|[1-9][0-9]{0,8})\.[0-9]{0,5}[1-9]")


def check_fits(table: pl.DataFrame, *, rows_before: int = 0) -> None:
    """Refuse what Excel would cut short."""
    if rows_before + len(table) > MAX_ROWS:
        raise HubbubError(
            f"There are more rows than the {MAX_ROWS:,} that Excel holds. "
            "Write .csv or .parquet, or narrow the posts down."
        )
    for column in table.select(pl.col(pl.String)):
        if (too_long := column.str.len_chars() > MAX_CELL_LENGTH).any():
            raise HubbubError(
                f"Row {rows_before + too_long.arg_true()[0] + 1:,} of {column.name} is longer than "
                f"the {MAX_CELL_LENGTH:,} characters that an Excel cell holds. "
                "Write .csv or .parquet."
            )


def write(batches: Iterator[pl.DataFrame], path: Path) -> None:
    first = next(batches)
    schema = first.schema
    options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
    workbook = xlsxwriter.Workbook(path, options | {"remove_timezone": True})
    sheet = workbook.add_worksheet()
    bold = workbook.add_format({"bold": True})
    for at, (name, dtype) in enumerate(schema.items()):
        sheet.set_column(at, at, 80 if name == "text" else 24 if dtype.is_temporal() else 14)
        _write_text(sheet, 0, at, name, bold)
    writers = [_cell_writer(workbook, sheet, name, dtype) for name, dtype in schema.items()]
    number = 0
    # By way of text, 0.3 in 32 bits stays 0.3.
    widened = pl.col(pl.Float32).cast(pl.String).cast(pl.Float64)
    for batch in chain([first], batches):
        check_fits(batch, rows_before=number)
        for row in batch.with_columns(widened).iter_rows():
            number += 1
            for at, value in enumerate(row):
                if value is not None:
                    writers[at](number, at, value)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, number, max(len(schema) - 1, 0))
    try:
        workbook.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None


def _cell_writer(
    workbook: Any, sheet: Any, name: str, dtype: pl.DataType
) -> Callable[[int, int, Any], None]:
    is_utc = isinstance(dtype, pl.Datetime) and dtype.time_zone == "UTC"
    clock = "" if dtype == pl.Date else " hh:mm:ss" + ' "UTC"' * is_utc
    date_format = workbook.add_format({"num_format": f"yyyy-mm-dd{clock}"})
    text_format = workbook.add_format({"num_format": "@"})
    # CSV has no types, so a rating arrives as text, and an analyst wants to average it.
    may_be_number = name not in POST_COLUMNS and not name.lower().endswith(("id", "_input"))

    def write_cell(row: int, at: int, value: Any) -> None:
        if isinstance(value, bool):
            sheet.write_boolean(row, at, value)
        elif isinstance(value, date) and value.year >= 1900:
            sheet.write_datetime(row, at, value, date_format)
        elif dtype.is_numeric() and math.isfinite(value) and abs(value) < _EXACT_BELOW:
            sheet.write_number(row, at, value)
        elif may_be_number and _PLAIN_NUMBER.fullmatch(str(value)):
            sheet.write_number(row, at, float(value))
        else:
            text = str(value)
            # Excel shows a long cell in the text format as ####.
            _write_text(sheet, row, at, text, text_format if len(text) < 255 else None)

    return write_cell


def _write_text(sheet: Any, row: int, at: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for markup of its own, and write it unescaped.
        sheet.write_rich_string(row, at, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, at, text, style)
