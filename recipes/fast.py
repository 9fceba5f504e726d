"""The fast model, fitted to the transformers' probabilities."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import polars as pl
import torch
from torch import nn

from hubbub.models.alphabet import build_alphabet
from hubbub.models.compiling import kernel
from hubbub.models.fast import (
    EVIDENCE_STEP,
    HIDDEN,
    OUTPUTS,
    VOTING_LANGUAGES,
    WIDTH,
    build_table,
    pool,
    row_of,
)
from hubbub.models.features import FAMILIES, extract_all
from hubbub.models.heads import COLUMNS, POST_HEADS
from hubbub.models.language import ENGLISH
from hubbub.models.pieces import Pieces
from hubbub.training.methods.descent import with_bias
from recipes import english
from recipes.answers import with_hashtags_run_together
from recipes.corpus import WRITTEN
from recipes.network import dense

BATCH = 256
LAYER_RATE = 1.5e-3
LIMIT = np.float32(0.5)  # Of a vector's numbers.
AGAIN = {"sentiment/airline": 3, "opinion/fact_opinion": 4, WRITTEN: 4}


class Settings(NamedTuple):
    vocabulary: int = 380_000  # As many as fit in 15 MB.
    epochs: int = 4
    rate: float = 0.03
    dropout: float = 0.1


@dataclass
class Bags:
    """The features of each text's first piece, end to end."""

    features: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, texts: pl.Series, alphabet: np.ndarray) -> Self:
        pieces = Pieces.of(texts)
        return cls(*extract_all(pieces.bounds[pieces.firsts], pieces.data, alphabet))


def mix(taught: pl.DataFrame, untaught: pl.DataFrame, *, foreign: pl.DataFrame) -> pl.DataFrame:
    """All the examples, and foreign posts, which teach nothing but their language."""
    again = [
        rows for source, times in AGAIN.items() for rows in [taught.filter(source=source)] * times
    ]
    shouted = taught.sample(fraction=0.03, seed=0).with_columns(pl.col("text").str.to_uppercase())
    others = foreign.with_columns(english=False)
    parts = [taught, untaught, *again, with_hashtags_run_together(taught), shouted, others]
    return pl.concat(parts, how="diagonal")


