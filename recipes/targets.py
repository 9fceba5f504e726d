"""Examples for the heads that judge a named target, or one rival against another."""

import polars as pl

from hubbub.models.mentions import Mentions
from recipes.corpus import Corpus, one_hot, resample

TARGET_SETS = {
    "targets/dong2014": 2,
    "targets/semeval14_laptops": 2,
    "targets/semeval14_restaurants": 1.5,
    "targets/mams": 0.5,
    "targets/semeval_topic_5pt": 0.25,
}
COMPARISONS = "targets/compsent19"
WRITTEN = "written/rivals"
WRITTEN_TIMES = 5
STATED_TIMES = 3  # Most comparisons state no preference; the few that do are the ones to learn.


def target_examples(rows: pl.DataFrame) -> pl.DataFrame:
    rows = rows.rename({"topic": "target"}, strict=False)
    pairs = rows.select("text", "target").fill_null("").rows()
    texts = [Mentions.of(text, (name,)).as_target(0) for text, name in pairs]
    marked = rows.select(text=pl.Series(texts, dtype=pl.String), target="label")
    return marked.drop_nulls().with_columns(one_hot("target"))


def preference_examples(rows: pl.DataFrame) -> pl.DataFrame:
    """Each comparison in both orders, so that the order of the names cannot decide."""
    rows = rows.select("text", "a", "b", "label")
    opposite = pl.col("label").replace({"better": "worse", "worse": "better"})
    rows = pl.concat([rows, rows.select("text", a="b", b="a", label=opposite)])
    texts = [Mentions.of(text, (a,), (b,)).as_rivals(0, 1) for text, a, b, _ in rows.rows()]
    marked = rows.select(text=pl.Series(texts), preference="label")
    return marked.drop_nulls().with_columns(one_hot("preference"))


def examples(corpus: Corpus) -> pl.DataFrame:
    targets = [
        resample(target_examples(corpus.rows(name)), amount, seed=0)
        for name, amount in TARGET_SETS.items()
    ]
    comparisons = corpus.rows(COMPARISONS)
    stated = [comparisons.filter(pl.col("label") != "none")] * (STATED_TIMES - 1)
    written = corpus.rows(WRITTEN)
    verdict = pl.col("preferred").replace({"a": "better", "b": "worse", "neither": "none"})
    social = [preference_examples(written.with_columns(label=verdict))] + [
        target_examples(written.select("text", target=side, label=f"towards_{side}"))
        for side in "ab"
    ]
    preferences = preference_examples(pl.concat([comparisons, *stated]))
    return pl.concat([*targets, preferences, *social * WRITTEN_TIMES], how="diagonal")
