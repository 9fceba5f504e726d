"""Times in any usual spelling, to UTC.

A column has millions of times but few days. So Polars takes the clock off each value, and only the
distinct days that remain are read in Python, where any spelling can be afforded.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from itertools import chain
from zoneinfo import ZoneInfo

import polars as pl

from hubbub.errors import HubbubError

_UTC = pl.Datetime("us", "UTC")
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ])\d\d:\d\d:\d\d(?:\.\d+)?(Z| ?[+-]\d\d:?\d\d)?")
_CLOCK = (
    r"T?(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2})(?<fraction>[.,][0-9]+)?)?"
    r"\s*(?:(?<half>[AaPp])\.?[Mm]\b\.?)?"
    r"\s*(?<zone>[A-Z]{2,4}T|UTC|MSK|[A-Z]T\b|Z)?"
    r"\s*(?:(?<sign>[+-])(?<offset_hours>[0-9]{1,2}):?(?<offset_minutes>[0-9]{2})?)?(?:\s*\(.*\))?"
)
_HALVES = {"오전": "AM", "오후": "PM", "上午": "AM", "下午": "PM", "午前": "AM", "午後": "PM"}
_NUMERIC_DAY = re.compile(r"[^\w]*(\d{1,4})([-/. ]|\s?[년年]\s?)\s?(\d\d?)\D{1,3}(\d{1,4})\D*")
_ABBREVIATED_ZONES = (
    *("Asia/Kolkata", "Asia/Tokyo", "Asia/Seoul", "Asia/Hong_Kong", "Asia/Jakarta"),
    *("Africa/Johannesburg", "Africa/Nairobi", "Africa/Lagos", "Pacific/Auckland"),
    *("Australia/Sydney", "Australia/Adelaide", "Australia/Perth", "Pacific/Honolulu"),
    *("Europe/London", "Europe/Lisbon", "Europe/Paris", "Europe/Athens", "Europe/Moscow"),
    *("America/Halifax", "America/New_York", "America/Chicago", "America/Denver"),
    *("America/Los_Angeles", "America/Anchorage"),
)
_HOURS_FROM_UTC = {"Z": 0, "UTC": 0, "BRT": -3, "BRST": -2, "ART": -3, "COT": -5, "SGT": 8}


@dataclass
class Times:
    """Reads one file's times, and remembers what it has learnt about them.

    `whole_column` gives all of the file's times, in case those at hand could be either day or
    month first.
    """

    timezone: str = "UTC"
    day_first: bool | None = None
    whole_column: Callable[[], Iterable[pl.Series]] = field(default=tuple, repr=False)
    used_timezone: bool = False

    def __call__(self, values: pl.Series) -> pl.Series:
        """The times in UTC, with null for what cannot be read and for the likes of year 1."""
        times = self._any(values)
        return times.set(~times.dt.year().is_between(1900, 2200), None)

    def _any(self, values: pl.Series) -> pl.Series:
        match values.dtype:
            case pl.Datetime(time_zone=str()):
                return values.dt.convert_time_zone("UTC").cast(_UTC)
            case pl.Datetime() | pl.Date():
                return self._in_own_zone(values.cast(pl.Datetime("us")))
            case dtype if dtype.is_numeric():
                return self._numbers(values.cast(pl.Float64))
            case dtype if dtype.is_nested() or dtype == pl.Binary:
                return pl.Series(values.name, dtype=_UTC).clear(len(values))
        texts = values.cast(pl.String).str.strip_chars()
        times = self._iso(texts)
        for read in (self._digits, self._written):
            unread = (times.is_null() & texts.is_not_null()).arg_true()
            if len(unread):
                times = times.scatter(unread, read(texts.gather(unread)))
        return times

    def _iso(self, texts: pl.Series) -> pl.Series:
        """The usual case, at a tenth of the cost."""
        sample = _ISO.fullmatch(texts.drop_nulls().first() or "")  # type: ignore[arg-type]
        if sample is None:
            return texts.clear().cast(_UTC).clear(len(texts))
        pattern = f"%Y-%m-%d{sample[1]}%H:%M:%S%.f{'%#z' if sample[2] else ''}"
        times = texts.str.to_datetime(pattern, time_unit="us", strict=False, cache=False)
        return times if sample[2] else self._in_own_zone(times)

    def _digits(self, texts: pl.Series) -> pl.Series:
        return self._numbers(
            texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        )

    def _numbers(self, numbers: pl.Series) -> pl.Series:
        """Size tells epoch seconds to nanoseconds, spreadsheet days, and 20260304 apart."""
        number = pl.first()
        epoch = pl.coalesce(
            pl.when(number.is_between(1e8 * unit, 5e9 * unit)).then(number * (1e6 / unit))
            for unit in (1, 1e3, 1e6, 1e9)
        )
        times = numbers.to_frame().select(epoch.round().cast(pl.Int64).cast(_UTC)).to_series()
        if times.null_count() == numbers.null_count():
            return times
        days = pl.when(number.is_between(25_569, 80_000)).then(number - 25_569)
        digits = number.cast(pl.Int64, strict=False).cast(pl.String)
        local = pl.coalesce(
            ((days * 86_400).round() * 1e6).cast(pl.Int64).cast(pl.Datetime("us")),
            pl.when(digits.str.contains(r"^(19|20)\d{6}(\d{6})?$"))
            .then(digits.str.pad_end(14, "0"))
            .str.to_datetime("%Y%m%d%H%M%S", time_unit="us", strict=False),
        )
        return times.fill_null(self._in_own_zone(numbers.to_frame().select(local).to_series()))

    def _written(self, texts: pl.Series) -> pl.Series:
        texts = _with_western_clock(texts)
        days = _days(texts)
        distinct = days.unique().to_list()
        if self.day_first is None and any(map(_is_ambiguous, distinct)):
            self.day_first = _settle_order(chain([texts], self.whole_column()))
        dates = {day: _date(day, bool(self.day_first)) for day in distinct}
        parts = texts.str.extract_groups(_CLOCK).struct.unnest()
        parts = parts.with_columns(day=days.replace_strict(dates, return_dtype=pl.Date))

        def number(name: str) -> pl.Expr:
            return pl.col(name).cast(pl.Int64).fill_null(0)

        is_after_noon = pl.col("half").str.to_lowercase() == "p"
        hour = (number("hour") % 12 + 12 * is_after_noon.cast(pl.Int64)).fill_null(number("hour"))
        fraction = (
            pl.col("fraction").str.slice(1, 6).str.pad_end(6, "0").cast(pl.Int64).fill_null(0)
        )
        seconds = 3600 * hour + 60 * number("minute") + number("second")
        is_clock = (number("hour") <= 24) & (number("minute") < 60) & (number("second") <= 60)
        written_offset = pl.col("sign").replace_strict({"+": 1, "-": -1}) * (
            60 * number("offset_hours") + number("offset_minutes")
        )
        offset = written_offset.fill_null(
            pl.col("zone").replace_strict(_abbreviations(self.timezone), default=None)
        )
        local = pl.when(is_clock).then(pl.col("day").cast(pl.Datetime("us"))) + pl.duration(
            seconds=seconds, microseconds=fraction
        )
        times = parts.select(
            zoned=(local - pl.duration(minutes=offset)).dt.replace_time_zone("UTC"),
            local=pl.when(pl.col("zone").is_null() & pl.col("sign").is_null()).then(local),
        )
        return times["zoned"].fill_null(self._in_own_zone(times["local"]))

    def _in_own_zone(self, times: pl.Series) -> pl.Series:
        self.used_timezone |= bool(times.count())

        def placed(local: pl.Series) -> pl.Series:
            return local.dt.replace_time_zone(
                self.timezone, ambiguous="earliest", non_existent="null"
            ).dt.convert_time_zone("UTC")

        result = placed(times)
        if result.null_count() > times.null_count():  # In the hour that summer time skips.
            result = result.fill_null(placed(times + timedelta(hours=1)))
        return result


def is_written_date(text: str) -> bool:
    """Whether a text is a date with or without a time, as opposed to a bare number or prose."""
    day = re.sub(_CLOCK.replace("(?<", "(?P<"), " ", text, count=1)
    return len(text) < 80 and any(_date(day, day_first) for day_first in (True, False))


def _with_western_clock(texts: pl.Series) -> pl.Series:
    """Rewrite 3pm, and the Korean, Chinese and Japanese words before an afternoon's clock."""
    texts = texts.str.replace(r"(^|[^0-9:.])([0-9]{1,2}) ?([AaPp][Mm])\b", "${1}${2}:00${3}")
    if texts.str.contains_any(list(_HALVES)).any():
        texts = texts.str.replace_many(_HALVES).str.replace(r"([AP]M)\s*([0-9:]+)", "${2} ${1}")
    return texts


