"""The Korean fast model. A further language needs a module like this one, and nothing else."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from scipy.optimize import minimize_scalar
from scipy.special import expit, log_softmax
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
HELD_OUT, WRITTEN_HELD_OUT = 6000, 300  # For calibration.
WRITTEN_TIMES = 4
SURE, FAINT = 0.8, 0.52  # The chance of the likelier pole.
MADE_NEUTRAL = 20_000
TEACHER_WEIGHTS = (1.75, 0.3)  # Of the two teachers' margins.


def _films(corpus: Corpus) -> pl.DataFrame:
    # Five to eight stars is lukewarm praise, not neutral.
    films = corpus.rows("korean/ko_nsmc_pool").filter(pl.col("label") != "middling")
    return films.select("text", sentiment="label").sample(fraction=1, shuffle=True, seed=0)


def _written(corpus: Corpus) -> pl.DataFrame:
    written = corpus.rows("written/korean").select("text", "sentiment")
    return written.sample(fraction=1, shuffle=True, seed=0)


def examples(corpus: Corpus) -> pl.DataFrame:
    """Reviews and their words as the teachers see them, and posts made from the written ones."""
    # The food reviews are labelled by aspect, so only those whose aspects agree are of use.
    food = corpus.rows("korean/ko_food_absa").group_by("text", maintain_order=True).agg("label")
    food = food.filter(pl.col("label").list.n_unique() == 1)
    food = food.select("text", sentiment=pl.col("label").list.first())
    reviews = pl.concat([_films(corpus)[HELD_OUT:], food.filter(pl.col("sentiment") != "neutral")])
    written = _written(corpus)[WRITTEN_HELD_OUT:]

    lukewarm = corpus.rows("korean/ko_nsmc_pool").filter(label="middling")["text"]
    texts = pl.concat([reviews["text"], lukewarm])
    counts = texts.str.extract_all(r"\p{Hangul}{2,}").explode().drop_nulls().value_counts()
    common = counts.filter(pl.col("count") > 4)["text"].sort()
    answers = _teach(reviews, written, pl.concat([texts, common]))
    taught, words = answers[: len(texts)], answers[len(texts) :]

    strength = pl.col("sentiment").arr.max()
    plain = _plain(written, words.filter(strength < FAINT)["text"])
    short = taught.filter(pl.col("text").str.len_chars() < 12)
    polar = written.filter(pl.col("sentiment") != "neutral").with_columns(one_hot("sentiment"))
    verdicts = pl.concat([words, short, *[polar] * WRITTEN_TIMES]).filter(strength > SURE)
    # Or else a word such as "yesterday", which reviews rarely use, would make a post neutral.
    openings = plain["text"].str.extract(r"^(\S+ \S+ )").drop_nulls()
    openings = openings.sample(len(verdicts), with_replacement=True, seed=0)
    late_verdicts = verdicts.with_columns(text=openings + verdicts["text"])
    made = pl.concat([plain, *[written] * WRITTEN_TIMES]).with_columns(one_hot("sentiment"))
    return pl.concat([taught, verdicts, late_verdicts, made])


def _plain(written: pl.DataFrame, faint_words: pl.Series) -> pl.DataFrame:
    """Many neutral posts from few, which would be learned by heart: halves, around other words."""
    words = written.filter(sentiment="neutral")["text"].str.split(" ")
    middle = pl.first().list.len() // 2
    parts = [
        words.list.head(middle).list.join(" "),
        faint_words,
        pl.concat([faint_words, faint_words.clear(len(faint_words))]),
        words.list.slice(middle).list.join(" "),
    ]
    drawn = (
        part.sample(MADE_NEUTRAL, with_replacement=True, shuffle=True, seed=at)
        for at, part in enumerate(parts)
    )
    text = pl.concat_str(drawn, separator=" ", ignore_nulls=True)
    return pl.select(text=text, sentiment=pl.lit("neutral"))


def _teach(reviews: pl.DataFrame, written: pl.DataFrame, texts: pl.Series) -> pl.DataFrame:
    """Examples of `texts`, by a linear model and a first fast model together."""
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 3), min_df=3, sublinear_tf=True)
    linear = make_pipeline(letters, LinearSVC(C=0.25, random_state=0))
    linear.fit(reviews["text"], reviews["sentiment"] == "positive")
    labelled = pl.concat([reviews, *[written] * WRITTEN_TIMES])
    arrays = fast.train(labelled.with_columns(one_hot("sentiment")), SETTINGS._replace(dropout=0.5))
    with TemporaryDirectory() as folder:
        save_model(Path(folder), {}, arrays)
        logits = FastModel(Path(folder)).logits(Pieces.of(texts))
    margins = [linear.decision_function(texts), logits[:, 2] - logits[:, 0]]
    positive = expit(np.dot(TEACHER_WEIGHTS, margins)).astype(np.float32)
    # With no chance of neutral, the reviews would teach that every common word rules it out.
    neutral = 0.02 + positive * (1 - positive)
    chances = np.column_stack([(1 - positive) * (1 - neutral), neutral, positive * (1 - neutral)])
    return pl.DataFrame({"text": texts, "sentiment": chances})


def calibrate(weights: np.ndarray, corpus: Corpus, model: Model) -> np.ndarray:
    """Sharpen the poles on held-out reviews, and place neutral by held-out written posts."""
    films, written = _films(corpus)[:HELD_OUT], _written(corpus)[:WRITTEN_HELD_OUT]
    is_positive = (films["sentiment"] == "positive").cast(int).to_numpy()
    factor = sharpness(model(films["text"])[:, [0, 2]], is_positive)
    logits = factor * model(written["text"])[:, :3]
    truth = written.select(one_hot("sentiment")).to_series().to_numpy()

    def loss(lift: float) -> float:
        return -(truth * log_softmax(logits + np.array([0, lift, 0]), axis=1)).sum()

    weights = weights * factor
    weights[-1, 1] += minimize_scalar(loss).x
    return weights
