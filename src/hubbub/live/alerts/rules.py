"""The conditions that a user can ask to be told of."""

import re
from typing import Any, Literal

import msgspec

from hubbub.errors import HubbubError
from hubbub.live.queries.view import seconds_in

_SHORT = re.compile(r"([a-z]+)(?:([<>])(\d+(?:\.\d+)?)(%?))?(?:/(\w+))?")
_QUIET_PERIODS = 3
_LONGEST_SECONDS = 7 * 86_400


class Rule(
    msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True
):
    when: Literal["share", "volume", "jump", "crossing", "forecast"]
    above: float | None = None
    below: float | None = None
    sentiment: Literal["negative", "neutral", "positive"] | None = None
    every: str = "1h"
    min_posts: int = 10
    topic: str = ""
    source: str = ""
    quiet: str = ""
    name: str = ""

    def __post_init__(self) -> None:
        limits = [limit for limit in (self.above, self.below) if limit is not None]
        if self.when in ("share", "volume") and len(limits) != 1:
            example = "share>40%" if self.when == "share" else "volume>100"
            raise HubbubError(
                f"A {self.when} alert needs one limit, above or below, as in {example}"
            )
        if (self.when == "jump" and limits) or (self.is_for_threads and self.below is not None):
            raise HubbubError(f"A {self.when} alert takes no such limit. Leave it out")
        if self.when != "volume" and not all(0 <= limit <= 1 for limit in limits):
            raise HubbubError(f"A {self.when} alert's limit is from 0 to 1. For 40%, write 0.4")
        if self.is_for_threads and (self.topic or self.source or self.sentiment):
            raise HubbubError(f"A {self.when} alert is for all threads. Leave out what narrows it")
        if seconds_in(self.every) > _LONGEST_SECONDS or not self.quiet_seconds:
            raise HubbubError("An alert's period is at most 1w. Shorten it")

    @classmethod
    def parse(cls, typed: str) -> "Rule":
        """From such as `jump`, `share>40%` or `volume>100/15m`."""
        advice = "Write jump, crossing, forecast, share>40% or volume>100/15m."
        if not (found := _SHORT.fullmatch(typed.replace(" ", ""))):
            raise HubbubError(f"{typed!r} is not an alert. {advice}")
        when, sign, number, percent, every = found.groups()
        fields: dict[str, Any] = {"when": when, "every": every or "1h"}
        if sign:
            fields["above" if sign == ">" else "below"] = float(number) / (100 if percent else 1)
        try:
            return msgspec.convert(fields, cls)
        except msgspec.ValidationError as error:
            why = f"{str(error.__cause__).rstrip('.')}." if error.__cause__ else advice
            raise HubbubError(f"{typed!r} is not an alert. {why}") from None

    @property
    def is_for_threads(self) -> bool:
        return self.when in ("crossing", "forecast")

    @property
    def quiet_seconds(self) -> int:
        """How long the condition must be absent for an incident to be over."""
        return seconds_in(self.quiet) if self.quiet else _QUIET_PERIODS * seconds_in(self.every)


USUAL = (Rule(when="jump"), Rule(when="crossing"), Rule(when="forecast"))
