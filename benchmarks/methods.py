"""The published methods beside their papers and the shipped models."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import hubbub
from benchmarks.common import DATA, print_table, rows, seconds
from hubbub import learn
from hubbub.posts import AIRLINE_REASONS, KINDS
from hubbub.spellings import respell
from hubbub.training import fitting
from hubbub.training.scores import Scores
from hubbub.training.selection import Selection

Line = tuple[object, ...]

SHIPPED = ("fast", "accurate")
LEXICONS = [
    DATA / f"lexicons/lexicon_{n}.parquet" for n in ("general_inquirer", "mpqa", "bing_liu")
]
TWEET_POOLS = ("support_customers", "sentiment140", "emoticon_tweets_2011", "tweeteval_emoji")
AIRLINE_PAPER = {
    "label": {"naive-bayes": 0.712, "svm": 0.796, "lexicon": 0.652, "cnn": 0.790, "maxent": None},
    "reason": {"naive-bayes": 0.576, "svm": 0.648, "cnn": 0.601},
}
BASELINES = [
    f"{classifier}:{inputs}"
    for inputs in ("words", "features", "both")
    for classifier in ("svm", "logistic", "xgboost", "random-forest")
]
PAPERS_TWEETS = 2268


def trial(
    method, examples, materials, test: pl.DataFrame, column: str
) -> tuple[Scores, float, float]:
    """A method's scores on `test`, the seconds of `train`, and the posts it labels a second."""
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        fitting.train(method, examples, materials, folder=Path(folder), is_distant=True)
        took = time.perf_counter() - start
        scores, rate = scored(test, column, examples.labels.name, model=folder)
    return scores, took, rate


def scored(test: pl.DataFrame, column: str, output: str, **options) -> tuple[Scores, float]:
    said = hubbub.label(test["text"], **options)[output].fill_null("none")
    rate = len(test) / seconds(lambda: hubbub.label(test["text"], **options))
    return Scores.of(test[column], said), rate


def accuracy(scores: Scores) -> float:
    return float(scores.overall()["accuracy"][0])


def airline() -> Iterator[Line]:
    yield "airline test", "method", "accuracy", "paper", "seconds to train", "posts/s"
    posts = rows("sentiment/airline")
    posts = posts.with_columns(
        reason=respell(posts["negativereason"], AIRLINE_REASONS).fill_null("none")
    )
    train, test = posts.filter(split="train"), posts.filter(split="test")
    pools = pl.concat(rows(f"unlabelled/pool_{name}")["text"] for name in TWEET_POOLS)
    materials = learn.materials(train["text"], unlabelled=pools, lexicon=LEXICONS)
    took = seconds(lambda: materials.word_vectors)
    yield f"{len(pools):,} unlabelled tweets", "skip-gram vectors", None, None, round(took), None
    for column, papers in AIRLINE_PAPER.items():
        task, output = ("sentiment",) * 2 if column == "label" else ("11 reasons", "reason")
        examples, _ = Selection(label=column).examples(train)
        for method, paper in papers.items():
            scores, took, rate = trial(method, examples, materials, test, column)
            yield task, method, accuracy(scores), paper, round(took), rate
        for model in SHIPPED:
            scores, rate = scored(test, column, output, model=model, reasons="airline")
            yield task, f"shipped, {model}", accuracy(scores), None, None, rate


def distant() -> Iterator[Line]:
    yield "TweetEval test", "accuracy", "chance", "distance", "seconds to train", "posts/s"
    selection, test = (
        Selection(distant=True, lang="en"),
        rows("sentiment/tweeteval_sentiment", "test"),
    )
    posts = pl.concat(
        rows(f"unlabelled/pool_{n}").select("text")
        for n in ("emoticon_tweets_2011", "crisislex_t6")
    )
    examples, _ = selection.examples(posts)
    news = rows("unlabelled/pool_business_news")["text"]

    def figures(scores: Scores) -> list[float]:
        return [float(scores.overall()[m][0]) for m in ("accuracy", "chance", "sphere_distance")]

    yield "the paper, on its own tweets", 0.6, 0.38, 0.057, None, None
    for name, facts in [
        ("maxent", None),
        ("hierarchical, news", news),
        ("hierarchical, kind head", None),
    ]:
        materials = learn.materials(selection.texts(posts), facts=facts)
        scores, took, rate = trial(name.partition(",")[0], examples, materials, test, "label")
        yield f"{name}, {len(examples):,} distant labels", *figures(scores), round(took), rate
    examples, _ = Selection(label="label").examples(rows("sentiment/tweeteval_sentiment", "train"))
    scores, took, rate = trial("hierarchical", examples, materials, test, "label")
    yield "hierarchical, people's labels", *figures(scores), round(took), rate


def facts() -> Iterator[Line]:
    """Each set is cut to the size of the paper's."""
    yield "ten folds", "fact_opinion", "p", "climate_news_opinion", "p", "seconds a fold"
    is_news = pl.col("label").replace({"news": "fact", "pro": "opinion", "anti": "opinion"})
    clues = rows("lexicons/lexicon_mpqa").filter(strength="strongsubj")["text"]
    tables, tests = [], []
    for name in ("fact_opinion", "climate_news_opinion"):
        posts = rows(f"opinion/{name}").with_columns(is_news).filter(pl.col("label").is_in(KINDS))
        tests.append(posts.filter(split="test"))
        kept, labels, _ = Selection(label="label", filter=True).labelled(
            posts.filter(split="train")
        )
        train = kept.with_columns(labels).sample(min(PAPERS_TWEETS, len(kept)), seed=0)
        runs = [
            (["two-branch", *BASELINES, "sentistrength"], DATA / "lexicons/lexicon_afinn.parquet"),
            ("opinionfinder", dict.fromkeys(clues, 1)),
        ]
        tables.append(
            pl.concat(hubbub.evaluate(train, label="label", method=m, lexicon=x) for m, x in runs)
        )
    for first, second in zip(*(table.to_dicts() for table in tables), strict=True):
        figures = (row[measure] for row in (first, second) for measure in ("accuracy", "p_value"))
        yield first["method"], *figures, first["seconds_to_fit"]
    for model in SHIPPED:
        first, second = (accuracy(scored(test, "label", "kind", model=model)[0]) for test in tests)
        yield f"shipped, {model}, on the test split", first, None, second, None, None


def kinds() -> Iterator[Line]:
    yield "fact_opinion test", "accuracy", "seconds to train", "posts/s"
    posts = rows("opinion/fact_opinion").filter(pl.col("label").is_in(KINDS))
    train, test = posts.filter(split="train"), posts.filter(split="test")
    examples, _ = Selection(label="label").examples(train)
    for method in ("two-branch", "logistic:both", "logistic:words", "svm:both"):
        scores, took, rate = trial(method, examples, learn.materials(train["text"]), test, "label")
        yield method, accuracy(scores), took, rate
    for model in SHIPPED:
        scores, rate = scored(test, "label", "kind", model=model)
        yield f"shipped, {model}", accuracy(scores), None, rate


def metadata() -> Iterator[Line]:
    yield "checkthat2020_claims, ten folds", "with the authors' metadata", "without"
    posts = rows("opinion/checkthat2020_claims", "train")
    tables = [
        hubbub.evaluate(table, label="label", method="two-branch,logistic:both,logistic:features")
        for table in (posts, posts.select("text", "label"))
    ]
    yield from zip(tables[0]["method"], *(table["accuracy"] for table in tables), strict=True)


PARTS = {part.__name__: part for part in (airline, distant, facts, kinds, metadata)}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        lines = PARTS[part]()
        print_table(next(lines), lines)
