"""A pretrained encoder with Hubbub's heads, and the loop that trains it."""

import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn
from transformers import AutoModel

from hubbub.models.heads import HEADS
from hubbub.training.methods.descent import with_bias

log = logging.getLogger(__name__)
CHECKPOINT_EVERY_SECONDS = 240

Schedule = Callable[[float], float]  # From a stage's progress to the share of the full rate.


class Network(nn.Module):
    """Linear heads over the mean of an encoder's token states."""

    def __init__(self, pretrained: str, *, layers: int) -> None:
        super().__init__()
        # Dropout costs a fifth of a step on a CPU, and few examples are seen twice.
        self.encoder = AutoModel.from_pretrained(
            pretrained,
            num_hidden_layers=layers,
            add_pooling_layer=False,
            attn_implementation="eager",  # The fused kind is slow to train in bf16 on a CPU.
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        width = self.encoder.config.hidden_size
        self.heads = nn.ModuleDict(
            {head: nn.Linear(width, len(classes)) for head, classes in HEADS.items()}
        )

    def forward(self, ids: Tensor, mask: Tensor) -> dict[str, Tensor]:
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(ids, attention_mask=mask).last_hidden_state
        pooled = (states.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return {head: layer(pooled) for head, layer in self.heads.items()}

    def head_weights(self) -> np.ndarray:
        return np.hstack([with_bias(layer) for layer in self.heads.values()])


def dense(column: pl.Series) -> Tensor:
    """An array column as a matrix, with zeros for nulls."""
    return torch.from_numpy(np.nan_to_num(column.to_numpy())).float()


def padded(ids: pl.Series) -> tuple[Tensor, Tensor]:
    """Token ids as one matrix, and the mask of the real ones."""
    rows = [torch.tensor(row) for row in ids.to_list()]
    matrix = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
    return matrix.clamp(min=0), (matrix >= 0).long()


def batches(examples: pl.DataFrame, size: int, *, seed: int) -> list[pl.DataFrame]:
    """Shuffled batches of similar length, so that little is spent on padding."""
    shuffled = examples.sample(fraction=1, shuffle=True, seed=seed)
    by_length = shuffled.sort(pl.col("ids").list.len(), maintain_order=True)
    slices = list(by_length.iter_slices(size))
    return [slices[index] for index in np.random.default_rng(seed).permutation(len(slices))]


def class_loss(outputs: dict[str, Tensor], batch: pl.DataFrame) -> Tensor:
    """Cross-entropy against the class weights of every head that the batch teaches."""
    logits = outputs | {"sentiment": outputs["sentiment"] + dense(batch["offset"])}
    losses = [
        nn.functional.cross_entropy(logits[head], dense(batch[head]))
        for head in HEADS
        if head in batch.columns and head in logits
    ]
    return torch.stack(losses).sum()


def fit(
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    steps: Sequence[pl.DataFrame],
    *,
    loss: Callable[[pl.DataFrame], Tensor],
    schedule: Schedule,
    checkpoint: Path,
) -> None:
    """Take one step a batch, resuming from `checkpoint`."""
    rates = [group["lr"] for group in optimiser.param_groups]
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["done"]
    saved, losses = time.monotonic(), []
    for step in range(done, len(steps)):
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * schedule((step + 0.5) / len(steps))
        value = loss(steps[step])
        value.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(value.item())
        if len(losses) == 50:
            log.info("%s %d/%d: loss %.3f", checkpoint.stem, step + 1, len(steps), np.mean(losses))
            losses.clear()
        if time.monotonic() - saved > CHECKPOINT_EVERY_SECONDS or step + 1 == len(steps):
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save(state | {"done": step + 1}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            saved = time.monotonic()
