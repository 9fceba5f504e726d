"""Numbers, times and names as a reader would say them."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from hubbub import privacy
from hubbub.analyses.periods import DAY, HOUR, length_of
from hubbub.phrases import shorten

LONGEST_NAME = 60


def percent(share: float | None) -> str:
    if share is None:
        return "–"
    # Rounding must not turn a few into none, or most into all.
    if 1e-6 < share <= 0.0005:
        return "<0.1%"
    if 0.0005 < share < 0.005 or 0.995 < share < 0.9995:
        return f"{share:.1%}"
    return f"{share:.0%}"


def interval(row: Mapping[str, float]) -> str:
    return f"{percent(row['low']).removesuffix('%')}–{percent(row['high'])}"


def span(length: timedelta) -> str:
    """Always a plural, such as 24 hours or 7 days, so that it can follow "the last"."""
    for unit, size in (("days", DAY), ("hours", HOUR), ("minutes", HOUR / 60)):
        if length >= 2 * size and not length % size:
            return f"{length // size} {unit}"
    return f"{length.total_seconds():.0f} seconds"


def period_name(every: str) -> str:
    names = {"1m": "minute", "1h": "hour", "1d": "day", "1w": "week", "1mo": "month"}
    return (names | {"1q": "quarter", "1y": "year"}).get(every) or span(length_of(every))


def date(time: datetime) -> str:
    return f"{time.day} {time:%b %Y}"


def moment(time: datetime) -> str:
    return f"{date(time)}, {time:%H:%M}"


def stretch(start: datetime, end: datetime) -> str:
    """When something happened, as "on …" or "from … to …". `end` itself is not included."""
    last = end - timedelta(seconds=1)
    first_day, last_day = (f"{time:%a} {date(time)}" for time in (start, last))
    whole_days = (start.hour, start.minute, end.hour, end.minute) == (0, 0, 0, 0)
    since, until = (
        ("", "") if whole_days else (f", {start:%H:%M}", f", {end:%H:%M}".replace("00:00", "24:00"))
    )
    if first_day == last_day:
        return f"on {first_day}{since}{until.replace(',', ' to')}"
    return f"from {first_day.removesuffix(f' {last.year}')}{since} to {last_day}{until}"


def name(value: object) -> str:
    """A group's value as a label. It is the user's text, so it is masked and kept short."""
    if value is None or not str(value).strip():
        return "(blank)"
    return shorten(privacy.mask_text(str(value)), LONGEST_NAME)


def reason_name(value: str) -> str:
    label = name(value).replace("_", " ")
    return label[0].upper() + label[1:]
