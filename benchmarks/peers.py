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


@cache
def fasttext_on_all_cores() -> Peer:
    """fastText with word pairs, trained on TweetEval and airline. It predicts on one thread."""
    _fasttext_model()
    workers = os.cpu_count() or 1
    pool = ProcessPoolExecutor(workers, get_context("fork"))

    def predict(texts: list[str]) -> list[str]:
        spaced, size = _spaced(texts), len(texts) // (8 * workers) + 1
        parts = [spaced[at : at + size] for at in range(0, len(spaced), size)]
        return [label for part in pool.map(_fasttext_predict, parts) for label in part]

    return predict


def roberta(batch_size: int) -> Callable[[list[str]], object]:
    """RoBERTa-base in a `transformers` pipeline. Its head is untrained, so it is only timed."""
    from transformers import logging, pipeline

    logging.set_verbosity_error()
    classify = pipeline("text-classification", "FacebookAI/roberta-base", batch_size=batch_size)
    return lambda texts: classify(sorted(texts, key=len))


def roberta_in_onnx(sample: list[str]) -> Callable[[list[str]], object]:
    """The same RoBERTa in int8, exported and run as well as Hubbub's own model is."""
    from transformers import AutoModel

    from hubbub.models.encoder import Encoder
    from recipes import graph, teacher

    with TemporaryDirectory() as folder:
        ids = teacher.tokenise(pl.Series(sample)).to_frame()
        graph.export(
            AutoModel.from_pretrained(teacher.PRETRAINED, add_pooling_layer=False),
            ids,
            Path(folder, "roberta.onnx"),
        )
        encoder = Encoder(Path(folder, "roberta.onnx"))
    return lambda texts: encoder(teacher.tokenise(pl.Series(texts)).to_list())
