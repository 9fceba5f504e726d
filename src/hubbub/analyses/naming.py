"""Name groups of posts by the phrases that set them apart."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

_PHRASES_IN_A_NAME = 3
_WEAKEST = 0.05  # Of the best phrase's score.
_PHRASE_WORTH = 2.5  # A phrase says more than a word.
_FILLER_WORDS = """
    a about actually after again all already also always am among amp an and another any anyone
    anything around between nobody none nothing somewhere until yourself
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
_CLOSED = re.compile(r"\w (?:out|up|down|off)$|\b(?:log|sign|check)\w* in$")
_CLAUSE = re.compile(r"(?:[^\W\d_]|[' -])+")
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e)\b|(?<=\w{2})s\b")


def name_groups(groups: Sequence[Sequence[str]]) -> list[str]:
    """A different name for each group of texts, such as "On hold, call, hung up"."""
    spellings = [_spellings(texts) for texts in groups]
    counts = [Counter({stem: seen.total() for stem, seen in group.items()}) for group in spellings]
    overall, total = sum(counts, Counter[str]()), sum(map(len, groups))
    names: list[str] = []
    for texts, inside, spelled in zip(groups, counts, spellings, strict=True):
        scores = {}
        for stem, count in inside.items():
            here = count / len(texts)
            elsewhere = (overall[stem] - count + 0.5) / (total - len(texts) + 50)
            if count >= min(2, len(texts)) and here > elsewhere:
                phrase = spelled[stem].most_common(1)[0][0]
                worth = _PHRASE_WORTH if " " in phrase else 1
                scores[phrase] = worth * here**1.5 * math.log(here / elsewhere)
        name = ", ".join(_best_distinct(scores)) or "mixed"
        name = name[0].upper() + name[1:] if name.split()[0].islower() else name
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
    return names


def _spellings(texts: Sequence[str]) -> dict[str, Counter[str]]:
    """For the stem of each phrase, how many texts spell it in each way."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for stem, phrase in {_stem(phrase): phrase for phrase in _phrases(text)}.items():
            found[stem][phrase] += 1
    return found


def _phrases(text: str) -> Iterator[str]:
    """Runs of up to three words that read well alone."""
    for clause in _CLAUSE.findall(text.replace("’", "'")):
        words = _WORD.findall(clause.lower() if text.isupper() else clause)
        if words and words[0].istitle():  # Only capitals that belong to the word are kept.
            words[0] = words[0].lower()
        meant = [_has_meaning(word) for word in words]
        for first, word in enumerate(words):
            if meant[first] or word.lower() in _OPENERS:
                for last in range(first, min(first + 3, len(words))):
                    phrase = " ".join(words[first : last + 1])
                    if meant[last] or (any(meant[first:last]) and _CLOSED.search(phrase)):
                        yield phrase


def _has_meaning(word: str) -> bool:
    return len(word) > 1 and word.lower() not in _FILLER and "'" not in word


def _stem(phrase: str) -> str:
    return re.sub(r"(\w)\1\b", r"\1", _ENDING.sub("", phrase.lower()))


def _best_distinct(scores: dict[str, float]) -> list[str]:
    """The best phrases, passing over any that repeats a word of a better one."""
    chosen: list[str] = []
    used: set[str] = set()
    weakest = _WEAKEST * max(scores.values(), default=0)
    for phrase in sorted(scores, key=lambda phrase: (-scores[phrase], -len(phrase), phrase)):
        stems = {_stem(word) for word in phrase.split() if _has_meaning(word)}
        if not stems & used and scores[phrase] >= weakest:
            chosen.append(phrase)
            used |= stems
        if len(chosen) == _PHRASES_IN_A_NAME:
            break
    return chosen
