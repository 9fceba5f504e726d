"""What every template needs of a selection: links that narrow it, and times on its clock."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from hubbub.live.queries.selection import Selection
from hubbub.live.queries.series import as_filter, as_time
from hubbub.live.queries.view import EVER


@dataclass(frozen=True)
class Here:
    selection: Selection

    @property
    def filters(self) -> dict[str, str]:
        return self.selection.view.filters

    def link(self, path: str = "/posts", **changes: Any) -> str:
        """A page with these filters changed. An empty one is taken off."""
        return address(path, **self.filters | changes)

    def during(self, start: float, stop: float) -> dict[str, str]:
        """The filters for this part of the selection's time."""
        ends = max(start, self.selection.start), min(stop, self.selection.stop)
        since, until = map(as_filter, ends)
        return {"last": "", "every": "", "since": since, "until": until}

    def local(self, time: datetime | float) -> datetime:
        moment = time if isinstance(time, datetime) else as_time(time)
        return moment.astimezone(ZoneInfo(self.selection.timezone))

    def typed(self, name: str) -> str:
        """`since` or `until` as a form's field takes it."""
        seconds = self.selection.start if name == "since" else self.selection.stop
        is_set = name in self.filters and 0 < seconds < EVER // 10
        return f"{self.local(seconds):%Y-%m-%dT%H:%M}" if is_set else ""


def address(path: str, **filters: Any) -> str:
    query = urlencode({name: value for name, value in filters.items() if value}, safe=":")
    return f"{path}?{query}" if query else path
