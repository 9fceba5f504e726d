"""The four ways to judge posts: by the accurate model's heads, and the paper's three."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

import numpy as np
import polars as pl

from hubbub.analyses.compare.crowd import Crowd, Reading, lean
from hubbub.analyses.compare.languages import language
from hubbub.analyses.compare.lexicons import signs_of
from hubbub.errors import HubbubError
from hubbub.models import shipped
from hubbub.models.heads import Prediction
from hubbub.models.language import ENGLISH
from hubbub.models.lexicons import Lexicon
from hubbub.models.mentions import Mentions
from hubbub.models.pieces import Floats
from hubbub.models.targets import feelings

CROWD_WEIGHTS = {"model": 0.0, "social": 0.5, "targets": 1.0, "personal": 0.0}
NEUTRAL_BAND = 0.1
# Training counts stated preferences three times. Undoing all of that is best for accuracy and
# undoing none finds the most preferences, so half is undone.
OVERSTATED = 3**0.5

Pair = tuple[int, int]


class Verdict(NamedTuple):
    """Topics are given by their places among the post's own."""

    sentiments: Mapping[int, str]
    prefers: int | None


@dataclass(frozen=True, kw_only=True)
class Judge:
    method: str = "model"
    lexicon: Lexicon | None = None
    crowd_weight: float | None = None

    def __post_init__(self) -> None:
        if self.method not in CROWD_WEIGHTS:
            raise HubbubError(
                f"There is no method {self.method!r}. Use one of: {', '.join(CROWD_WEIGHTS)}."
            )
        if not 0 <= (self.crowd_weight or 0) <= 1:
            raise HubbubError(f"--crowd-weight is {self.crowd_weight}. Give it from 0 to 1.")

    def __call__(self, posts: Sequence[Mentions], code: str) -> list[Verdict]:
        """Judge posts of one language, which are also the crowd. The heads read only English."""
        method = "social" if self.method == "model" and code != ENGLISH else self.method
        weight = CROWD_WEIGHTS[method] if self.crowd_weight is None else self.crowd_weight
        readings = self._read(posts, code) if weight or method != "model" else []
        crowd = Crowd(readings if weight else [], neutral_mentions=method != "targets")
        if method != "model":
            return [_by_patterns(reading, crowd, weight) for reading in readings]
        sentiments, leans = _by_heads(posts)
        # The crowd may settle which way a preference points, but cannot make one up.
        for reading, stated in zip(readings, leans, strict=False):
            for pair, own in stated.items():
                stated[pair] = (1 - weight) * own + weight * crowd.social(reading, *pair)
        return list(map(Verdict, sentiments, map(_winner, leans)))

    def _read(self, posts: Sequence[Mentions], code: str) -> list[Reading]:
        words = signs_of(self.lexicon, code)
        return [Reading.of(post, language(code).read(post), words) for post in posts]


def _by_patterns(reading: Reading, crowd: Crowd, weight: float) -> Verdict:
    def mixed(own: float, pairs: Iterable[Pair]) -> float:
        social = fmean([crowd.social(reading, *pair) for pair in pairs] or [0])
        total = (1 - weight) * own + weight * social
        return total if abs(total) >= NEUTRAL_BAND else 0

    named = reading.post.named
    polarities = {topic: reading.polarity(topic) for topic in named}
    if len(named) == 1:
        pairs = [(named[0], at) for at in range(len(reading.post.topics)) if at != named[0]]
        polarities[named[0]] = mixed(polarities[named[0]], pairs)
    sentiments = {
        topic: "positive" if polarity > 0 else "negative" if polarity < 0 else "neutral"
        for topic, polarity in polarities.items()
    }
    leans = {pair: mixed(reading.personal(*pair), [pair]) for pair in combinations(named, 2)}
    return Verdict(sentiments, _winner(leans))


def _by_heads(posts: Sequence[Mentions]) -> tuple[list[dict[int, str]], list[dict[Pair, float]]]:
    """Each post's sentiments, and its lean on each pair between which it states a preference."""
    sentiments: list[dict[int, str]] = [{} for _ in posts]
    named = [(at, topic) for at, post in enumerate(posts) for topic in post.named]
    felt = feelings([(posts[at], topic) for at, topic in named])
    for (at, topic), sentiment in zip(named, felt.likeliest(), strict=True):
        sentiments[at][topic] = sentiment
    warmth = dict(zip(named, felt.chance_of("positive") - felt.chance_of("negative"), strict=True))

    # Both orders are asked, so that the order of the topics cannot decide.
    pairs = [(at, *pair) for at, post in enumerate(posts) for pair in combinations(post.named, 2)]
    forth = Prediction.of_head(
        "preference", _logits(posts[at].as_rivals(a, b) for at, a, b in pairs)
    )
    back = Prediction.of_head(
        "preference", _logits(posts[at].as_rivals(b, a) for at, a, b in pairs)
    )
    # Praise for one and blame for the other is a second witness.
    gap = np.array([warmth[at, a] - warmth[at, b] for at, a, b in pairs]) / 2
    better = (forth.chance_of("better") + back.chance_of("worse")) * np.exp(gap)
    worse = (forth.chance_of("worse") + back.chance_of("better")) * np.exp(-gap)
    neither = (forth.chance_of("none") + back.chance_of("none")) * OVERSTATED

    leans: list[dict[Pair, float]] = [{} for _ in posts]
    for row in np.flatnonzero(np.maximum(better, worse) > neither):
        at, a, b = pairs[row]
        leans[at][a, b] = lean(better[row], worse[row])
    return sentiments, leans


def _logits(marked: Iterable[str | None]) -> Floats:
    return shipped.logits(pl.Series(list(marked), dtype=pl.String))


def _winner(leans: Mapping[Pair, float]) -> int | None:
    """The one topic with the most wins over losses. A tie has no winner."""
    net = Counter[int]()
    for (first, second), value in leans.items():
        net[first] += int(np.sign(value))
        net[second] -= int(np.sign(value))
    ranked = net.most_common(2)
    return ranked[0][0] if ranked and ranked[0][1] > ranked[1][1] else None
