"""Keep a spreadsheet from running text in CSV as a formula, in a way that can be undone."""

import re

import polars as pl

# Text that starts with apostrophes before the sign gets one more, or undoing would be ambiguous.
_RISKY = r"'*[-=+@\t\r]"
_NEGATIVE_NUMBER = r"^-[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?$"


def guard(table: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before each text that starts like a formula."""
    return table.select(
        (
            pl.when(_is_risky(at, name)).then("'" + pl.nth(at)).otherwise(pl.nth(at))
            if dtype == pl.String
            else pl.nth(at)
        ).alias(f"'{name}" if re.match(_RISKY, name) else name)
        for at, (name, dtype) in enumerate(table.schema.items())
    )


def unguard(table: pl.DataFrame) -> pl.DataFrame:
    is_guard = pl.all().str.contains(f"^'{_RISKY}")
    cells = table.select(pl.when(is_guard).then(pl.all().str.slice(1)).otherwise(pl.all()))
    return cells.rename(lambda name: name[1:] if re.match(f"'{_RISKY}", name) else name)


def is_guarded(table: pl.DataFrame) -> bool:
    """False if any text is bare that `guard` would have marked."""
    bare = (
        _is_risky(at, name) & ~pl.nth(at).str.starts_with("'")
        for at, name in enumerate(table.columns)
    )
    return not table.select(pl.any_horizontal(bare).any()).item()


def _is_risky(at: int, name: str) -> pl.Expr:
    """A negative number stays a number, unless it is a whole post."""
    is_risky = pl.nth(at).str.contains(f"^{_RISKY}")
    return is_risky if name == "text" else is_risky & ~pl.nth(at).str.contains(_NEGATIVE_NUMBER)
