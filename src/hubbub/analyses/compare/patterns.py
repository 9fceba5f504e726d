"""The paper's patterns: which topic each sentiment word is about, and which nouns are targets."""

from collections import Counter
from collections.abc import Iterator, Sequence

from hubbub.analyses.compare.languages.words import Role, Word
from hubbub.analyses.compare.lexicons import Signs

SENTIMENT_WINDOW = 10
TARGET_WINDOW = 2

_NO_ROOM = (Role.FILLER, Role.AND, Role.PAUSE, Role.STOP)
_ENDS = (Role.STOP, Role.QUESTION)


def opinions(words: Sequence[Word], lexicon: Signs) -> Counter[tuple[int, int]]:
    """How many sentiment words of each sign are said of each topic, by topic and sign."""
    words = [word for word in words if word.role is not Role.FILLER or word.form in lexicon]
    said = Counter[tuple[int, int]]()
    for at, word in enumerate(words):
        if word.form not in lexicon or word.role is Role.NEGATION or _is_asked(words, at):
            continue
        sign = lexicon[word.form] * (-1 if _is_turned(words, at, lexicon) else 1)
        standards = _standards(words, at)
        said.update((topic, sign) for topic in _subjects(words, at) - standards)
        said.update((topic, -sign) for topic in standards)
    return said


def target_candidates(words: Sequence[Word]) -> list[str]:
    """The nouns that lie between a topic and a verb, at most two words in front of the verb."""
    found: list[str] = []
    since_topic: list[Word] | None = None
    for word in words:
        if word.role is Role.TOPIC:
            since_topic = []
        elif word.role in _ENDS:
            since_topic = None
        elif since_topic is not None and word.role not in _NO_ROOM:
            if word.role is Role.VERB:
                found += [w.form for w in since_topic[-TARGET_WINDOW:] if w.role is Role.NOUN]
                since_topic = []
            else:
                since_topic.append(word)
    return found


def _subjects(words: Sequence[Word], at: int) -> set[int]:
    """The topics right after a sentiment word ("love X"), or else the nearest ones before it."""
    if _role(words, at + 1) is Role.TOPIC:
        return _listed(words, at + 1, 1)
    for place in _window(words, at, -1):
        if words[place].role is Role.TOPIC and _role(words, place - 1) is not Role.THAN:
            return _listed(words, place, -1)
    return set()


def _standards(words: Sequence[Word], at: int) -> set[int]:
    """The topics that a sentiment word's clause compares against: Y in "better than Y"."""
    for step in (1, -1):
        for place in _window(words, at, step):
            if words[place].role in (*_ENDS, Role.PAUSE):
                break
            if words[place].role is Role.THAN and _role(words, place + 1) is Role.TOPIC:
                return _listed(words, place + 1, 1)
    return set()


def _is_turned(words: Sequence[Word], at: int, lexicon: Signs) -> bool:
    """A negation between two sentiment words belongs to the second: "good not bad"."""
    is_last = not any(word.form in lexicon for word in words[at + 2 : at + 3])
    is_negated = _role(words, at + 1) is Role.NEGATION and is_last
    return is_negated or _role(words, at - 1) in (Role.NEGATION, Role.THAN)


def _is_asked(words: Sequence[Word], at: int) -> bool:
    passed_over = (Role.NEGATION, Role.THAN, Role.TOPIC)
    following = (words[place].role for place in _window(words, at, 1))
    return next((role for role in following if role not in passed_over), None) is Role.QUESTION


def _listed(words: Sequence[Word], at: int, step: int) -> set[int]:
    """The topic at `at`, and those joined to it: "X and Y"."""
    listed, may_join = set(), True
    for place in _window(words, at - step, step):
        _, role, topic = words[place]
        if topic is not None and (may_join or topic in listed):
            listed.add(topic)
        elif role is not Role.AND:
            break
        may_join = role is Role.AND
    return listed


def _window(words: Sequence[Word], at: int, step: int) -> Iterator[int]:
    """The places within ten words of `at` in one direction, nearest first."""
    distance = 0
    # However many commas and emoji a post holds, the walk stays short.
    for place in range(at + step, at + step * 4 * SENTIMENT_WINDOW, step):
        if not 0 <= place < len(words) or distance == SENTIMENT_WINDOW:
            return
        distance += words[place].role not in _NO_ROOM
        yield place


def _role(words: Sequence[Word], at: int) -> Role | None:
    return words[at].role if 0 <= at < len(words) else None
