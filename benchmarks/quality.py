"""The shipped models on the test sets, beside their peers: `python -m benchmarks.quality`."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import hubbub
from benchmarks import peers
from benchmarks.common import SHARED, print_table, rows
from hubbub.posts import AIRLINE_REASONS, KINDS, PROBABILITIES, SENTIMENTS
from hubbub.spellings import respell
from hubbub.training.scores import Scores

MODELS = ("accurate", "fast")
Line = tuple[object, ...]


def score(truth: pl.Series, predicted: pl.Series | list[str], measure: str = "accuracy") -> float:
    """A post that was skipped counts as wrong."""
    return float(Scores.of(truth, pl.Series(predicted).fill_null("skipped")).overall()[measure][0])


def calibration_error(truth: pl.Series, labelled: pl.DataFrame) -> float:
    """The mean gap between confidence and accuracy, over 15 equal bins."""
    table = labelled.select(
        sure=pl.max_horizontal(PROBABILITIES), right=pl.col("sentiment") == truth
    )
    bins = table.drop_nulls().group_by(bin=(pl.col("sure") * 15).floor())
    gaps = bins.agg(pl.len(), gap=(pl.col("sure") - pl.col("right")).sum().abs())
    return gaps["gap"].sum() / gaps["len"].sum()


def sentiment() -> Iterator[Line]:
    for name, measure in [
        ("tweeteval_sentiment", "macro_recall"),
        ("airline", "accuracy"),
        ("semeval2013_sms", "macro_recall"),
        ("dynasent", "macro_recall"),
    ]:
        test = rows(f"sentiment/{name}", "test").filter(pl.col("label").is_in(SENTIMENTS))
        truth, texts = test["label"], test["text"].to_list()
        ours = [hubbub.label(texts, model=model, reasons="airline") for model in MODELS]
        theirs = [peers.vader()(texts), peers.fasttext_on_all_cores()(texts)]
        figures = [score(truth, p, measure) for p in [*(o["sentiment"] for o in ours), *theirs]]
        yield f"{name}, {measure.replace('_', ' ')}", *figures, None
        if name == "tweeteval_sentiment":
            errors = (calibration_error(truth, labelled) for labelled in ours)
            yield f"{name}, calibration error", *errors, None, None, None
        if name == "airline":
            reasons = respell(test["negativereason"], AIRLINE_REASONS).fill_null("none")
            figures = [score(reasons, labelled["reason"].fill_null("none")) for labelled in ours]
            yield "airline reason, 11 classes, accuracy", *figures, None, None, None


def kinds() -> Iterator[Line]:
    test = rows("opinion/fact_opinion", "test").filter(pl.col("label").is_in(KINDS))
    figures = [score(test["label"], hubbub.label(test["text"], model=m)["kind"]) for m in MODELS]
    textblob = score(test["label"], peers.textblob_kinds(test["text"].to_list()))
    yield "fact_opinion, accuracy", *figures, None, None, textblob


def hard_cases() -> Iterator[Line]:
    lines = (SHARED / "hard_cases.jsonl").read_text(encoding="utf-8").splitlines()
    cases = pl.DataFrame(map(json.loads, lines))
    answers = [
        hubbub.label(cases["text"], model=model)
        .select(pl.when(skipped="language").then(pl.lit("not-english")).otherwise("sentiment"))
        .to_series()
        for model in MODELS
    ]
    answers.append(pl.Series(peers.vader()(cases["text"].to_list())))
    passed = [cases["expect"].eq_missing(a) | (cases["expect"] == "no-crash") for a in answers]
    yield f"hard cases passed, of {len(cases)}", *(right.sum() for right in passed), None, None


def languages() -> Iterator[Line]:
    labelled = hubbub.label(rows("sentiment/airline")["text"], model="fast")["skipped"].is_null()
    yield "airline tweets that get a label", f"{labelled.mean():.4f}", "0.995"
    foreign = {
        "umsab": ~pl.col("lang").is_in(["hi", "ar"]),
        "tweetlid": pl.col("label").is_in(["es", "pt", "ca", "gl", "eu"]),
    }
    for (name, keep), folder in zip(foreign.items(), ("sentiment", "language"), strict=True):
        posts = rows(f"{folder}/{name}", "test").filter(keep)
        labels = hubbub.label(posts["text"], model="fast")
        passing = labels["skipped"].is_null()
        named = labels["lang"] == posts["lang" if name == "umsab" else "label"]
        yield f"foreign {name} posts given the right `lang`", f"{named.mean():.4f}", ""
        yield f"foreign {name} posts that pass as English", f"{passing.mean():.4f}", "0.02"


def korean() -> Iterator[Line]:
    food = rows("korean/ko_food_absa", "test").group_by("text").agg(pl.col("label").unique())
    food = food.filter(pl.col("label").list.len() == 1).with_columns(pl.col("label").list.first())
    food = food.join(rows("korean/ko_food_absa", "train"), on="text", how="anti")
    sad, glad = (
        pl.col("emotions").str.contains(names)
        for names in (
            "불평/불만|짜증|화남/분노|안타까움/실망|슬픔",
            "기쁨|행복|감동/감탄|즐거움/신남|고마움",
        )
    )
    kote = rows("korean/ko_kote", "test").filter(sad ^ glad)
    kote = kote.with_columns(
        label=pl.when(glad).then(pl.lit("positive")).otherwise(pl.lit("negative"))
    )
    sets = {"NSMC": rows("korean/ko_nsmc_test"), "Korean food reviews": food, "KOTE": kote}
    for name, test in sets.items():
        test = test.filter(pl.col("label") != "neutral")
        said = hubbub.label(test["text"], model="fast")
        right = (said["p_positive"] > said["p_negative"]) == (test["label"] == "positive")
        target = "0.87" if name == "NSMC" else None
        yield f"{name}, positive against negative", right.fill_null(False).mean(), target


def banking() -> Iterator[Line]:
    train, test = rows("reasons/banking77", "train"), rows("reasons/banking77", "test")
    with TemporaryDirectory() as folder:
        five = train.sample(fraction=1, shuffle=True, seed=0).group_by("label").head(5)
        lines = [
            f'"{n}" = {json.dumps(t, ensure_ascii=False)}'
            for n, t in five.group_by("label").agg("text").rows()
        ]
        examples = Path(folder, "reasons.toml")
        examples.write_text("\n".join(lines), encoding="utf-8")
        found = hubbub.label(test["text"], reasons=examples, all_posts=True)["reason"]
        yield "Banking77 from five examples a class", score(test["label"], found), "0.72"

        start = time.perf_counter()
        hubbub.train(train, label="label", output=Path(folder, "model"))
        yield "Banking77, seconds to train", round(time.perf_counter() - start), "60"
        found = hubbub.label(test["text"], model=Path(folder, "model"))["label"]
        yield "Banking77, trained", score(test["label"], found), "0.92"


def main() -> None:
    header = ["test set", *MODELS, "VADER", "fastText", "TextBlob"]
    print_table(header, (line for part in (sentiment, kinds, hard_cases) for line in part()))
    others = (line for part in (languages, korean, banking) for line in part())
    print_table(["figure", "Hubbub", "target"], others)


if __name__ == "__main__":
    main()
