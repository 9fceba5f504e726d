"""The languages that `compare` reads. Each has a module and a word list, named by its code."""

from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple, cast

from hubbub import errors
from hubbub.analyses.compare.languages.words import Language


class Tagger(NamedTuple):
    language: str
    module: str


TAGGERS = {
    "en": Tagger("English", "textblob"),
    "ko": Tagger("Korean", "kiwipiepy"),
}


def language(code: str) -> Language:
    return cast(Language, import_module(f"{__name__}.{code}"))


def is_readable(code: str) -> bool:
    return code in TAGGERS and find_spec(TAGGERS[code].module) is not None


def how_to_install(code: str) -> str:
    name = TAGGERS[code].language
    return errors.how_to_install(name.lower(), f"Comparing {name} posts")
