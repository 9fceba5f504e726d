"""The accurate model: MiniLM, taught by the teacher's answers and the labelled sets."""

from pathlib import Path

import polars as pl
import torch
from tokenizers import Tokenizer

from hubbub.models.accurate import LABELS_GRAPH, MEANING_GRAPH, TOKENIZER, token_ids
from hubbub.models.cleaning import clean
from hubbub.models.folders import replacing, save_model
from recipes import answers, graph, targets, vocabulary
from recipes.corpus import WRITTEN, Corpus, resample
from recipes.network import Network, Schedule, batches, class_loss, fit, padded

LAYERS = 6
BATCH = 64
RATE = 1.5e-4
# Seen again in the closing stage: the sets nearest the job, and a little of everything.
AGAIN = {
    "sentiment/tweeteval_sentiment": 0.7,
    "sentiment/airline": 1.5,
    "opinion/fact_opinion": 2,
    WRITTEN: 3,
}
AGAIN_OF_THE_REST = 0.25


def tokenised(examples: pl.DataFrame, tokenizer: Tokenizer) -> pl.DataFrame:
    cleaned = examples.select(clean(pl.col("text"))).to_series()
    return examples.with_columns(ids=pl.Series(token_ids(tokenizer, cleaned)))


def pretrained(tokenizer: Tokenizer) -> Network:
    torch.manual_seed(0)
    network = Network(vocabulary.PRETRAINED, layers=LAYERS)
    vocabulary.extend_embeddings(network.encoder, tokenizer)
    return network


def train(corpus: Corpus, taught: pl.DataFrame, work: Path) -> Network:
    """One pass over everything at a steady rate, then a closing stage in which the rate falls."""
    tokenizer = vocabulary.build_tokenizer()
    network = pretrained(tokenizer)
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.99), fused=True)

    def stage(name: str, parts: list[pl.DataFrame], schedule: Schedule) -> None:
        optimiser.param_groups[0]["lr"] = RATE
        examples = tokenised(pl.concat(parts, how="diagonal"), tokenizer)
        fit(
            network,
            optimiser,
            batches(examples, BATCH, seed=0),
            loss=lambda batch: class_loss(network(*padded(batch["ids"])), batch),
            schedule=schedule,
            checkpoint=work / f"student-{name}.pt",
        )

    marked = targets.examples(corpus).sample(fraction=1, shuffle=True, seed=0)
    half = len(marked) // 2
    stage("broad", [taught, marked[:half]], lambda done: min(done / 0.03, 1 - done / 2))
    again = [
        resample(rows, AGAIN.get(source, AGAIN_OF_THE_REST), seed=0)
        for (source,), rows in taught.group_by("source", maintain_order=True)
    ]
    run_together = resample(answers.with_hashtags_run_together(taught), 0.3, seed=0)
    stage("close", [*again, run_together, marked[half:]], lambda done: (1 - done) / 2)
    return network


def export(network: Network, sample: pl.DataFrame, folder: Path) -> None:
    """Write the model's folder. `sample` has the texts that fix the quantisation scales."""
    tokenizer = vocabulary.build_tokenizer()
    sample = tokenised(sample, tokenizer)
    with replacing(folder) as draft:
        save_model(draft, {"method": "accurate"}, {"output": network.head_weights()})
        tokenizer.save(str(draft / TOKENIZER), pretty=False)
        graph.export(network.encoder, sample, draft / LABELS_GRAPH)
        # The embedding comes from the untouched encoder: it loses nothing to the other heads, and
        # users' own models, which stand on it, outlive every retraining.
        graph.export(pretrained(tokenizer).encoder, sample, draft / MEANING_GRAPH)
