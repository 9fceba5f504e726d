"""The Korean fast model. A further language needs a module like this one, and nothing else."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from hubbub.models.fast import FastModel
from hubbub.models.folders import save_model
from hubbub.models.pieces import Pieces
from hubbub.training.validation import sharpness
from recipes import fast
from recipes.answers import Model
from recipes.corpus import Corpus, one_hot

SETTINGS = fast.Settings(vocabulary=190_000, epochs=6, dropout=0.15)  # Fits in 8 MB.
HELD_OUT = 6000  # Film reviews, for calibration.
NEUTRAL_REVIEWS = 0.02  # The share of them that may come out neutral.
WRITTEN_TIMES = 12  # They are few, and they are all that the model sees of the neutral class.
TEACHER_WEIGHTS = (1.75, 0.3)  # Of the two teachers' margins.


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
    reviews = pl.concat([_films(corpus)[HELD_OUT:], food])
    written = corpus.rows("written/korean").select("text", "sentiment")
    lukewarm = corpus.rows("korean/ko_nsmc_pool").filter(label="middling")["text"]
    texts = pl.concat([reviews["text"], lukewarm])
    positive = _teach(reviews, written, texts).astype(np.float32)
    answers = np.column_stack([1 - positive, np.zeros_like(positive), positive])
    taught = pl.DataFrame({"text": texts, "sentiment": answers})
    return pl.concat([taught, *[written.with_columns(one_hot("sentiment"))] * WRITTEN_TIMES])


def _teach(reviews: pl.DataFrame, written: pl.DataFrame, texts: pl.Series) -> np.ndarray:
    """Each text's chance of being positive, by a linear model and a first fast model together."""
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 3), min_df=3, sublinear_tf=True)
    linear = make_pipeline(letters, LinearSVC(C=0.25, random_state=0))
    linear.fit(reviews["text"], reviews["sentiment"] == "positive")
    labelled = pl.concat([reviews, *[written] * (WRITTEN_TIMES // 2)])
    arrays = fast.train(labelled.with_columns(one_hot("sentiment")), SETTINGS._replace(dropout=0.5))
    with TemporaryDirectory() as folder:
        save_model(Path(folder), {}, arrays)
        logits = FastModel(Path(folder)).logits(Pieces.of(texts))
    margins = [linear.decision_function(texts), logits[:, 2] - logits[:, 0]]
    return expit(np.dot(TEACHER_WEIGHTS, margins))


def calibrate(weights: np.ndarray, corpus: Corpus, model: Model) -> np.ndarray:
    """Sharpen the poles on held-out reviews, and raise neutral, which training all but lacks."""
    films = _films(corpus)[:HELD_OUT]
    logits = model(films["text"])
    poles, neutral = logits[:, [0, 2]], logits[:, 1]
    weights = weights.copy()
    weights[-1, 1] += np.quantile(poles.max(axis=1) - neutral, NEUTRAL_REVIEWS)
    return weights * sharpness(poles, (films["sentiment"] == "positive").cast(int).to_numpy())
