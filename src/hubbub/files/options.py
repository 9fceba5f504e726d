"""What a user can say about a file, to override what would be detected."""

import codecs
from dataclasses import dataclass
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from hubbub.errors import HubbubError


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    text: str | None = None
    time: str | None = None
    id: str | None = None
    timezone: str = "UTC"
    day_first: bool | None = None
    encoding: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        try:
            ZoneInfo(self.timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise HubbubError(
                f"{self.timezone!r} is not a time zone. Give --timezone a name such as "
                "Europe/Paris or America/New_York."
            ) from None
        try:
            codecs.encode("", self.encoding or "utf-8").decode(self.encoding or "utf-8")
        except (LookupError, TypeError, AttributeError):
            raise HubbubError(
                f"{self.encoding!r} is not an encoding. Give --encoding a name such as "
                "utf-8, cp1252 or cp949."
            ) from None
