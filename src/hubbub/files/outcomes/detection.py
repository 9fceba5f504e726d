"""Find an outcome's column of dates, and its column of values if it has one."""

import re

import polars as pl

from hubbub.errors import HubbubError
from hubbub.files import columns, names, values
from hubbub.files.options import ReadOptions

MONTH = r"^\d{4}-\d\d$"
_VALUE_NAMES = ("value", "count", "total", "n", "complaints")
_NO_QUANTITY = re.compile(
    r"(?i:(.*[\W_])?(id|code|zip|number|no|year|month|week|day)|index|(column|unnamed)\W*_?\d*)|.*I[dD]"
)


def time_column(table: pl.DataFrame) -> str:
    if found := columns.choose(table, ReadOptions(), filled=["text"]).get("created_at"):
        return found
    for column in table:
        if column.dtype == pl.String and column.str.contains(MONTH).all():
            return column.name
    listed = ", ".join(table.columns[:30])
    raise HubbubError(f"The outcome has no column of dates. Give --outcome-time one of: {listed}.")


def value_column(table: pl.DataFrame, time: str, *, is_needed: bool) -> str | None:
    """None if each row is one event, whatever numbers may describe it."""
    numeric = [
        column.name
        for column in table.drop(time)
        if numbers(column).count() > 0.8 * int(values.says_something(column).sum())
        and not _NO_QUANTITY.fullmatch(column.name)
    ]
    named = [name for name in numeric if names.plain(name) in _VALUE_NAMES]
    # A series has a row for each date, and little besides its numbers.
    is_series = table[time].n_unique() > len(table) / 2 and table.width - len(numeric) <= 3
    if not (is_needed or named or (numeric and (is_series or table.width == 2))):
        return None
    if len(likely := named or numeric) != 1:
        raise HubbubError(
            f"Give --outcome-value one of: {', '.join(likely or table.columns)}. Or, if each row "
            "is one event, add --aggregate count."
        )
    return likely[0]


def numbers(cells: pl.Series) -> pl.Series:
    """Also as spreadsheets write them: $1,200.50, 12%, or 1.200,5 where the comma is decimal."""
    if not cells.dtype.is_numeric():
        typed = values.texts(cells).str.replace_all(r"[\s%'\p{Sc}]", "")
        if typed.str.contains(r"^-?[\d.]*,(\d\d?|\d{4,})$").any():
            typed = typed.str.replace_many({".": "", ",": "."})
        cells = typed.str.replace_all(",", "")
    found = cells.cast(pl.Float64, strict=False)
    return found.set(~found.is_finite().fill_null(True), None)
