"""The shipped models' cards."""

from recipes.corpus import Corpus
from recipes.credits import CREDITS

_DESCRIPTIONS = {
    "accurate": """\
`labels.onnx` is all-MiniLM-L6-v2 (Apache-2.0) with tokens for emoji, distilled from a fine-tuned
RoBERTa-base (MIT) and quantised to int8. Its heads give sentiment, fact or opinion, the reason
for a complaint to an airline, the feeling towards a target, and the preference between two rivals.
`meaning.onnx` is the same encoder untrained by us, for sentence embeddings.""",
    "fast-en": """\
Vectors for hashed words, word pairs, affixes, shapes and negated words, pooled by sum and maximum,
then one hidden layer. It gives sentiment, fact or opinion, the reason for a complaint to an
airline, the evidence that a post is English, and votes for eight other languages. It is distilled
from the accurate model and from that model's teacher, RoBERTa-base (MIT), so it has seen what they
have.""",
    "fast-ko": """\
The fast model's design, trained on Korean reviews and made-up posts. It gives sentiment alone.""",
}
_ENGLISH_WEAKNESS = """\
- Most of its training posts are American tweets and Reddit posts from 2009 to 2019, so dialects
  and newer slang are read less well."""
_KOREAN_WEAKNESS = """\
- Nearly all of its training posts are film reviews, and every neutral one is made up. It reads
  other subjects less well, and its line between neutral and the poles has no test by people."""
_NON_COMMERCIAL = """\
Some of the sets below are for non-commercial use, so treat these weights as non-commercial too.
`python -m recipes DATA --commercial` rebuilds them without those sets."""
_COMMERCIAL = """\
These weights were built without the sets that are marked non-commercial. The airline set is one,
so the airline reasons are untrained: use `--reasons FILE`."""

_CARD = """\
# Hubbub's {name} model

{description}

The probabilities are calibrated on held-out posts. Hubbub's `docs/benchmarks.md` has the scores.

## Known weaknesses

{weakness}
- Sarcasm that needs context, and posts that mix praise with blame, are often wrong.
- The sets disagree about where neutral ends, and so will your readers and the model.
- It learns its sources' associations. Do not use it to judge individual people.

## Terms

The MIT licence of Hubbub's code does not cover these weights.
{terms}
Some sets state no terms, and a repository's licence does not license the posts in it.

| set | labelled or collected by | terms |
| --- | --- | --- |
{credits}
"""


def card(name: str, corpus: Corpus) -> str:
    is_korean = name == "fast-ko"
    terms = _COMMERCIAL if corpus.commercial else _NON_COMMERCIAL
    credits = [
        f"| `{set_name}` | {credit.by} | {credit.terms} |"
        for set_name, credit in CREDITS.items()
        if corpus.allows(set_name) and ("korean" in set_name) == is_korean
    ]
    return _CARD.format(
        name=name,
        description=_DESCRIPTIONS[name],
        weakness=_KOREAN_WEAKNESS if is_korean else _ENGLISH_WEAKNESS,
        terms="No set that it saw is marked non-commercial." if is_korean else terms,
        credits="\n".join(credits),
    )
