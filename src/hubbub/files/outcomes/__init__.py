"""Read an outcome: the CFPB's export, any table of dated events, or dates and values."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain
from pathlib import Path

import polars as pl

from hubbub import spellings
from hubbub.errors import HubbubError
from hubbub.files import formats, names, sources
from hubbub.files.account import FileAccount
from hubbub.files.options import ReadOptions
from hubbub.files.outcomes import detection
from hubbub.files.outcomes.choices import Choice
from hubbub.files.times import Times
from hubbub.outcome import Outcome

AGGREGATES = ("count", "sum", "mean")
_CFPB = {"datereceived", "complaintid"}
_CFPB_DELAY = timedelta(days=15)  # A complaint may take this long to be published.
_THIN = 0.7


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
    warnings: list[str] = []
    tables = _tables(source, ReadOptions(time=options.time, timezone=timezone), warnings)
    first = next((table for table in tables if len(table)), None)
    if first is None:
        raise HubbubError("The outcome has no rows. Check the export that made it.")
    is_cfpb = set(map(names.plain, first.columns)) >= _CFPB
    time, value = _columns(first, options, is_cfpb=is_cfpb)
    dates = pl.col(time)
    if first.schema[time] == pl.String:
        # The CFPB's days are its own, whatever zone they are written in.
        dates = dates.str.replace(*(("T.*", "") if is_cfpb else (detection.MONTH, "$0-01")))
    choices = [
        Choice("company", options.company, first, ("company", "ticker", "symbol"), must=True),
        Choice("product", options.product, first, ("product",)),
    ]
    totals = _totals(chain([first], tables), dates, value, choices)
    times = Times(timezone, False if is_cfpb else day_first)
    known = totals.with_columns(created_at=times(totals["time"])).filter("is_number").drop_nulls()
    if known.is_empty():
        wanted = f"a date in {time!r}" + (f" and a number in {value!r}" if value else "")
        raise HubbubError(f"No row of the outcome has {wanted}. See --outcome-time.")

    rows, averaged = int(known["rows"].sum()), _is_averaged(known["value"], options.aggregate)
    name = value or ("complaints" if is_cfpb else "events")
    how = f"{'averaged' if averaged else 'added up'} (see --aggregate)" if value else "counted"
    chosen = "".join(choice.wording for choice in choices)
    notes = [f"The outcome is {name}, {how}: {rows:,} rows{chosen}, dated by {time!r}.", *warnings]
    if lost := int(totals["rows"].sum()) - rows:
        notes.append(f"Rows of the outcome with no readable date or value are left out: {lost:,}.")
    if is_cfpb and len(settled := _settled(known)) < len(known):
        known = settled
        notes.append("The last 15 days are left out: the CFPB had yet to publish many.")
    table = known.select("created_at", pl.col("value") / (pl.col("rows") if averaged else 1))
    return Outcome(table, name, of_events=not value, averaged=averaged, notes=tuple(notes))


def _tables(
    given: str | Path | pl.DataFrame, reading: ReadOptions, warnings: list[str]
) -> Iterator[pl.DataFrame]:
    if isinstance(given, pl.DataFrame):
        yield given
        return
    for source in sources.gather([given], []):
        try:
            for part in formats.parts(source, reading, []):
                account = FileAccount(Path(part.name).name)
                yield from part.tables(account)
                warnings += account.warnings()
        except HubbubError as error:
            raise HubbubError(f"{source.name}: {error}") from error


def _columns(
    first: pl.DataFrame, options: OutcomeOptions, *, is_cfpb: bool
) -> tuple[str, str | None]:
    received = next((name for name in first.columns if names.plain(name) == "datereceived"), None)
    named = options.time or received
    time = (
        spellings.column(first, named, "--outcome-time").name
        if named
        else detection.time_column(first)
    )
    if options.aggregate == "count" or (is_cfpb and not options.value):
        return time, None
    if options.value:
        return time, spellings.column(first, options.value, "--outcome-value").name
    return time, detection.value_column(first, time, is_needed=options.aggregate is not None)


def _totals(
    tables: Iterable[pl.DataFrame], dates: pl.Expr, value: str | None, choices: list[Choice]
) -> pl.DataFrame:
    """The chosen `rows` and the sum of their `value`, by `time`."""
    parts = []
    for table in tables:
        try:
            for choice in choices:
                table = choice.narrow(table)
            amount = detection.numbers(table[value]) if value else 1.0
            rows = table.select(*(choice.key for choice in choices), time=dates, value=amount)
        except pl.exceptions.ColumnNotFoundError:
            raise HubbubError("The outcome's files differ in their columns. Give one.") from None
        groups = rows.group_by(pl.exclude("value"), is_number=pl.col("value").is_not_null())
        parts.append(groups.agg(pl.col("value").sum(), rows=pl.len().cast(pl.Int64)))
    totals = pl.concat(parts, how="vertical_relaxed")
    for choice in choices:
        totals = choice.settle(totals)
    return totals


def _is_averaged(amounts: pl.Series, aggregate: str | None) -> bool:
    """Unless told, whole numbers are counts to add up, and any others are levels such as prices."""
    return aggregate == "mean" if aggregate else bool(((amounts % 1 != 0) | (amounts < 0)).any())


def _settled(complaints: pl.DataFrame) -> pl.DataFrame:
    """Without the last days if they are thin, as in an export made before all were published."""
    delays = (pl.col("created_at").max() - pl.col("created_at")) / _CFPB_DELAY
    latest, before = (
        pl.col("rows").filter(delays < 1),
        pl.col("rows").filter(delays.is_between(1, 4)),
    )
    return complaints.filter((delays >= 1) | (latest.sum() > _THIN * before.sum() / 3))
