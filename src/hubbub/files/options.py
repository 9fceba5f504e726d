"""What a user can say about a file, to override what would be detected."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from hubbub.errors import HubbubError


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """`text`, `time`, `id` and `author` name columns. `keep` names more of a platform's fields."""

    text: str | None = None
    time: str | None = None
    id: str | None = None
    author: str | None = None
    keep: Sequence[str] | None = None
    timezone: str = "UTC"
    day_first: bool | None = None
    encoding: str | None = None
    sheet: str | None = None

    @property
    def fields(self) -> list[str]:
        """Every field that was asked for by name."""
        named = (self.text, self.time, self.id, self.author, *(self.keep or ()))
        return list(dict.fromkeys(filter(None, named)))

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
