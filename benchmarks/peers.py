"""The tools that a user might pick instead, each as a function from texts to sentiments."""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.common import rows

Peer = Callable[[list[str]], list[str]]
WINDOW = 500  # RoBERTa's, in tokens.


def _by_sign(score: float, *, band: float) -> str:
    return "positive" if score >= band else "negative" if score <= -band else "neutral"


@cache
def vader() -> Peer:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    score = SentimentIntensityAnalyzer().polarity_scores
    return lambda texts: [_by_sign(score(text)["compound"], band=0.05) for text in texts]


def textblob(texts: list[str]) -> list[str]:
    from textblob import TextBlob

    return [_by_sign(TextBlob(text).polarity, band=0.05) for text in texts]


def textblob_kinds(texts: list[str]) -> list[str]:
    from textblob import TextBlob

    return ["opinion" if TextBlob(text).subjectivity > 0.3 else "fact" for text in texts]


def _spaced(texts: list[str]) -> list[str]:
    """The preprocessing of fastText's tutorial, done quickly."""
    text = pl.Series(texts).str.to_lowercase().str.replace_all("\n", " ", literal=True)
    return text.str.replace_many({mark: f" {mark} " for mark in ".!?,'/()"}).to_list()


@cache
def _fasttext_model():
    import fasttext

    train = pl.concat(
        rows(name, "train").select("text", "label")
        for name in ("sentiment/tweeteval_sentiment", "sentiment/airline")
    ).sample(fraction=1, shuffle=True, seed=0)
    lines = map("__label__{} {}\n".format, train["label"], _spaced(train["text"].to_list()))
    with TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        path.write_text("".join(lines), encoding="utf-8")
        return fasttext.train_supervised(str(path), wordNgrams=2, dim=16, thread=1, verbose=0)


def _fasttext_predict(spaced: list[str]) -> list[str]:
    return [label.removeprefix("__label__") for (label,) in _fasttext_model().predict(spaced)[0]]


def _fasttext_if_english(spaced: list[str]) -> list[str]:
    import pycld2

    def language(text: str) -> str:
        try:
            return pycld2.detect(text, isPlainText=True, bestEffort=True)[2][0][1]
        except pycld2.error:  # It refuses control characters.
            return "un"

    codes = list(map(language, spaced))
    english = [text for text, code in zip(spaced, codes, strict=True) if code == "en"]
    labels = iter(_fasttext_predict(english) if english else ())
    return [next(labels) if code == "en" else code for code in codes]


@cache
def fasttext_on_all_cores(*, behind_cld2: bool = False) -> Peer:
    """fastText with word pairs, trained on TweetEval and airline. It predicts on one thread."""
    work = _fasttext_if_english if behind_cld2 else _fasttext_predict
    _fasttext_model()
    workers = os.cpu_count() or 1
    pool = ProcessPoolExecutor(workers, get_context("fork"))

    def predict(texts: list[str]) -> list[str]:
        spaced, size = _spaced(texts), len(texts) // (8 * workers) + 1
        parts = [spaced[at : at + size] for at in range(0, len(spaced), size)]
        return [label for part in pool.map(work, parts) for label in part]

    return predict


def roberta(batch_size: int) -> Callable[[list[str]], object]:
    """RoBERTa-base in a `transformers` pipeline. Its head is untrained, so it is only timed."""
    from transformers import logging, pipeline

    logging.set_verbosity_error()
    classify = pipeline("text-classification", "FacebookAI/roberta-base", batch_size=batch_size)
    return lambda texts: classify(sorted(texts, key=len), truncation=True, max_length=WINDOW)


def roberta_in_onnx(sample: list[str]) -> Callable[[list[str]], object]:
    """The same RoBERTa in int8, exported and run as well as Hubbub's own model is."""
    from transformers import AutoModel

    from hubbub.models.encoder import Encoder
    from recipes import graph, teacher

    with TemporaryDirectory() as folder:
        ids = teacher.tokenise(pl.Series(sample), WINDOW).to_frame()
        graph.export(
            AutoModel.from_pretrained(teacher.PRETRAINED, add_pooling_layer=False),
            ids,
            Path(folder, "roberta.onnx"),
        )
        encoder = Encoder(Path(folder, "roberta.onnx"))
    return lambda texts: encoder(teacher.tokenise(pl.Series(texts), WINDOW).to_list())
