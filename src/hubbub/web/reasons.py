"""Complaint reasons on a chart: the leading ones in colour, and the rest together in grey."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from hubbub.web.charts import PALETTE
from hubbub.web.wording import reason_name

Ranked = Sequence[Mapping[str, Any]]  # Rows with a `reason`, largest first.

_REST = "All others"
*_BRIGHT, _GREY = PALETTE


def reason_colours(ranked: Ranked) -> dict[str, str]:
    rest = {_REST: _GREY} if len(ranked) > len(_BRIGHT) else {}
    return dict(zip(_leading(ranked).values(), _BRIGHT, strict=False)) | rest


def charted_reason(ranked: Ranked) -> pl.Expr:
    """The column `reason`, by the names that have a colour."""
    return pl.col("reason").replace_strict(_leading(ranked), default=_REST, return_dtype=pl.String)


def _leading(ranked: Ranked) -> dict[str, str]:
    return {row["reason"]: reason_name(row["reason"]) for row in ranked[: len(_BRIGHT)]}
