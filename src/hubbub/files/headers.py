"""Find the header among a table's first rows, below any titles, and name every column."""

import re
from collections import Counter
from collections.abc import Sequence

import polars as pl

from hubbub.files import limits, names
from hubbub.files.account import FileAccount

Row = Sequence[str]

ROWS_SEARCHED = 50
_PADDING = '\ufeff \t"'
_TOTALS = ("total", "totals", "total:", "grand total")
_VALUE = re.compile(r"\s*(?:[-+]?\d[\d\s.,:/TZE+-]*|https?://\S+|.*\d:\d\d.*)", re.DOTALL)


def is_value(cell: str) -> bool:
    """Whether a cell is a number, a time or a link, none of which would name a column."""
    return _VALUE.fullmatch(cell[:100]) is not None


def known_names(row: Row) -> int:
    """How many cells are names that Hubbub knows, unless the row looks like one of data."""
    known = sum(map(names.is_known, row))
    return known if known > sum(map(is_value, row)) else 0


def locate(rows: Sequence[Row], *, named: str | None = None) -> tuple[int, bool]:
    """The row that the table starts at, and whether it is a header.

    `named` is a column that the user has said is there.
    """
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    wide = next(at for at, count in enumerate(filled) if count >= 0.7 * max(filled))
    for at, row in enumerate(rows):
        if named and names.plain(named) in map(names.plain, row):
            return at, True
    best = max(range(min(wide + 8, len(rows))), key=lambda at: known_names(rows[at]))
    known = known_names(rows[best])
    if known > 1 or (known and filled[best] >= 0.7 * max(filled) and not _recurs(best, rows)):
        return best, True
    cells = [cell for cell in rows[wide] if cell.strip()]
    if any(map(is_value, cells)) or _recurs(wide, rows):
        return wide, False
    # A survey's header is whole questions, but then values below it give it away.
    is_terse = all(len(cell.split()) <= (4 if len(cells) > 1 else 1) for cell in cells)
    return wide, is_terse or any(is_value(cell) for row in rows[wide + 1 :] for cell in row)


def column_names(header: Row) -> list[str]:
    """A distinct name for each column. Those without one are numbered."""
    limits.check_columns(len(header))
    seen: Counter[str] = Counter()
    result = []
    for number, cell in enumerate(header, 1):
        # Polars would take * and ^...$ for patterns.
        name = base = re.sub(r"^(\*|\^.*\$)$", r"\1_", cell.strip()) or f"column_{number}"
        while seen[name]:
            seen[base] += 1
            name = f"{base}_{seen[base]}"
        seen[name] += 1
        result.append(name)
    return result


def without_filler(table: pl.DataFrame, header: Row, account: FileAccount) -> pl.DataFrame:
    """Drop empty rows, totals, and the headers that joining exports leaves in the middle."""
    if table.width == 1:
        return table
    lead = table.to_series().fill_null("").str.strip_chars(_PADDING).str.to_lowercase()
    # The first cell rules out nearly every row, which spares a look at all the others.
    suspects = lead.is_in(["", header[0].strip(_PADDING).lower(), *_TOTALS]).arg_true()
    if suspects.is_empty():
        return table
    cells = table[suspects].select(pl.all().str.strip_chars(_PADDING).fill_null(""))
    only_numbers = pl.all_horizontal(~pl.nth(range(1, table.width)).str.contains(r"\p{L}"))
    kinds = cells.select(
        pl.when(pl.all_horizontal(pl.all() == ""))
        .then(pl.lit("empty rows"))
        .when(pl.nth(at) == name.strip(_PADDING) for at, name in enumerate(header))
        .then(pl.lit("repeated headers"))
        .when(pl.first().str.to_lowercase().is_in(_TOTALS), only_numbers)
        .then(pl.lit("rows of totals"))
    ).to_series()
    for kind, count in kinds.drop_nulls().value_counts().rows():
        account.pass_over(kind, count)
    filler = suspects.filter(kinds.is_not_null())
    return table.filter(~pl.int_range(pl.len()).is_in(filler.implode())) if len(filler) else table


def _recurs(at: int, rows: Sequence[Row]) -> bool:
    """Whether a cell of this row comes again in its column, as values do and names do not."""
    return any(
        cell.strip() and cell == other
        for row in rows[at + 1 :]
        if row != rows[at]
        for cell, other in zip(rows[at], row, strict=False)
    )
