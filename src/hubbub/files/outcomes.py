"""Read an outcome: the CFPB's export, any table of dated events, or dates and values."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import chain
from pathlib import Path

import polars as pl

from hubbub import spellings
from hubbub.errors import HubbubError
from hubbub.files import columns, formats, names, sources, values
from hubbub.files.account import FileAccount
from hubbub.files.choices import Choice
from hubbub.files.options import ReadOptions
from hubbub.files.times import Times
from hubbub.outcome import Outcome

AGGREGATES = ("count", "sum", "mean")
_CFPB = {"datereceived", "company"}
_CFPB_DELAY = timedelta(days=15)  # A complaint may take this long to be published.
_VALUE_NAMES = ("value", "count", "total", "n", "complaints")
_NO_QUANTITY = re.compile(
    r".*(id|code|zip|number|no|year)|index|week|month|day|(column|unnamed)\d*"
)


@dataclass(frozen=True)
class OutcomeOptions:
    """`time` and `value` name columns. `aggregate` is what becomes of a period's rows."""

    company: str | Sequence[str] = ()
    product: str | Sequence[str] = ()
    time: str | None = None
    value: str | None = None
    aggregate: str | None = None

    def __post_init__(self) -> None:
        if self.aggregate not in (None, *AGGREGATES):
            raise HubbubError(f"Give --aggregate one of: {', '.join(AGGREGATES)}.")


def read_outcome(
    source: str | Path | pl.DataFrame,
    options: OutcomeOptions = OutcomeOptions(),
    *,
    timezone: str = "UTC",
    day_first: bool | None = None,
) -> Outcome:
    """A file of any size is read a batch at a time, and only its totals by date are kept."""
    reading = ReadOptions(time=options.time, timezone=timezone, day_first=day_first)
    if isinstance(source, pl.DataFrame):
        return _outcome(iter([source]), options, reading, saved=datetime.now(UTC), warnings=[])
    warnings: list[str] = []
    tables = _tables(source, reading, warnings)
    path = Path(source).expanduser()
    saved = (
        datetime.fromtimestamp(path.stat().st_mtime, UTC) if path.exists() else datetime.now(UTC)
    )
    return _outcome(tables, options, reading, saved=saved, warnings=warnings)


def _tables(path: str | Path, reading: ReadOptions, warnings: list[str]) -> Iterator[pl.DataFrame]:
    for source in sources.gather([path], []):
        for part in formats.parts(source, reading, []):
            account = FileAccount(Path(part.name).name)
            yield from part.tables(account)
            warnings += account.notes + account.warnings()


def _outcome(
    tables: Iterator[pl.DataFrame],
    options: OutcomeOptions,
    reading: ReadOptions,
    *,
    saved: datetime,
    warnings: list[str],
) -> Outcome:
    first = next((table for table in tables if len(table)), None)
    if first is None:
        raise HubbubError("The outcome has no rows. Check the export that made it.")
    plain = {names.plain(name): name for name in first.columns}
    is_cfpb = plain.keys() >= _CFPB
    times = Times(reading.timezone, False if is_cfpb else reading.day_first)
    time = _time_column(first, options.time or plain.get("datereceived"))
    choices = [
        Choice("company", options.company, first, ("company", "ticker", "symbol"), must=True),
        Choice("product", options.product, first, ("product",)),
    ]
    value = None if is_cfpb and not options.value else _value_column(first, time, options)
    dated = pl.col(time)
    if first.schema[time] == pl.String:
        # The CFPB's days are its own, whatever zone a time is written in. A month starts on day 1.
        dated = (
            dated.str.replace(r"T.*", "")
            if is_cfpb
            else dated.str.replace(r"^\d{4}-\d\d$", "$0-01")
        )
    totals = _totals(chain([first], tables), dated, value, choices)
    for choice in choices:
        totals = choice.settle(totals)

    table = totals.with_columns(created_at=times(totals["time"]))
    known = table.drop_nulls(["created_at", "value"])
    if known.is_empty():
        what = f"a date in {time!r}" + (f" and a number in {value!r}" if value else "")
        raise HubbubError(
            f"No row of the outcome has {what}. See --outcome-time and --outcome-value."
        )
    averaged = _is_averaged(known["value"], options.aggregate) if value else False
    name = value or ("complaints" if is_cfpb else "events")
    how = f"{'averaged' if averaged else 'added up'} (see --aggregate)" if value else "counted"
    chosen = "".join(choice.wording for choice in choices)
    notes = [
        f"The outcome is {known['rows'].sum():,} rows{chosen}, dated by {time!r}: {name}, {how}."
    ]
    if lost := table["rows"].sum() - known["rows"].sum():
        notes.append(f"Rows of the outcome with no readable date or value are left out: {lost:,}.")
    if is_cfpb and (recent := known["created_at"] > saved - _CFPB_DELAY).any() and not recent.all():
        known = known.filter(~recent)
        notes.append("The last 15 days are left out: the CFPB has yet to publish many of them.")
    amount = pl.col("value") / pl.col("rows") if averaged else pl.col("value")
    return Outcome(
        known.select("created_at", amount), name, not value, averaged, (*notes, *warnings)
    )


