"""JSON files to tables: through a platform's mapping, or else with a column for each field."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import msgspec
import polars as pl

from hubbub.files import decoding, json_values, limits, names, platforms
from hubbub.files.account import FileAccount
from hubbub.files.options import ReadOptions
from hubbub.files.platforms.fields import Record, column
from hubbub.files.platforms.platform import Platform
from hubbub.files.sources import Source
from hubbub.files.streams import ahead, gathered

_VALUES_SAMPLED = 200
_VALUES_AT_ONCE = 500
_FLATTENED_LEVELS = 3


def from_lines(
    chunks: Iterable[bytes], source: Source, options: ReadOptions, account: FileAccount
) -> Iterator[pl.DataFrame]:
    blocks = decoding.blocks(chunks, source)
    line, block = next(blocks, (1, b""))
    first = json_values.lines(block, line, msgspec.json.Decoder(), account)
    platform = platforms.recognise(first[:_VALUES_SAMPLED])
    decoder = platform.decoder(options.fields) if platform else msgspec.json.Decoder()
    rest = (json_values.lines(block, line, decoder, account) for line, block in blocks)
    account.format = "JSON Lines"
    return _tables(chain([first], rest), platform, options, account)


def from_document(
    chunks: Iterable[bytes], options: ReadOptions, account: FileAccount
) -> Iterator[pl.DataFrame]:
    values = iter(json_values.Document(chunks, account))
    first = list(islice(values, _VALUES_SAMPLED))
    rest = iter(lambda: list(islice(values, _VALUES_AT_ONCE)), [])
    account.format = "JSON"
    return _tables(chain([first], rest), platforms.recognise(first), options, account)


def _tables(
    groups: Iterable[Sequence[Any]],
    platform: Platform | None,
    options: ReadOptions,
    account: FileAccount,
) -> Iterator[pl.DataFrame]:
    if platform is None:
        seen: set[str] = set()
        yield from gathered(t for values in groups for t in _own_fields(values, seen, account))
        return
    account.platform = platform.name
    if platform.caution:
        account.note(platform.caution)
    kept = [field for field in options.fields if field not in platform.columns]
    for fields in ahead(gathered(platform.fields(group, account, keep=kept) for group in groups)):
        yield platform.posts_of_fields(fields, account, keep=kept)


def _own_fields(
    values: Sequence[Any], seen: set[str], account: FileAccount
) -> Iterator[pl.DataFrame]:
    records = []
    for record in chain.from_iterable(map(_records, values)):
        if isinstance(record, str):
            records.append({"text": record})
        elif isinstance(record, dict) and record:
            records.append(dict(_flattened(record)))
        else:
            account.pass_over("values that are not records")
    fields = dict.fromkeys(chain.from_iterable(records))
    seen |= fields.keys()
    limits.check_columns(len(seen))
    step = 2_000_000 // (len(fields) or 1)  # Cells, so that sparse records cannot fill memory.
    for start in range(0, len(records), step):
        some = records[start : start + step]
        yield pl.DataFrame([column(name, [record.get(name) for record in some]) for name in fields])


def _records(value: Any) -> list[Any]:
    """The records in a value, which may be a wrapping such as {"count": 2, "reviews": [...]}."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if "source_platform" in value and "data" in value:
        return [value["data"]]  # The rest of a Zeeschuimer capture can hold session tokens.
    if _has_text(value):
        return [value]
    if value.keys() <= {"error", "errors"} or value.get("data") == []:
        return []  # An API's refusal, or its page of nothing.
    if rows := _rows_of_columns(value):
        return rows
    lists = (inner for inner in value.values() if isinstance(inner, list) and inner)
    wrapped = (inner for inner in lists if isinstance(inner[0], dict) and _has_text(inner[0]))
    return max(wrapped, key=len, default=[value])


def _rows_of_columns(value: Record) -> list[Record]:
    """A table saved a column at a time, which is what pandas does by default."""
    columns = [dict(enumerate(v)) if isinstance(v, list) else v for v in value.values()]
    if not columns or not all(
        isinstance(c, dict) and c.keys() == columns[0].keys() for c in columns
    ):
        return []
    rows = [dict(zip(value, (c[key] for c in columns), strict=True)) for key in columns[0]]
    return rows if any(map(_has_text, rows)) else []


def _has_text(record: Record) -> bool:
    return any(
        isinstance(value, str) and names.text_rank(name) is not None and name != "status"
        for name, value in record.items()
    )


def _flattened(record: Record, prefix: str = "", level: int = 1) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and level < _FLATTENED_LEVELS:
            yield from _flattened(value, f"{prefix}{key}.", level + 1)
        else:
            yield prefix + key, value
