"""Name groups of posts by the phrases that set them apart."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

_PHRASES_IN_A_NAME = 3
_FILLER_WORDS = """
    a about actually after again all already also always am amp an and another any anyone anything
    are as at back be because been before being but by can could did do does doing done dont down
    else even ever every for from get gets getting give go going gonna got guys had has have having
    he hello her here hey hi him his how i if im in into is it its just keep keeps know let like
    lol look make many me more most much my need needs never next no not now of off ok on once one
    only or other our out over please pls put really right rt said same say says see seems she
    should since so some someone something still such take tell than thank thanks that the their
    them then there these they thing things think this those though through to today told too tried
    try trying two u up ur us very via w want was way we well were what when where which while who
    why will with without would yeah yes yet you your
"""
_FILLER = frozenset(_FILLER_WORDS.split())
# Filler that still belongs to a phrase at its start or end: "on hold", "can't log in".
_OPENERS = frozenset(["on", "no", "not", "never", "can't", "won't", "keeps"])
_CLOSERS = frozenset(["in", "out", "up", "down", "off"])
_CLAUSE = re.compile(r"(?:[^\W\d_]|[' -])+")
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")


def name_groups(groups: Sequence[Sequence[str]]) -> list[str]:
    """A different name for each group of texts, such as "On hold, phone, call"."""
    counts = [Counter(phrase for text in texts for phrase in _phrases(text)) for texts in groups]
    overall, total = sum(counts, Counter[str]()), sum(map(len, groups))
    names: list[str] = []
    for texts, inside in zip(groups, counts, strict=True):
        scores = {}
        for phrase, count in inside.items():
            here = count / len(texts)
            elsewhere = (overall[phrase] - count + 0.5) / (total - len(texts) + 50)
            # A phrase says more than a word, but only if more than one post uses it.
            if count > 1 and here > elsewhere:
                scores[phrase] = here * math.log(here / elsewhere) * (2.5 if " " in phrase else 1)
        name = ", ".join(_best_distinct(scores)).capitalize() or "Mixed"
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
    return names


def _phrases(text: str) -> set[str]:
    return {" ".join(words) for words in _runs(text) if _reads_well(words)}


def _runs(text: str) -> Iterator[list[str]]:
    for clause in _CLAUSE.findall(text.lower().replace("’", "'")):
        words = _WORD.findall(clause)
        for length in (1, 2, 3):
            yield from (words[at : at + length] for at in range(len(words) - length + 1))


def _reads_well(words: list[str]) -> bool:
    first, last = words[0], words[-1]
    return (
        any(map(_has_meaning, words))
        and (_has_meaning(first) or first in _OPENERS)
        and (_has_meaning(last) or last in _CLOSERS)
    )


def _has_meaning(word: str) -> bool:
    return len(word) > 1 and word not in _FILLER and "'" not in word


def _best_distinct(scores: dict[str, float]) -> list[str]:
    """The best phrases, passing over any that repeat a word: "bag" makes "bags" idle."""
    chosen: list[str] = []
    used: list[str] = []
    for phrase in sorted(scores, key=lambda phrase: (-scores[phrase], -len(phrase), phrase)):
        stems = [word[:5] for word in phrase.split() if _has_meaning(word)]
        if not any(a.startswith(b) or b.startswith(a) for a in stems for b in used):
            chosen.append(phrase)
            used += stems
        if len(chosen) == _PHRASES_IN_A_NAME:
            break
    return chosen
