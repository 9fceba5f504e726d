"""What posts discuss of a topic, such as battery or price: the aspects, and their clauses."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from hubbub.analyses.compare.languages import language
from hubbub.analyses.compare.languages.words import Role
from hubbub.models import embed
from hubbub.models.language import ENGLISH
from hubbub.models.lexicons import shipped_lexicon
from hubbub.models.mentions import CONTEXT, Mentions, words_of

MOST_ASPECTS = 20
_FEWEST_POSTS = 2
_NOUNS_TRIED = 60
_SAME_MEANING = 0.8  # The cosine above which two nouns are one aspect.
_KNOWN_FIRST = 3  # How much more a known aspect is worth than a noun that is merely common.


class Clause(NamedTuple):
    row: int
    code: str
    post: Mentions  # If the clause names no topic, it is addressed to the one it speaks of.
    terms: frozenset[str]  # Its nouns, and its other words for a known aspect.


def clauses_of(posts: Mapping[int, Mentions], code: str) -> Iterator[Clause]:
    """The clauses that may hold an aspect."""
    grammar = language(code)
    known = {word for words in grammar.SYNONYMS.values() for word in words.split()}
    unwanted = {*grammar.VAGUE_NOUNS.split(), *shipped_lexicon(code)}
    for row, post in posts.items():
        for part in _with_their_topics(grammar.CLAUSE_BREAK.split(post.text), post):
            terms = frozenset(
                form
                for form, role, _ in grammar.read(part)
                if form in known or (role is Role.NOUN and len(form) > 1 and form not in unwanted)
            )
            if terms:
                yield Clause(row, code, part, terms)


def choose(found: Sequence[Clause]) -> dict[str, str]:
    """Each term of the most discussed aspects, and its aspect's name."""
    counts = Counter(term for _, term in {(c.row, term) for c in found for term in c.terms})
    names, titles = dict[str, str](), dict[str, str]()
    # Languages share their known aspects, which take their names from the commonest.
    for code, _ in Counter(clause.code for clause in found).most_common():
        for aspect, words in language(code).SYNONYMS.items():
            names |= dict.fromkeys(words.split(), titles.setdefault(aspect, words.split()[0]))
    others = _commonest({term: n for term, n in counts.items() if term not in names}, _NOUNS_TRIED)
    english = {term for clause in found if clause.code == ENGLISH for term in clause.terms}
    names |= {term: term for term in others} | _merge([t for t in others if t in english])

    sizes, worth = Counter[str](), dict.fromkeys(titles.values(), _KNOWN_FIRST)
    for term, name in names.items():
        sizes[name] += counts[term] * worth.get(name, 1)
    large = {name: size for name, size in sizes.items() if size >= _FEWEST_POSTS}
    kept = set(_commonest(large, MOST_ASPECTS))
    return {term: name for term, name in names.items() if name in kept}


def _with_their_topics(texts: Sequence[str], post: Mentions) -> Iterator[Mentions]:
    """A clause with no topic speaks of the one named shortly before, or of the post's only one."""
    owners, distance = post.named, 0
    for text in texts:
        part = Mentions.of(text, *post.topics)
        if part.found:
            owners, distance = part.named, 0
            yield part
        elif len(owners) == 1 and distance < CONTEXT:
            distance += len(text)
            handle = "".join(words_of(post.topics[owners[0]][0]))
            yield Mentions.of(f"@{handle} {text}", *post.topics)


def _merge(nouns: Sequence[str]) -> dict[str, str]:
    """Each noun's name: that of the first noun that means the same."""
    vectors = embed(pl.Series(nouns, dtype=pl.String))
    names: dict[str, str] = {}
    for noun, cosines in zip(nouns, vectors @ vectors.T, strict=True):
        names[noun] = names.get(nouns[int(np.argmax(cosines > _SAME_MEANING))], noun)
    return names


def _commonest(counts: Mapping[str, int], most: int) -> list[str]:
    return sorted(counts, key=lambda term: (-counts[term], term))[:most]
