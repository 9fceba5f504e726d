"""Which of a store's posts are looked at: the filters, as an address spells them and as SQL."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from itertools import accumulate, pairwise
from zoneinfo import ZoneInfo

from hubbub.analyses.periods import length_of
from hubbub.errors import HubbubError
from hubbub.live.database import IN_LIST, listed
from hubbub.live.rollups import DAY, MINUTE
from hubbub.posts import KINDS, SENTIMENTS

MOST_TERMS, LONGEST_SEARCH, MOST_NUMBERS = 10, 200, 2_000
EVER = 10**7 * DAY  # Further from 1970 than any date.

Condition = tuple[str, tuple[object, ...]]

_TERM = re.compile(r'(-?)(?:"([^"]+)"|([^\s"]+))')


@dataclass(frozen=True, kw_only=True)
class View:
    """An empty filter lets every post pass. `numbers` names single posts, as `spelled` does."""

    q: str = ""
    last: str = ""
    since: str = ""
    until: str = ""
    every: str = ""
    sentiment: str = ""
    kind: str = ""
    reason: str = ""
    topic: str = ""
    source: str = ""
    model: str = ""
    thread: str = ""
    numbers: str = ""
    named: str = ""  # What those have in common, such as a theme.

    def __post_init__(self) -> None:
        for name, choices in (("sentiment", SENTIMENTS), ("kind", KINDS)):
            if getattr(self, name) not in ("", *choices):
                raise HubbubError(f"There is no such {name}. Use one of: {', '.join(choices)}.")
        if len(self.q) > LONGEST_SEARCH or len(_TERM.findall(self.q)) > MOST_TERMS:
            raise HubbubError(
                f"A search holds {MOST_TERMS} terms and {LONGEST_SEARCH} characters. Shorten it."
            )
        if not re.fullmatch(rf"(?:[\da-f]{{1,12}}(?:\.|$)){{0,{MOST_NUMBERS}}}", self.numbers):
            raise HubbubError("The link's list of posts is damaged. Follow it again.")
        for period in filter(None, (self.last, self.every)):
            seconds_in(period)

    @property
    def filters(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value}

    def span(self, clock: int, timezone: str) -> tuple[int, int]:
        """The first second and the one after the last, on whole minutes."""
        start = _moment(self.since, timezone) if self.since else -EVER
        if self.last:
            start = max(start, clock - seconds_in(self.last) + MINUTE)
        stop = _moment(self.until, timezone, is_end=True) if self.until else EVER
        return start // MINUTE * MINUTE, -(-stop // MINUTE) * MINUTE

    def of_facets(self) -> Iterator[Condition]:
        """The conditions that the store's totals can answer too."""
        for name in ("sentiment", "kind", "reason", "source", "model"):
            if value := getattr(self, name):
                yield f"{name} = ?", (value,)
        if self.topic:
            yield "instr(topics, ?)", (f"\n{self.topic}\n",)

    def of_identity(self) -> Iterator[Condition]:
        if self.thread:
            yield "thread_id = ?", (self.thread,)
        if self.numbers:
            steps = (int(step, 16) for step in self.numbers.split(".") if step)
            yield f"number {IN_LIST}", (listed(accumulate(steps)),)

    def of_text(self) -> Iterator[Condition]:
        for minus, phrase, word in _TERM.findall(self.q):
            test, pattern = _containing(phrase or word)
            yield f"{'NOT ' * len(minus)}{test}", (pattern,)


def all_of(*groups: Iterable[Condition]) -> Condition:
    conditions = [condition for group in groups for condition in group]
    tests = " AND ".join(test for test, _ in conditions) or "1"
    return tests, tuple(value for _, values in conditions for value in values)


def spelled(numbers: Iterable[int]) -> str:
    """Posts' numbers as the steps between them, which is short enough for an address."""
    return ".".join(f"{after - before:x}" for before, after in pairwise([0, *sorted(numbers)]))


def seconds_in(period: str) -> int:
    try:
        seconds = int(length_of(period).total_seconds())
    except HubbubError:
        seconds = 0
    if not seconds or period.endswith("s"):
        raise HubbubError(f"{period[:20]!r} is not a period. Use one such as 5m, 1h, 1d or 1w.")
    return seconds


def _moment(typed: str, timezone: str, *, is_end: bool = False) -> int:
    """A day with no time stands for its start, or as an end for its end."""
    try:
        moment = datetime.fromisoformat(typed) + timedelta(days=is_end and ":" not in typed)
        return int(moment.replace(tzinfo=moment.tzinfo or ZoneInfo(timezone)).timestamp())
    except (ValueError, OverflowError):
        raise HubbubError(f"{typed[:40]!r} is not a time. Write it as 2026-03-31T14:00.") from None


def _containing(term: str) -> tuple[str, str]:
    """LIKE is much the quicker, but ignores the case of English letters only."""
    if all(letter.isascii() or letter.lower() == letter.upper() for letter in term):
        return r"text LIKE ? ESCAPE '\'", "%{}%".format(re.sub(r"[%_\\]", r"\\\g<0>", term))
    cases = (
        {letter, *(c for c in (letter.lower(), letter.upper()) if len(c) == 1)} for letter in term
    )
    sets = ("^" if each == {"^"} else f"[{''.join(sorted(each))}]" for each in cases)
    return "text GLOB ?", f"*{''.join(sets)}*"
