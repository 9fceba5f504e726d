"""Users' own word lists, from files or from Python."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from hubbub import files
from hubbub.errors import HubbubError
from hubbub.models.cues import Cues
from hubbub.models.lexicons import Lexicon, blend, lexicon_from

OneLexicon = str | Path | Mapping[str, Any]
Phrases = str | Path | Sequence[str] | None


def lexicon(sources: OneLexicon | Sequence[OneLexicon]) -> Lexicon:
    """One word list or a blend of several: mappings, or files, which may be typed FILE=WEIGHT."""
    listed = [sources] if isinstance(sources, str | Path | Mapping) else sources
    return blend([_weighted(source) for source in listed])


def cues(outlets: Phrases, slang: Phrases) -> Cues:
    """Each list is a sequence, or a file with an entry a line."""
    return Cues.of(_phrases(outlets), _phrases(slang))


def cues_if(features: bool, outlets: Phrases, slang: Phrases) -> Cues | None:
    """To give a list is also to ask for the cues."""
    return cues(outlets, slang) if features or outlets or slang else None


def with_weight(typed: str | Path) -> tuple[Path, float]:
    path, _, number = str(typed).rpartition("=")
    if not path or Path(typed).expanduser().exists():
        return Path(typed), 1
    weight = pl.Series([number]).cast(pl.Float64, strict=False).item()
    if weight is None or not 0 < weight < math.inf:
        raise HubbubError(f"'{number}' is no weight. Write --lexicon FILE=2, with a number over 0.")
    return Path(path), weight


def _weighted(source: OneLexicon) -> tuple[Lexicon, float]:
    if isinstance(source, Mapping):
        columns = {"text": list(source), "polarity": list(map(str, source.values()))}
        return lexicon_from(pl.DataFrame(columns)), 1
    path, weight = with_weight(source)
    return lexicon_from(_table(path)), weight


def _table(path: Path) -> pl.DataFrame:
    try:
        return files.read(path, text="word")
    except HubbubError as error:
        try:
            return files.read(path, text="text")
        except HubbubError:
            raise HubbubError(f"--lexicon needs a table of word and polarity. {error}") from error


def _phrases(source: Phrases) -> list[str] | None:
    if isinstance(source, str | Path):
        return files.read(source)["text"].drop_nulls().to_list()
    return None if source is None else list(source)
