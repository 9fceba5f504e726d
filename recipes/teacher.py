"""The teacher: RoBERTa-base, fine-tuned on the labelled sets."""

from pathlib import Path

import polars as pl
import torch
from tokenizers import Tokenizer

from hubbub.models.algebra import affine
from hubbub.models.cleaning import clean
from hubbub.models.encoder import Encoder
from recipes import graph
from recipes.answers import Model
from recipes.corpus import WRITTEN, Corpus
from recipes.emoji import GLOSSES
from recipes.network import Network, Schedule, batches, class_loss, fit, padded

PRETRAINED = "FacebookAI/roberta-base"
LAYERS = 10  # The top two mostly serve the masked-word task.
FROZEN_LAYERS = 2
WINDOW = 64
BATCH = 48

BROAD = {
    "sentiment/tweeteval_sentiment": 0.5,
    "sentiment/airline": 1,
    "opinion/fact_opinion": 1,
    "sentiment/goemotions": 0.2,
    "sentiment/tweet_sentiment_extraction": 0.2,
    "sentiment/sentistrength_twitter": 0.6,
    "sentiment/gop_debate": 0.6,
    "sentiment/apple": 0.5,
    "sentiment/financial_news_tweets": 0.25,
    "sentiment/vader_ground_truth": 0.4,
    "sentiment/tweeteval_emotion": 0.6,
    "sentiment/complaints": 1,
}
CLOSE = {
    "sentiment/airline": 1,
    "opinion/fact_opinion": 1,
    WRITTEN: 2,
    "sentiment/goemotions": 0.1,
    "sentiment/tweet_sentiment_extraction": 0.05,
    "sentiment/financial_news_tweets": 0.08,
}


def tokenise(texts: pl.Series, window: int = WINDOW) -> pl.Series:
    tokenizer = Tokenizer.from_pretrained(PRETRAINED)
    tokenizer.enable_truncation(window)
    glosses = {emoji: f" ({gloss})" for emoji, gloss in GLOSSES.items()}
    cleaned = pl.select(" " + clean(pl.lit(texts)).str.replace_many(glosses)).to_series()
    return pl.Series("ids", [row.ids for row in tokenizer.encode_batch_fast(cleaned.to_list())])


def train(corpus: Corpus, work: Path) -> Network:
    """Learn from every set at a steady rate, then settle on the sets closest to the job."""
    torch.manual_seed(0)
    network = Network(PRETRAINED, layers=LAYERS)
    network.encoder.embeddings.requires_grad_(False)
    network.encoder.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
    optimiser = torch.optim.AdamW(
        [{"params": network.encoder.parameters()}, {"params": network.heads.parameters()}],
        betas=(0.9, 0.99),
        fused=True,
    )

    def stage(name: str, examples: pl.DataFrame, schedule: Schedule) -> None:
        optimiser.param_groups[0]["lr"], optimiser.param_groups[1]["lr"] = 3.5e-5, 5e-4
        fit(
            network,
            optimiser,
            batches(examples.with_columns(tokenise(examples["text"])), BATCH, seed=0),
            loss=lambda batch: class_loss(network(*padded(batch["ids"])), batch),
            schedule=schedule,
            checkpoint=work / f"teacher-{name}.pt",
        )

    broad = corpus.mix(BROAD, seed=0)
    stage("broad", broad, lambda progress: min(progress / 0.06, 1))
    unseen = corpus.examples("sentiment/tweeteval_sentiment").join(
        broad, on="text", how="anti", maintain_order="left"
    )
    close = pl.concat([unseen, corpus.mix(CLOSE, seed=1)], how="diagonal")
    stage("close", close, lambda progress: 1 - progress)
    return network


def quantised(network: Network, sample: pl.Series, work: Path) -> Model:
    """The teacher as a function from texts to logits, at twice the speed of PyTorch."""
    graph.export(network.encoder, tokenise(sample).to_frame(), work / "teacher.onnx")
    encoder, heads = Encoder(work / "teacher.onnx"), network.head_weights()
    return lambda texts: affine(encoder(tokenise(texts).to_list()), heads)