def choose_vocabulary(features: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The commonest hashes, in order so that they share cache lines, and each row's family."""
    counts = pl.Series("feature", features).value_counts().sort("count", "feature", descending=True)
    hashes = (
        counts.group_by(pl.col("feature") // FAMILIES, maintain_order=True)
        .agg(pl.sum("count"), family=pl.first("feature") % FAMILIES)
        .filter(pl.col("count") > 1)
        .sort("count", descending=True, maintain_order=True)
        .head(size)
    )
    families = np.concatenate([hashes["family"], np.arange(FAMILIES)])
    return hashes["feature"].to_numpy().astype(np.uint32), families


@kernel
def to_rows(features: np.ndarray, table: np.ndarray, known: int) -> None:
    for index, feature in enumerate(features):
        features[index] = row_of(feature, table, known)


@kernel
def _pool_batch(
    vectors: np.ndarray,
    rows: np.ndarray,
    offsets: np.ndarray,
    texts: np.ndarray,
    dropout: float,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pool each text's rows less a few dropped at random. Also returns the rows kept."""
    kept = np.empty((offsets[texts + 1] - offsets[texts]).sum(), np.int64)
    ends = np.zeros(len(texts) + 1, np.int64)
    pooled = np.empty((len(texts), 2 * WIDTH), np.float32)
    sums, peaks = np.empty(WIDTH, np.float32), np.empty(WIDTH, np.float32)
    for index, text in enumerate(texts):
        start = end = ends[index]
        for row in rows[offsets[text] : offsets[text + 1]]:
            kept[end] = row
            end += random.random() > dropout
        ends[index + 1] = end = max(end, start + 1)
        pool(vectors, kept, start, end, sums, peaks, pooled[index])
    return pooled, kept, ends


@kernel
def _update_vectors(
    vectors: np.ndarray,
    energy: np.ndarray,
    rows: np.ndarray,
    ends: np.ndarray,
    pooled: np.ndarray,
    gradient: np.ndarray,
    rate: float,
) -> None:
    """Adagrad by row, touching only the rows in the batch. The last column is not learned here."""
    step = np.zeros(WIDTH, np.float32)
    for text in range(len(pooled)):
        scale = np.float32(1 / np.sqrt(ends[text + 1] - ends[text]))
        size = (gradient[text] ** 2).mean() * scale**2
        for row in rows[ends[text] : ends[text + 1]]:
            for column in range(WIDTH):
                is_peak = vectors[row, column] >= pooled[text, WIDTH + column]
                step[column] = (
                    gradient[text, column] * scale + gradient[text, WIDTH + column] * is_peak
                )
            step[WIDTH - 1] = 0
            energy[row] += size
            pace = np.float32(rate / np.sqrt(energy[row]))
            for column in range(WIDTH):
                # Held in int8's range now, since the commonest rows would suffer most if cut later.
                vectors[row, column] = min(
                    max(vectors[row, column] - pace * step[column], -LIMIT), LIMIT
                )


def fit(
    bags: Bags, examples: pl.DataFrame, rows: int, settings: Settings
) -> tuple[np.ndarray, nn.Sequential]:
    """`bags` holds the examples' row numbers."""
    torch.manual_seed(0)
    torch.set_num_threads(1)  # Steps this small are slower on more.
    heads = [head for head in POST_HEADS if head in examples.columns]
    targets = torch.hstack([dense(examples[head]) for head in heads])
    offsets = torch.zeros(len(examples), OUTPUTS)
    if "offset" in examples.columns:
        offsets[:, COLUMNS["sentiment"]] = dense(examples["offset"])
    random = np.random.default_rng(0)
    vectors, energy = np.zeros((rows, WIDTH), np.float32), np.full(rows, 1e-3, np.float32)
    layers = nn.Sequential(nn.Linear(2 * WIDTH, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, OUTPUTS))
    optimiser = torch.optim.Adam(layers.parameters(), fused=True)
    taught = np.flatnonzero(targets.any(dim=1))
    order = np.concatenate([random.permutation(taught) for _ in range(settings.epochs)])
    for at in range(0, len(order), BATCH):
        texts, remaining = order[at : at + BATCH], 1 - at / len(order)
        pooled, kept, ends = _pool_batch(
            vectors, bags.features, bags.offsets, texts, settings.dropout, random
        )
        inputs = torch.from_numpy(pooled).requires_grad_()
        logits = layers(inputs) + offsets[texts]
        surprise = -torch.cat([logits[:, COLUMNS[h]].log_softmax(1) for h in heads], dim=1)
        (surprise * targets[texts]).sum().backward()
        gradient = inputs.grad.numpy()
        _update_vectors(vectors, energy, kept, ends, pooled, gradient, settings.rate * remaining)
        optimiser.param_groups[0]["lr"] = LAYER_RATE * remaining
        optimiser.step()
        optimiser.zero_grad()
    return vectors, layers


def train(examples: pl.DataFrame, settings: Settings) -> dict[str, np.ndarray]:
    """The model's arrays. `examples` has `text`, the heads' class weights, and maybe `english`."""
    alphabet = build_alphabet()
    bags = Bags.of(examples["text"], alphabet)
    hashes, families = choose_vocabulary(bags.features, settings.vocabulary)
    to_rows(bags.features, build_table(hashes), len(hashes))
    vectors, layers = fit(bags, examples, len(families), settings)

    step = np.full(WIDTH, LIMIT / 127)
    hidden = with_bias(layers[0])
    hidden[:-1] *= np.tile(step, 2)[:, None]
    hidden[[WIDTH - 1, 2 * WIDTH - 1]] = 0

    def counts(texts: pl.Series) -> np.ndarray:
        chosen = texts.fill_null(False).to_numpy().repeat(np.diff(bags.offsets))
        return np.bincount(bags.features[chosen], minlength=len(families))

    arrays = {}
    if "english" in examples.columns:
        language = counts(examples["english"]), counts(~examples["english"])
        vectors[:, -1], step[-1] = english.evidence(*language, families), EVIDENCE_STEP
        lang = examples["lang"].set(examples["english"].fill_null(False), ENGLISH)
        by_language = np.array([counts(lang == code) for code in VOTING_LANGUAGES])
        arrays["votes"] = english.votes(by_language, families)

    return arrays | {
        "alphabet": alphabet,
        "hashes": hashes,
        "vectors": np.rint(vectors / step).clip(-127, 127).astype(np.int8),
        "hidden": hidden,
        "output": with_bias(layers[2]),
    }
