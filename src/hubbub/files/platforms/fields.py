"""Pick fields out of nested records by dotted path, as columns."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import repeat
from types import NoneType
from typing import Any, TypedDict

import msgspec
import polars as pl

Record = dict[str, Any]

_NO_FIELDS: Record = {}
_DTYPES: dict[frozenset[type], type[pl.DataType]] = {
    frozenset({str}): pl.String,
    frozenset({bool}): pl.Boolean,
    frozenset({int}): pl.Int64,
    frozenset({float}): pl.Float64,
    frozenset({int, float}): pl.Float64,
    frozenset(): pl.Null,
}


def pick(records: Sequence[Record], paths: Iterable[str]) -> pl.DataFrame:
    """A column for each path, with null where a record lacks it."""
    parents = {"": records}

    def values_at(path: str) -> list[Any]:
        parent, _, key = path.rpartition(".")
        if parent not in parents:
            parents[parent] = [v if type(v) is dict else _NO_FIELDS for v in values_at(parent)]
        return list(map(dict.get, parents[parent], repeat(key)))

    table = pl.DataFrame([column(path, values_at(path)) for path in paths])
    parents.clear()  # A function that calls itself is freed late, and would hold the records.
    return table


def column(name: str, values: list[Any]) -> pl.Series:
    """JSON values as a column: of their own type if they share one, and else as text."""
    sample = next(filter(None, values), None)
    if type(sample) is str:  # Most are, and Polars checks the rest more quickly than Python can.
        with suppress(TypeError):
            return pl.Series(name, values, pl.String)
    kinds = frozenset(map(type, values)) - {NoneType}
    if kinds in _DTYPES and (len(kinds) < 2 or all(abs(v or 0) < 2**53 for v in values)):
        with suppress(OverflowError, TypeError):  # An integer beyond 64 bits.
            return pl.Series(name, values, _DTYPES[kinds])
    as_text = (
        v if v is None or type(v) is str else msgspec.json.encode(v).decode() for v in values
    )
    return pl.Series(name, list(as_text), pl.String)


def has(record: Any, path: str) -> bool:
    for key in path.split("."):
        if not isinstance(record, Mapping) or key not in record:
            return False
        record = record[key]
    return True


def shape(paths: Iterable[str]) -> Any:
    """A type with which msgspec decodes these paths alone, through any lists on the way."""
    branches: dict[str, list[str]] = {}
    for path in paths:
        key, _, rest = path.partition(".")
        branches.setdefault(key, []).append(rest)
    fields = {key: shape(rests) if all(rests) else Any for key, rests in branches.items()}
    record: Any = TypedDict("record", fields, total=False)  # type: ignore[misc]
    return record | list[record] | str | int | float | bool | None
