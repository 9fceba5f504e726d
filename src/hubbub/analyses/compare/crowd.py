"""What the crowd prefers on each target, learned from posts that name one of two rivals."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from statistics import fmean
from typing import NamedTuple, Self

from hubbub.analyses.compare import patterns
from hubbub.analyses.compare.languages.words import Role, Word
from hubbub.analyses.compare.lexicons import Signs
from hubbub.models.mentions import Mentions, Topic

MOST_TARGETS = 50
SMOOTHING = 0.001


class Reading(NamedTuple):
    """What the patterns find in one post."""

    post: Mentions
    said: Counter[tuple[int, int]]
    candidates: list[str]
    nouns: frozenset[str]

    @classmethod
    def of(cls, post: Mentions, words: Sequence[Word], lexicon: Signs) -> Self:
        candidates = [noun for noun in patterns.target_candidates(words) if noun not in lexicon]
        nouns = frozenset(word.form for word in words if word.role is Role.NOUN)
        return cls(post, patterns.opinions(words, lexicon), candidates, nouns)

    def polarity(self, topic: int) -> float:
        return lean(self.said[topic, 1], self.said[topic, -1])

    def personal(self, first: int, second: int) -> float:
        """How far the author leans to `first`. A word against one rival is a word for the other."""
        said = self.said
        return lean(said[first, 1] + said[second, -1], said[second, 1] + said[first, -1])


def lean(first: float, second: float) -> float:
    """P(first) - P(second), from what speaks for each; 0 if nothing does."""
    return (first - second) / (first + second) if first + second else 0.0


@dataclass
class Tally:
    """Counts over the posts that name one topic."""

    posts: int = 0
    candidates: Counter[str] = field(default_factory=Counter)
    nouns: Counter[tuple[str, int]] = field(default_factory=Counter)  # By the post's polarity.

    def add(self, reading: Reading, topic: int) -> None:
        polarity = reading.polarity(topic)
        self.posts += 1
        self.candidates.update(reading.candidates)
        self.nouns.update((noun, (polarity > 0) - (polarity < 0)) for noun in reading.nouns)

    def __sub__(self, other: "Tally") -> "Tally":
        return Tally(
            self.posts - other.posts, self.candidates - other.candidates, self.nouns - other.nouns
        )


def targets(first: Tally, second: Tally) -> list[str]:
    """The 50 candidates of the highest revised tf-idf, summed over both rivals."""

    def weight(noun: str, own: Tally, other: Tally) -> float:
        rarity = math.log(1 + max(other.posts, 1) / (other.candidates[noun] + SMOOTHING))
        return own.candidates[noun] / max(own.posts, 1) * rarity

    scores = {
        noun: weight(noun, first, second) + weight(noun, second, first)
        for noun in first.candidates | second.candidates
    }
    return sorted(scores, key=lambda noun: (-scores[noun], noun))[:MOST_TARGETS]


class Crowd:
    """Without `neutral_mentions`, only posts with a sentiment count."""

    def __init__(self, readings: Iterable[Reading], *, neutral_mentions: bool = True) -> None:
        self._neutral_mentions = neutral_mentions
        self._all = defaultdict[Topic, Tally](Tally)
        self._with_rival = defaultdict[tuple[Topic, Topic], Tally](Tally)
        self._tables: dict[tuple[Topic, Topic], Mapping[str, float]] = {}
        for reading in readings:
            topics, named = reading.post.topics, reading.post.named
            for topic in named:
                self._all[topics[topic]].add(reading, topic)
            for topic, rival in permutations(named, 2):
                self._with_rival[topics[topic], topics[rival]].add(reading, topic)

    def social(self, reading: Reading, first: int, second: int) -> float:
        """How far the crowd leans to `first`, on the targets that this post names."""
        table = self.table(reading.post.topics[first], reading.post.topics[second])
        return fmean([table[noun] for noun in reading.nouns if noun in table] or [0])

    def table(self, first: Topic, second: Topic) -> Mapping[str, float]:
        """Each target, and how far the crowd leans to `first` on it."""
        if (first, second) not in self._tables:
            one = self._all[first] - self._with_rival[first, second]
            two = self._all[second] - self._with_rival[second, first]
            leans = {noun: self._leans(noun, one, two) for noun in targets(one, two)}
            self._tables[first, second] = {noun: fmean(by) for noun, by in leans.items() if by}
        return self._tables[first, second]

    def _leans(self, noun: str, first: Tally, second: Tally) -> list[float]:
        one, two = first.nouns, second.nouns
        evidence = [(one[noun, 1] + two[noun, -1], two[noun, 1] + one[noun, -1])]
        if self._neutral_mentions:
            # As rates, or the rival with more posts would win every target.
            evidence.append((one[noun, 0] * second.posts, two[noun, 0] * first.posts))
        return [lean(*counts) for counts in evidence if any(counts)]
