"""Counts, lengths of time and long texts, as messages and pages put them."""

UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))


def number(count: float) -> str:
    return f"{count:,.0f}"


def plural(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if round(count) == 1 else 's'}"


def roughly(seconds: float) -> str:
    unit, length = next((unit for unit in UNITS if seconds >= 1.5 * unit[1]), UNITS[-1])
    return plural(max(seconds / length, 1), unit)


def shorten(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"
