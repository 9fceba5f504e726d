"""A business's own complaint reasons, from a few example phrases each."""

from pathlib import Path

import numpy as np
import polars as pl

from hubbub.errors import HubbubError
from hubbub.models.algebra import product, unit
from hubbub.models.heads import Prediction
from hubbub.models.shipped import embed
from hubbub.posts import UNCLEAR
from hubbub.toml_files import read_toml

EXAMPLE_FILES = Path(__file__).with_name("example_reasons")
MIN_SIMILARITY = 0.3  # A post less like any reason than this is unclear.

_SHAPE = 'Write each reason as: fees = ["charged twice", "a fee nobody told me about"]'


class ReasonsByExample:
    """Gives a post the reason whose name and examples are, on average, closest in meaning."""

    def __init__(self, examples: dict[str, list[str]]) -> None:
        self.classes = [*examples, UNCLEAR]
        centres = [
            embed(pl.Series([name.replace("_", " "), *phrases])).mean(axis=0)
            for name, phrases in examples.items()
        ]
        self._centres = unit(np.array(centres)).T

    def __call__(self, texts: pl.Series) -> pl.Series:
        similarity = product(embed(texts), self._centres)
        floor = np.full((len(texts), 1), MIN_SIMILARITY, np.float32)
        return Prediction(self.classes, np.hstack([similarity, floor])).likeliest()


def read_examples(path: Path) -> dict[str, list[str]]:
    """Each reason's phrases from a TOML file."""
    table = read_toml(path, advice=_SHAPE)
    if isinstance(table.get("reasons"), dict):
        table |= table.pop("reasons")
    if not table:
        raise HubbubError(f"'{path}' names no reasons. {_SHAPE}")
    return {name: _phrases(path, name, value) for name, value in table.items()}


def _phrases(path: Path, name: str, value: object) -> list[str]:
    """Take `name = [...]`, `name = "..."`, or a table `[name]` with `examples = [...]`."""
    match value.get("examples") if isinstance(value, dict) else value:
        case str(phrase) if phrase.strip():
            return [phrase]
        case [*phrases] if phrases and all(isinstance(p, str) and p.strip() for p in phrases):
            return list(map(str, phrases))
    raise HubbubError(f"The reason '{name}' in '{path}' needs a list of example phrases. {_SHAPE}")
