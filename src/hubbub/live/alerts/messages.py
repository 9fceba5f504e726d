"""What a message says. Posts are strangers' text, and must not act in the channel that gets it."""

import re
from typing import NamedTuple
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from hubbub import privacy
from hubbub.live.alerts.findings import Finding
from hubbub.live.queries import samples
from hubbub.live.queries.selection import Selection
from hubbub.live.queries.series import as_time
from hubbub.live.store import Store
from hubbub.phrases import shorten

_LONGEST_QUOTE = 280
_LINK = re.compile(r"(?i)(?:\b[a-z][a-z+.-]{1,20}://|\bwww\.)\S*")
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LOOKALIKES = str.maketrans("<>[]*_`~|\\&", "‹›⟦⟧∗ˍˋ∼∣∖＆")
# After these a space of no width parts a mention, a channel, an emoji's name or an address.
_JOINS = re.compile(r"[@#:.](?=\w)")


class Message(NamedTuple):
    title: str
    body: str
    theme: str | None


def compose(finding: Finding, store: Store, model: str, timezone: str, *, link: str) -> Message:
    """`link` is the dashboard's address, if it has one."""
    theme, examples = samples.rising_theme(Selection(store, finding.view))
    began = as_time(finding.start).astimezone(ZoneInfo(timezone))
    lines = [
        f"{finding.headline}.",
        finding.title and f"Thread: “{plain(finding.title)}”",
        theme and f"Likely theme: {plain(theme)}",
        *(f"• “{plain(text)}”" for text in examples),
        f"Since {began:%Y-%m-%d %H:%M %Z}, by the labels of the {model.partition('@')[0]} model.",
        link and f"{link.rstrip('/')}/posts?{urlencode(finding.view.filters)}",
    ]
    title = f"Hubbub: {finding.rule.name or finding.headline.partition(':')[0]}"
    return Message(title, "\n".join(filter(None, lines)), theme)


def plain(text: str) -> str:
    """One short line with no personal details, links, markup or mentions."""
    text = privacy.mask_text(_LINK.sub("(link)", _UNSEEN.sub(" ", text)))
    words = " ".join(re.sub(r"\[(email|number)\]", r"(\1)", text).split())
    return _JOINS.sub("\\g<0>\u200b", shorten(words, _LONGEST_QUOTE).translate(_LOOKALIKES))
