"""An outside series, such as complaints to a regulator, that posts may warn of."""

from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True)
class Outcome:
    """`table` has a `value` for each `created_at`. `name` is a plural or a column's name.

    Rows `of_events` count things that happened, so a period with no row may be a true zero.
    The values within a period are added up, unless they are `averaged`.
    """

    table: pl.DataFrame
    name: str = "events"
    of_events: bool = True
    averaged: bool = False
    notes: tuple[str, ...] = ()
