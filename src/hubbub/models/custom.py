"""A model that the user trained: its classes, its scorer, and the folder that holds them."""

from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np
import polars as pl

from hubbub.errors import HubbubError
from hubbub.models.algebra import softmax
from hubbub.models.folders import damaged, load_model, save_model
from hubbub.models.heads import HEADS, Prediction
from hubbub.models.scorers import Embedding, Saved


class CustomModel(msgspec.Struct, frozen=True, eq=False):
    method: str
    column: str
    classes: list[str]
    sharpness: float  # The factor that makes the scorer's logits honest.
    scorer: Saved

    @classmethod
    def load(cls, folder: Path) -> Self:
        config, arrays = load_model(folder)
        if "scorer" not in config:
            raise HubbubError(f"The model in '{folder}' was not written by `hubbub train`.")
        try:
            return msgspec.convert(config, cls, dec_hook=lambda _, name: arrays[name])
        except (msgspec.ValidationError, KeyError) as error:
            raise damaged(folder, error) from error

    def save(self, folder: Path) -> None:
        arrays: dict[str, Any] = {}

        def set_aside(array: Any) -> str:
            arrays[name := f"array {len(arrays)}"] = array
            return name

        save_model(folder, msgspec.to_builtins(self, enc_hook=set_aside), arrays)

    @property
    def head(self) -> str | None:
        return head_with(self.classes)

    @property
    def stands_on_accurate(self) -> bool:
        return isinstance(self.scorer, Embedding)

    def __call__(self, texts: pl.Series) -> pl.Series:
        return self.predict(texts.to_frame("text")).likeliest()

    def predict(self, posts: pl.DataFrame) -> Prediction:
        if posts.is_empty():
            return Prediction(self.classes, np.empty((0, len(self.classes)), np.float32))
        logits = self.scorer.logits(self.scorer.prepare(posts))
        return Prediction(self.classes, softmax(self.sharpness * logits))


def head_with(classes: list[str]) -> str | None:
    """The shipped head that a model with these classes stands in for, if there is one."""
    return next((head for head in ("sentiment", "kind") if set(classes) <= set(HEADS[head])), None)
