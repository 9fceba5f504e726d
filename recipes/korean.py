"""The Korean fast model. A further language needs a module like this one, and nothing else."""

import numpy as np
import polars as pl

from hubbub.training.validation import sharpness
from recipes.answers import Model
from recipes.corpus import Corpus, one_hot
from recipes.fast import Settings

SETTINGS = Settings(vocabulary=190_000, epochs=3, rate=0.015, dropout=0.3)  # Fits in 8 MB.
HELD_OUT = 6000  # Film reviews, for calibration.
NEUTRAL_REVIEWS = 0.015  # The share of them that may come out neutral.
WRITTEN_TIMES = 6  # They are few, and they are all that the model sees of the neutral class.


def _films(corpus: Corpus) -> pl.DataFrame:
    # Five to eight stars is lukewarm praise, not neutral.
    films = corpus.rows("korean/ko_nsmc_pool").filter(pl.col("label") != "middling")
    return films.select("text", sentiment="label").sample(fraction=1, shuffle=True, seed=0)


def examples(corpus: Corpus) -> pl.DataFrame:
    # The food reviews are labelled by aspect, so only those whose aspects agree are of use.
    food = corpus.rows("korean/ko_food_absa").group_by("text", maintain_order=True).agg("label")
    food = food.filter(pl.col("label").list.n_unique() == 1)
    food = food.select("text", sentiment=pl.col("label").list.first())
    food = food.filter(pl.col("sentiment") != "neutral")
    written = corpus.rows("written/korean").select("text", "sentiment")
    training = pl.concat([_films(corpus)[HELD_OUT:], food, food, *[written] * WRITTEN_TIMES])
    return training.with_columns(one_hot("sentiment"))


def calibrate(weights: np.ndarray, corpus: Corpus, model: Model) -> np.ndarray:
    """Sharpen the poles on held-out reviews, and raise neutral, which training all but lacks."""
    films = _films(corpus)[:HELD_OUT]
    logits = model(films["text"])
    poles, neutral = logits[:, [0, 2]], logits[:, 1]
    weights = weights.copy()
    weights[-1, 1] += np.quantile(poles.max(axis=1) - neutral, NEUTRAL_REVIEWS)
    return weights * sharpness(poles, (films["sentiment"] == "positive").cast(int).to_numpy())
