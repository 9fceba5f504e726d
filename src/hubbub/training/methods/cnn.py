"""The convolutional network of Yuan, Zhong and Huang, over fixed skip-gram vectors."""

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn

from hubbub.models.pieces import Indices
from hubbub.models.scorers.networks import Convolution
from hubbub.models.scorers.words import Numbered
from hubbub.training.examples import Examples
from hubbub.training.methods.descent import descend, with_bias
from hubbub.training.methods.method import Fit, Materials
from hubbub.training.word_vectors import WordVectors

HEIGHTS = (2, 3, 4)
FILTERS = 10
HIDDEN = 20
MOST_WORDS = 100  # Of a training post.
DROPOUT = 0.1


class Network(nn.Module):
    def __init__(self, words: pl.Series, known: WordVectors, classes: int) -> None:
        super().__init__()
        words = words.list.head(MOST_WORDS)
        self.known, self.lengths = known, words.list.len().to_numpy().astype(np.int64)
        self.ids = np.zeros((len(words), self.lengths.max() + max(HEIGHTS)), np.int32)
        is_word = np.arange(self.ids.shape[1]) < self.lengths[:, None]
        self.ids[is_word] = Numbered.of(words, known.words).ids
        self.vectors = torch.from_numpy(np.pad(known.vectors, ((1, 0), (0, 0))))
        width = known.vectors.shape[1]
        self.filters = nn.ModuleList(nn.Conv1d(width, FILTERS, height) for height in HEIGHTS)
        self.dropout = nn.Dropout(DROPOUT)
        self.hidden = nn.Linear(FILTERS * len(HEIGHTS), HIDDEN)
        self.output = nn.Linear(HIDDEN, classes)

    def forward(self, rows: Indices) -> Tensor:
        longest = max(self.lengths[rows].max(), 1)
        inputs = self.vectors[self.ids[rows, : longest + max(HEIGHTS)]].transpose(1, 2)
        maps = torch.cat([bank(inputs)[..., :longest] for bank in self.filters], dim=1)
        starts_at_a_word = torch.from_numpy(np.arange(longest) < self.lengths[rows, None, None])
        peaks = (maps.relu() * starts_at_a_word).amax(dim=2)
        logits: Tensor = self.output(self.hidden(self.dropout(peaks)).sigmoid())
        return logits

    @torch.no_grad()
    def scorer(self) -> Convolution:
        banks = [bank for bank in self.filters if isinstance(bank, nn.Conv1d)]
        weights = torch.cat(
            [
                nn.functional.pad(bank.weight, (0, max(HEIGHTS) - bank.kernel_size[0]))
                for bank in banks
            ]
        )
        return Convolution(
            self.known.words,
            torch.einsum("wd,fdp->pwf", self.vectors, weights).numpy(),
            torch.cat([bank.get_parameter("bias") for bank in banks]).numpy(),
            with_bias(self.hidden),
            with_bias(self.output),
        )


def learn(examples: Examples, materials: Materials) -> Fit:
    words, vectors = examples.posts["words"], materials.word_vectors
    network, curve = descend(
        lambda: Network(words, vectors, len(examples.classes)), examples, rate=2e-3
    )
    return Fit(network.scorer(), examples.classes, curve=curve)
