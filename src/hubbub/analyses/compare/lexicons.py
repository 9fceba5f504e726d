"""Word lists as the patterns use them: 1 for each positive word and -1 for each negative one."""

from collections.abc import Mapping

from hubbub.analyses.compare.languages import language
from hubbub.analyses.compare.languages.words import Role
from hubbub.models.lexicons import Lexicon, shipped_lexicon
from hubbub.models.mentions import Mentions

Signs = Mapping[str, int]

_GRAMMAR = (Role.FILLER, Role.PAUSE, Role.STOP)


def signs_of(lexicon: Lexicon | None, code: str) -> Signs:
    """The signs of a user's list, or else of the one shipped for the language."""
    scores = _in_tagged_forms(lexicon, code) if lexicon else shipped_lexicon(code)
    return {word: 1 if score > 0 else -1 for word, score in scores.items()}


def _in_tagged_forms(lexicon: Lexicon, code: str) -> Lexicon:
    """With 좋아요 also as 좋다 and "problems" as "problem". Phrases never match."""
    forms = {}
    for entry, score in lexicon.items():
        words = language(code).read(Mentions.of(entry))
        if len(stems := [word.form for word in words if word.role not in _GRAMMAR]) == 1:
            forms[stems[0]] = score
    return {**forms, **lexicon}
