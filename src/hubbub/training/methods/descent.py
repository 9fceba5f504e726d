"""Train a small network until a held-back tenth of the examples stops gaining."""

from collections.abc import Callable
from copy import deepcopy
from typing import TypeVar

import numpy as np
import polars as pl
import torch
from torch import nn

from hubbub.models.pieces import Floats
from hubbub.training.examples import Examples

MOST_EPOCHS, PATIENCE = 40, 4
BATCH = 64
_FEWEST_STEPS = 30  # In an epoch. A handful of posts would otherwise never move the weights.

Network = TypeVar("Network", bound=nn.Module)


def descend(
    make: Callable[[], Network], examples: Examples, *, rate: float
) -> tuple[Network, pl.DataFrame]:
    """The network at its best epoch, and its learning curves. It maps row numbers to logits."""
    is_held_back = examples.folds(10) == 0
    taught, held_back = np.flatnonzero(~is_held_back), np.flatnonzero(is_held_back)
    targets, random = torch.tensor(examples.targets), np.random.default_rng(0)
    steps = min(len(taught), max(len(taught) // BATCH, _FEWEST_STEPS))
    curve: list[tuple[int, float, float, float]] = []
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        network = make()
        optimiser = torch.optim.Adam(network.parameters(), rate, fused=True)
        for epoch in range(1, MOST_EPOCHS + 1):
            network.train()
            training_loss = 0.0
            for rows in np.array_split(random.permutation(taught), steps):
                loss = nn.functional.cross_entropy(network(rows), targets[rows])
                optimiser.zero_grad()
                loss.backward()  # type: ignore[no-untyped-call]
                optimiser.step()
                training_loss += loss.item() / steps
            network.eval()
            with torch.no_grad():
                logits = torch.cat([network(rows) for rows in _batches(held_back)])
            error = (logits.argmax(1) != targets[held_back]).float().mean().item()
            loss = nn.functional.cross_entropy(logits, targets[held_back])
            curve.append((epoch, training_loss, loss.item(), error))
            best_epoch = min(curve, key=lambda row: row[2])[0]
            if best_epoch == epoch:
                best = deepcopy(network.state_dict())
            elif epoch - best_epoch == PATIENCE:
                break
    network.load_state_dict(best)
    columns = ["epoch", "training_loss", "held_back_loss", "held_back_error"]
    return network, pl.DataFrame(curve, columns, orient="row")


def with_bias(layer: nn.Linear) -> Floats:
    """A layer as one matrix, with the bias as its last row."""
    return torch.vstack([layer.weight.T, layer.bias]).detach().numpy()


def _batches(rows: np.ndarray) -> list[np.ndarray]:
    return np.array_split(rows, len(rows) // BATCH + 1)
