"""A trained transformer's answers on many texts, and the examples that they make."""

import logging
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from hubbub.models.algebra import softmax
from hubbub.models.heads import COLUMNS, POST_HEADS
from recipes.corpus import READINGS, WRITTEN, Corpus
from recipes.network import dense
from recipes.pools import ABOUT_AIRLINES

log = logging.getLogger(__name__)
SHARD = 20_000
GOLD_SHARE = 0.4  # Of an example's weight, where it has a label as well as the model's answer.
WRITTEN_SHARE = 0.8  # The written posts were made to be beyond doubt.
KIND_WEIGHT = 0.5


Model = Callable[[pl.Series], np.ndarray]


def kept(path: Path, make: Callable[[], pl.DataFrame]) -> pl.DataFrame:
    """The table at `path`, made first if an earlier run has not."""
    if not path.exists():
        make().write_parquet(path.with_suffix(".part"))
        path.with_suffix(".part").replace(path)
        log.info("wrote %s", path)
    return pl.read_parquet(path)


def answer(texts: pl.Series, model: Model, shards: Path) -> pl.Series:
    """The `logits` column, computed in shards that a rerun finds again."""
    shards.mkdir(exist_ok=True)

    def shard(at: int) -> pl.DataFrame:
        path = shards / f"{at}-of-{len(texts)}.parquet"
        return kept(path, lambda: pl.DataFrame({"logits": model(texts[at : at + SHARD])}))

    return pl.concat(map(shard, range(0, len(texts), SHARD)))["logits"]


def examples(corpus: Corpus, answered: pl.DataFrame) -> pl.DataFrame:
    """Class weights for each head from `logits`, mixed with the set's own label if it has one."""
    sets = [corpus.examples(name).with_columns(source=pl.lit(name)) for name in READINGS]
    table = answered.join(
        pl.concat(sets, how="diagonal"), on=["text", "source"], how="left", maintain_order="left"
    )
    logits = table["logits"].to_numpy().copy()
    logits[:, COLUMNS["sentiment"]] += dense(table["offset"]).numpy()
    is_written = (table["source"] == WRITTEN).to_numpy()[:, None]
    trust = np.where(is_written, WRITTEN_SHARE, GOLD_SHARE).astype(np.float32)
    weights = {}
    for head in POST_HEADS:
        gold = trust * dense(table[head]).numpy()
        said = softmax(logits[:, COLUMNS[head]])
        weights[head] = gold + (1 - gold.sum(axis=1, keepdims=True)) * said
    # Reasons matter for complaints to airlines. Elsewhere they are mostly noise.
    is_about_airlines = table["source"].is_in(ABOUT_AIRLINES).to_numpy()[:, None]
    weights["reason"] *= (0.1 + weights["sentiment"][:, :1]) * np.where(is_about_airlines, 1, 0.03)
    weights["kind"] *= KIND_WEIGHT
    return table.drop("logits").with_columns(**{h: pl.Series(w) for h, w in weights.items()})


def with_hashtags_run_together(examples: pl.DataFrame) -> pl.DataFrame:
    """Copies in which #WorstAirlineEver is #worstairlineever, with the answers for the original."""
    legible = examples.filter(pl.col("text").str.contains(r"#\w+[a-z][A-Z]"))
    return legible.with_columns(pl.col("text").str.to_lowercase())