def _days(texts: pl.Series) -> pl.Series:
    return texts.str.replace(_CLOCK, " ").str.head(60)


def _is_ambiguous(day: str) -> bool:
    either = _date(day, True), _date(day, False)
    return either[0] != either[1]


def _settle_order(columns: Iterable[pl.Series]) -> bool:
    """Whether days come first, going by the first dates that can be read only one way."""
    example = None
    for column in columns:
        proofs = {}
        days = _days(_with_western_clock(column.cast(pl.String).drop_nulls()))
        for day in filter(_is_ambiguous, days.unique(maintain_order=True)):
            if _date(day, True) and _date(day, False):
                example = example or day.strip(" ,")
            else:
                proofs[_date(day, False) is None] = day.strip(" ,")
        if len(proofs) == 1:
            return True in proofs
        if proofs:
            raise HubbubError(
                f"Its dates are day first ({proofs[True]}) and also month first ({proofs[False]}). "
                "Mend them, or say which to read with --day-first or --month-first."
            )
    if example and "." in example:
        return True  # No country writes the month first with dots.
    raise HubbubError(
        f"Dates such as {example} could be day first or month first. "
        "Say which with --day-first or --month-first."
    )


@lru_cache(maxsize=50_000)
def _date(day: str, day_first: bool) -> date | None:
    try:
        if numeric := _NUMERIC_DAY.fullmatch(day):
            first, middle, last = map(int, numeric.group(1, 3, 4))
            if len(numeric[1]) == 4:
                return date(first, middle, last)
            if len(numeric[4]) not in (2, 4):
                return None
            year = last if last > 99 else last + (2000 if last < 70 else 1900)
            return date(year, middle, first) if day_first else date(year, first, middle)
        if not re.search(r"\d\D+\d", day) or not re.search("[A-Za-z]{3}", day):
            return None
        from dateutil.parser import parse

        # What a date leaves out is taken from the default, so two defaults expose it.
        one, other = (
            parse(day.replace("·", " "), default=default, ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
    except (ValueError, OverflowError):
        return None
    return one.date() if one == other and one.hour == 0 else None


@cache
def _abbreviations(own_zone: str) -> dict[str, int]:
    """Minutes from UTC. Where zones share an abbreviation, such as CST, the user's own has it."""
    moments = (
        datetime(2024, month, 15, tzinfo=ZoneInfo(zone))
        for zone in (*_ABBREVIATED_ZONES, own_zone)
        for month in (1, 7)
    )
    return {name: 60 * hours for name, hours in _HOURS_FROM_UTC.items()} | {
        f"{moment:%Z}": (moment.utcoffset() or timedelta()) // timedelta(minutes=1)
        for moment in moments
    }
