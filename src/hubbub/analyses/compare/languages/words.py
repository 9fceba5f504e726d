"""A post as tagged words, in terms that fit any language."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple, Protocol

from hubbub.models.mentions import Mentions


class Role(Enum):
    TOPIC = auto()
    NOUN = auto()
    NAME = auto()
    VERB = auto()
    OTHER = auto()
    NEGATION = auto()
    THAN = auto()  # Stands before what is compared against, whatever the language's own order.
    QUESTION = auto()
    # The rest take up no room when distances are measured.
    FILLER = auto()  # Pronouns, adverbs, articles and particles.
    AND = auto()
    PAUSE = auto()
    STOP = auto()


class Word(NamedTuple):
    form: str  # As a word list would give it.
    role: Role
    topic: int | None = None


class Language(Protocol):
    """What a language's module provides."""

    CLAUSE_BREAK: re.Pattern[str]
    SYNONYMS: Mapping[str, str]  # Words for each common aspect, its own name first.
    VAGUE_NOUNS: str  # Too general to be aspects.

    def read(self, post: Mentions) -> list[Word]: ...
