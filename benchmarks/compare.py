"""`hubbub compare`, and the feeling towards a name: `python -m benchmarks.compare [PART...]`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from sklearn.metrics import f1_score

import hubbub
from benchmarks.common import HUBBUB, print_table, rows, run

Line = tuple[object, ...]

METHODS = {
    "default": {},
    "default, crowd at 0.25": {"crowd_weight": 0.25},
    "default, crowd at 0.5": {"crowd_weight": 0.5},
    "social": {"method": "social"},
    "targets": {"method": "targets"},
    "personal": {"method": "personal"},
}
TARGET_SETS = {
    "dong2014": (0.75, "BERT-base 0.78"),
    "semeval14_laptops": (None, None),
    "semeval14_restaurants": (None, None),
}
TOPICS = ("iPhone,iOS", "Android,Galaxy,Pixel")


def preferences() -> Iterator[Line]:
    test = rows("targets/compsent19", "test")
    for name, options in METHODS.items():
        prefers = hubbub.compare(test, pair_columns=("a", "b"), **options)["prefers"]
        said = pl.select(
            pl.when(prefers == test["a"])
            .then(pl.lit("better"))
            .when(prefers == test["b"])
            .then(pl.lit("worse"))
            .otherwise(pl.lit("none"))
        ).to_series()
        is_default, scored = not options, f"CompSent-19, {name}"
        accuracy = (said == test["label"]).mean()
        (worse,) = f1_score(test["label"], said, labels=["worse"], average=None)
        weighted = f1_score(test["label"], said, average="weighted")
        yield f"{scored}: accuracy", accuracy, 0.88 if is_default else None, "always none 0.73"
        yield f"{scored}: F1 on worse", worse, 0.6 if is_default else None, "its authors 0.42"
        yield f"{scored}: weighted F1", weighted, None, "its authors 0.85"
        if is_default:
            swapped = hubbub.compare(test, pair_columns=("b", "a"))["prefers"]
            yield f"{scored}: same in both orders", (swapped == prefers).mean(), 1.0, None


def targets() -> Iterator[Line]:
    for name, (target, peer) in TARGET_SETS.items():
        labelled = hubbub.label(rows(f"targets/{name}", "test"), target_column="target")
        right = labelled["target_sentiment"].eq_missing(labelled["label"])
        yield f"{name}: accuracy", right.mean(), target, peer
    handle = pl.col("text").str.extract(r"(?i)@(united|jetblue|\w+air|usairways|virginamerica)\b")
    airline = rows("sentiment/airline", "test").with_columns(target=handle)
    said = hubbub.label(airline, target_column="target")["target_sentiment"]
    yield (
        "airline handles: accuracy",
        said.eq_missing(airline["label"]).mean(),
        None,
        None,
    )


def korean() -> Iterator[Line]:
    """A post that gets no label counts as wrong."""
    films = hubbub.label(rows("korean/ko_nsmc_test"), model="fast")
    is_positive = films["p_positive"] > films["p_negative"]
    right = is_positive.eq_missing(films["label"] == "positive")
    yield "NSMC, fast model: accuracy", right.mean(), 0.87, "TF-IDF 0.86, KoELECTRA 0.91"

    food = rows("korean/ko_food_absa", "test").with_columns(rival=None)
    felt = hubbub.compare(food, pair_columns=("target", "rival"))["sentiment_target"]
    yield "ko_food_absa, social: accuracy", felt.eq_missing(food["label"]).mean(), None, None
    polar = (felt == food["label"]).filter((felt != "neutral") & (food["label"] != "neutral"))
    yield "ko_food_absa, social: right sign", polar.mean(), None, "the paper's tweets 0.75"


def speed() -> Iterator[Line]:
    """Distinct posts, since the model reads a repeated one only once."""
    named = pl.col("text").str.contains(rf"(?i)\b({'|'.join(TOPICS).replace(',', '|')})\b")
    sets = ("targets/reddit_iphone_android", "sentiment/sxsw_brands", "unlabelled/pool_reddit_2013")
    texts = pl.concat(rows(name).select("text") for name in sets).unique(maintain_order=True)
    posts = pl.concat([texts.filter(named).head(10_000), texts.filter(~named).tail(90_000)])
    with TemporaryDirectory() as folder:
        source = Path(folder, "posts.csv")
        posts.sample(fraction=1, shuffle=True, seed=0).write_csv(source)
        command = (*HUBBUB, "compare", source, *(f"--topic={topic}" for topic in TOPICS))
        runs = {
            "every post written": ("-o", Path(folder, "out.csv")),
            "summary with aspects": (),
            "social, summary with aspects": ("--method", "social"),
        }
        for name, options in runs.items():
            yield f"100,000 posts, {name}: seconds", run(*command, *options)[0], "under 20", None


PARTS = {part.__name__: part for part in (preferences, targets, korean, speed)}


def main(*names: str) -> None:
    lines = (line for name in names or PARTS for line in PARTS[name]())
    print_table(("measure", "Hubbub", "target", "for comparison"), lines)


if __name__ == "__main__":
    main(*sys.argv[1:])