def _totals(
    tables: Iterable[pl.DataFrame], dated: pl.Expr, value: str | None, choices: list[Choice]
) -> pl.DataFrame:
    """The `rows` and the sum of their `value`, for each time, company and product."""
    kept = []
    for table in tables:
        try:
            for choice in choices:
                table = choice.narrow(table)
            amount = _numbers(table[value]) if value else pl.lit(1.0)
            keys = [dated.alias("time"), *(choice.key for choice in choices)]
            rows = table.with_columns(_value=amount).group_by(
                *keys, _known=pl.col("_value").is_not_null()
            )
        except pl.exceptions.ColumnNotFoundError:
            raise HubbubError(
                "The outcome's files or sheets differ in their columns. Give one."
            ) from None
        total = pl.when(pl.col("_value").count() > 0).then(pl.col("_value").sum())
        kept.append(rows.agg(value=total, rows=pl.len().cast(pl.Int64)))
    return pl.concat(kept, how="vertical_relaxed")


def _time_column(table: pl.DataFrame, name: str | None) -> str:
    if name is not None:
        return spellings.column(table, name, "--outcome-time").name
    if found := columns.choose(table, ReadOptions(), filled=["text"]).get("created_at"):
        return found
    for column in table:
        if column.dtype == pl.String and column.str.contains(r"^\d{4}-\d\d$").all():
            return column.name
    listed = ", ".join(table.columns[:30])
    raise HubbubError(f"The outcome has no column of dates. Give --outcome-time one of: {listed}.")


def _value_column(table: pl.DataFrame, time: str, options: OutcomeOptions) -> str | None:
    """None if each row is one event, whatever numbers may describe it."""
    if options.aggregate == "count":
        return None
    if options.value is not None:
        return spellings.column(table, options.value, "--outcome-value").name
    numeric = [
        column.name
        for column in table.drop(time)
        if _numbers(column).count() > 0.8 * values.says_something(column).sum()
        and not _NO_QUANTITY.fullmatch(names.plain(column.name))
    ]
    likely = [name for name in numeric if names.plain(name) in _VALUE_NAMES] or numeric
    is_named = likely != numeric or any(names.plain(name) in _VALUE_NAMES for name in likely)
    # A series has a row for each date, and little else.
    is_series = table.width - len(numeric) <= 3 and table[time].n_unique() > len(table) / 2
    if not (options.aggregate or is_named or is_series or table.width == 2) or not (
        likely or options.aggregate
    ):
        return None
    if len(likely) != 1:
        raise HubbubError(
            f"Give --outcome-value one of: {', '.join(likely or table.columns)}. Or, if each row "
            "is one event, add --aggregate count."
        )
    return likely[0]


def _numbers(cells: pl.Series) -> pl.Series:
    """Also as spreadsheets write them: $1,200.50, 12%, or 1.200,5 where the comma is decimal."""
    if cells.dtype.is_numeric():
        numbers = cells.cast(pl.Float64)
    else:
        typed = values.texts(cells).str.replace_all(r"[\s%'\p{Sc}]", "")
        if typed.str.contains(r"^-?[\d.]*,(\d\d?|\d{4,})$").any():
            typed = typed.str.replace_many({".": "", ",": "."})
        numbers = typed.str.replace_all(",", "").cast(pl.Float64, strict=False)
    return numbers.set(~numbers.is_finite().fill_null(True), None)


def _is_averaged(amounts: pl.Series, aggregate: str | None) -> bool:
    """Unless told, whole numbers are counts to add up, and any others are levels such as prices."""
    return aggregate == "mean" if aggregate else bool(((amounts % 1 != 0) | (amounts < 0)).any())
