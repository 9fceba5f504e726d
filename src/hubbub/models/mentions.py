"""Find names in posts, and mark them for the target and preference heads."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, Self

from hubbub.models.cleaning import LINK

TARGET_OPEN, TARGET_CLOSE, FIRST_RIVAL, SECOND_RIVAL = MARKERS = ("⟦", "⟧", "⟪", "⟫")
CONTEXT = 200  # Characters kept on each side of a mention, so that it fits in one piece.

Topic = tuple[str, ...]  # A name, then its aliases.

_NOT_TEXT = re.compile(f"{LINK}|[{''.join(MARKERS)}]")
_ADDRESSEES = re.compile(r"(?:\W{0,3}@[\w.]+)*")
_HANGUL = re.compile("[가-힣]")
_PARTICLE = (
    "[은는이가을를의에도만와과랑로나야요다고든들뿐엔껀건꺼거임인일론]|에서|에선|에게|으로|으론|"
    "보다|보단|처럼|만큼|까지|부터|마저|조차|밖에|하고|한테|대비|라[고서도면는]?|인데|인가|인지|"
    "입니다|[예에네]요|지만|[였었][가-힣]+"
)
_WORD_END = r"(?!\w)"
# Korean writes particles, "to be" and model numbers onto a name: 아이폰보다는, 갤럭시S24.
_KOREAN_WORD_END = rf"(?!\w)|(?<=[가-힣])(?![가-힣])|(?=(?:{_PARTICLE}){{1,3}}(?![가-힣]))"


class Mention(NamedTuple):
    topic: int
    start: int
    end: int


class Mentions(NamedTuple):
    """A text without its links, and the places where it names any of `topics`."""

    text: str
    topics: tuple[Topic, ...]
    found: tuple[Mention, ...]

    @classmethod
    def of(cls, text: str, *topics: Topic) -> Self:
        text = _NOT_TEXT.sub(" ", text)
        # The Korean ending takes ten times as long to compile as all the rest.
        pattern, owners = _pattern(topics, _KOREAN_WORD_END if _HANGUL.search(text) else _WORD_END)
        found = (Mention(owners[hit.lastindex or 0], *hit.span()) for hit in pattern.finditer(text))
        return cls(text, topics, tuple(found))

    @property
    def named(self) -> list[int]:
        return sorted({mention.topic for mention in self.found})

    def is_addressed_to(self, topic: int) -> bool:
        """Whether this is its only topic, and is among the handles that it opens with."""
        opening = _ADDRESSEES.match(self.text)
        return self.named == [topic] and bool(opening and self.found[0].start < opening.end())

    def replaced(self, templates: Mapping[int, str]) -> str:
        """The text with these topics' mentions put into their templates."""
        parts, done = [], 0
        for topic, start, end in self.found:
            if topic in templates:
                name = self.text[start:end].lstrip("@#")
                parts += [self.text[done:start], templates[topic].format(name)]
                done = end
        return "".join(parts) + self.text[done:]

    def as_target(self, topic: int) -> str | None:
        """The text around the topic's first mention, with mentions marked; None if it has none."""
        marked = self.replaced({topic: f" {TARGET_OPEN} {{}} {TARGET_CLOSE} "})
        return _around_marks(marked, TARGET_OPEN)

    def as_rivals(self, first: int, second: int) -> str | None:
        """The text with markers in place of both names, so that a brand's fame cannot decide."""
        marked = self.replaced({first: f" {FIRST_RIVAL} ", second: f" {SECOND_RIVAL} "})
        return _around_marks(marked, FIRST_RIVAL, SECOND_RIVAL)


def words_of(name: str) -> list[str]:
    return name.lstrip("@#").split()


@lru_cache(maxsize=4096)
def _pattern(topics: tuple[Topic, ...], end: str) -> tuple[re.Pattern[str], dict[int, int]]:
    """Names as whole words, handles or hashtags: "Virgin America" finds @VirginAmerica.

    Each name is a group, and comes back with its topic. "Pixel 9" is tried before "Pixel".
    """
    names = [(words_of(name), at) for at, topic in enumerate(topics) for name in topic]
    names.sort(key=lambda name: -len("".join(name[0])))
    groups = (r"[\s_-]*".join(map(re.escape, words)) or "(?!)" for words, _ in names)
    either = "|".join(f"({group})" for group in groups) or "(?!)"
    pattern = re.compile(rf"(?<!\w)[@#]?(?:{either})(?:{end})", re.IGNORECASE)
    return pattern, {group: topic for group, (_, topic) in enumerate(names, start=1)}


def _around_marks(text: str, *markers: str) -> str | None:
    places = [text.find(marker) for marker in markers]
    return text[max(0, min(places) - CONTEXT) : max(places) + CONTEXT] if min(places) >= 0 else None
