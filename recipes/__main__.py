"""Rebuild the shipped models: `python -m recipes DATA`. Run it again to resume."""

import logging
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np
import polars as pl
import typer

from hubbub.models.accurate import AccurateModel
from hubbub.models.fast import FastModel
from hubbub.models.folders import CARD, SHIPPED, load_model, save_model
from hubbub.models.pieces import Pieces
from recipes import answers, calibration, cards, english, fast, korean, pools, student, teacher
from recipes.corpus import Corpus

WORK = Path.home() / ".cache" / "hubbub-recipes"
SCALE_SAMPLE = 1000  # Posts that fix the quantisation scales.
OTHER_LANGUAGES = {"ko": korean}

How = Callable[[np.ndarray, Corpus, answers.Model], np.ndarray]  # To calibrate an output layer.


def main(
    data: Annotated[Path, typer.Argument(help="The folder of public data sets.")],
    work: Annotated[Path, typer.Option(help="Where checkpoints go.")] = WORK,
    output: Annotated[Path, typer.Option(help="Where the models go.")] = SHIPPED,
    commercial: Annotated[
        bool, typer.Option("--commercial", help="Leave out the non-commercial sets.")
    ] = False,
) -> None:
    """Train the teacher, distil it into the accurate model, and both into the fast one."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("recipes").setLevel(logging.INFO)
    corpus = Corpus(data, commercial)
    work = work / ("commercial" if commercial else "all")
    work.mkdir(parents=True, exist_ok=True)

    posts = answers.kept(work / "posts.parquet", lambda: pools.posts(corpus))
    taught = ask_teacher(corpus, posts.filter("for_teacher"), work)
    if not (work / "accurate").exists():
        network = student.train(corpus, taught, work)
        student.export(network, taught.sample(SCALE_SAMPLE, seed=0), work / "accurate")
    accurate = AccurateModel(work / "accurate")
    publish(corpus, accurate, work / "accurate", output, calibration.calibrate)

    def publish_fast(code: str, examples: pl.DataFrame, settings: fast.Settings, how: How) -> None:
        folder = work / f"fast-{code}"
        save_model(folder, {"method": "fast"}, fast.train(examples, settings))
        publish(corpus, FastModel(folder), folder, output, how)

    untaught = ask_student(corpus, accurate, posts.filter(~pl.col("for_teacher")), work)
    examples = fast.mix(taught, untaught, foreign=english.foreign_posts(corpus))
    publish_fast("en", examples, fast.Settings(), calibration.calibrate)
    for code, language in OTHER_LANGUAGES.items():
        publish_fast(code, language.examples(corpus), language.SETTINGS, language.calibrate)


def ask_teacher(corpus: Corpus, posts: pl.DataFrame, work: Path) -> pl.DataFrame:
    @cache
    def trained() -> answers.Model:
        sample = posts["text"].sample(SCALE_SAMPLE, seed=0)
        return teacher.quantised(teacher.train(corpus, work), sample, work)

    logits = answers.answer(posts["text"], lambda texts: trained()(texts), work / "teacher-answers")
    return answers.examples(corpus, posts.with_columns(logits))


def ask_student(
    corpus: Corpus, model: AccurateModel, posts: pl.DataFrame, work: Path
) -> pl.DataFrame:
    folder = work / "student-answers"
    logits = answers.answer(posts["text"], lambda texts: model.logits(Pieces.of(texts)), folder)
    return answers.examples(corpus, posts.with_columns(logits))


def publish(
    corpus: Corpus, model: AccurateModel | FastModel, source: Path, output: Path, how: How
) -> None:
    """Copy a model into `output`, calibrated and with its card."""
    config, arrays = load_model(source)
    weights = how(arrays["output"], corpus, lambda texts: model.logits(Pieces.of(texts)))
    folder = shutil.copytree(source, output / source.name, dirs_exist_ok=True)
    save_model(folder, config, {**arrays, "output": weights})
    (folder / CARD).write_text(cards.card(source.name, corpus), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
