"""The interface that all methods share."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl
from sklearn.exceptions import ConvergenceWarning

from hubbub.errors import HubbubError
from hubbub.models.cues import Cues
from hubbub.models.lexicons import Lexicon, shipped_lexicon
from hubbub.models.pieces import Floats
from hubbub.models.scorers.scorer import Scorer
from hubbub.training.examples import Examples

if TYPE_CHECKING:
    from hubbub.training.word_vectors import WordVectors


@dataclass(frozen=True, kw_only=True)
class Materials:
    """What a method may use besides its examples."""

    unlabelled: pl.Series
    facts: pl.Series | None = None
    lexicon: Lexicon = field(default_factory=lambda: shipped_lexicon("en"))
    cues: Cues = field(default_factory=Cues.of)

    @cached_property
    def word_vectors(self) -> "WordVectors":
        from hubbub.training.word_vectors import skip_gram

        return skip_gram(self.unlabelled)


class Fit(NamedTuple):
    scorer: Scorer
    classes: Sequence[str]
    chosen: Mapping[str, float] = {}  # The settings that a search found.
    curve: pl.DataFrame | None = None  # A network's progress, epoch by epoch.


@dataclass(frozen=True)
class Method:
    about: str
    learn: Callable[[Examples, Materials], Fit]
    prepare: Callable[[pl.DataFrame], pl.DataFrame] = Scorer.prepare
    classes: Sequence[str] | None = None  # The only ones that it can learn.
    needs: Sequence[str] = ()  # Modules of the train extra.
    is_savable: bool = True

    def check(self, name: str, examples: Examples) -> None:
        if self.classes and not set(examples.classes) <= set(self.classes):
            raise HubbubError(
                f"The method {name} learns {', '.join(self.classes)}, and "
                f"'{examples.labels.name}' has other classes. Choose another --method."
            )

    def fit(self, prepared: Examples, materials: Materials) -> Fit:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return self.learn(prepared, materials)


def layer_of(coefficients: Any, intercepts: Any) -> Floats:
    """scikit-learn's weights as one matrix, with a column for each class and the bias last."""
    layer = np.column_stack([coefficients, intercepts]).T.astype(np.float32)
    return np.hstack([-layer / 2, layer / 2]) if layer.shape[1] == 1 else layer
