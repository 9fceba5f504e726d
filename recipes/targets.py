"""Examples for the heads that judge a named target, or one rival against another."""

import polars as pl

from hubbub.models.mentions import mark_rivals, mark_targets
from recipes.corpus import Corpus, one_hot, resample

TARGET_SETS = {
    "targets/dong2014": 2,
    "targets/semeval14_laptops": 2,
    "targets/semeval14_restaurants": 1.5,
    "targets/mams": 0.6,
    "targets/semeval_topic_5pt": 0.35,
}
COMPARISONS = "targets/compsent19"


def target_examples(corpus: Corpus, name: str, split: str = "train") -> pl.DataFrame:
    rows = corpus.rows(name, split).rename({"topic": "target"}, strict=False)
    marked = rows.select(mark_targets(rows["text"], rows["target"]), target="label")
    return marked.drop_nulls().with_columns(one_hot("target"))


def preference_examples(corpus: Corpus, split: str = "train") -> pl.DataFrame:
    """Each comparison in both orders, so that the order of the names cannot decide."""
    rows = corpus.rows(COMPARISONS, split).select("text", "a", "b", "label")
    opposite = pl.col("label").replace({"better": "worse", "worse": "better"})
    rows = pl.concat([rows, rows.select("text", a="b", b="a", label=opposite)])
    texts = [mark_rivals(*row) for row in rows.select("text", "a", "b").rows()]
    marked = rows.select(text=pl.Series(texts), preference="label")
    return marked.drop_nulls().with_columns(one_hot("preference"))


def examples(corpus: Corpus) -> pl.DataFrame:
    parts = [
        resample(target_examples(corpus, name), amount, seed=0)
        for name, amount in TARGET_SETS.items()
    ]
    # Most comparisons state no preference, and the few that do are the ones to learn from.
    preferences = preference_examples(corpus)
    stated = preferences.filter(pl.col("preference").arr.last() == 0)
    return pl.concat([*parts, preferences, stated, stated], how="diagonal")
