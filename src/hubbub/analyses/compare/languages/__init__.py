"""The languages that `compare` reads. Each is a module and a word list, named by its code."""

from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple, cast

from hubbub.analyses.compare.languages.words import Language


class Tagger(NamedTuple):
    language: str
    module: str
    requirement: str


TAGGERS = {
    "en": Tagger("English", "textblob", "textblob"),
    "ko": Tagger("Korean", "kiwipiepy", "hubbub[korean]"),
}


def language(code: str) -> Language:
    return cast(Language, import_module(f"{__name__}.{code}"))


def is_readable(code: str) -> bool:
    return code in TAGGERS and find_spec(TAGGERS[code].module) is not None


def how_to_install(code: str) -> str:
    name, _, requirement = TAGGERS[code]
    return f'Comparing {name} posts needs a tagger. Run: pip install "{requirement}"'
