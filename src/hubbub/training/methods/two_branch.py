"""The fact and opinion paper's network: cues and words meet in a hidden layer."""

import polars as pl
import torch
from torch import Tensor, nn

from hubbub.errors import HubbubError
from hubbub.models.pieces import Indices
from hubbub.models.scorers.bags import Bag
from hubbub.models.scorers.networks import TwoBranch
from hubbub.training.examples import Examples
from hubbub.training.methods.baselines import single_words
from hubbub.training.methods.descent import descend, with_bias
from hubbub.training.methods.method import Fit, Materials

UNITS = (100, 200)  # For the cues, and for the words.
DROPOUT = 0.5


class Network(nn.Module):
    def __init__(self, bags: list[Bag], prepared: pl.DataFrame) -> None:
        super().__init__()
        self.bags, self.inputs = bags, [bag.matrix(prepared) for bag in bags]
        self.cues, self.words = (
            nn.Linear(matrix.shape[1], units)
            for matrix, units in zip(self.inputs, UNITS, strict=True)
        )
        self.dropout = nn.Dropout(DROPOUT)
        self.output = nn.Linear(sum(UNITS), 1)

    def forward(self, rows: Indices) -> Tensor:
        hidden = [
            branch(torch.from_numpy(matrix[rows].toarray())).relu()
            for branch, matrix in zip((self.cues, self.words), self.inputs, strict=True)
        ]
        # Softmax over 0 and a margin is that margin's sigmoid.
        return nn.functional.pad(self.output(self.dropout(torch.cat(hidden, dim=1))), (1, 0))

    def scorer(self) -> TwoBranch:
        return TwoBranch(
            self.bags, [with_bias(self.cues), with_bias(self.words)], with_bias(self.output)
        )


def learn(examples: Examples, materials: Materials) -> Fit:
    if len(examples.classes) != 2:
        raise HubbubError(
            f"The method two-branch tells two classes apart, and '{examples.labels.name}' has "
            f"{len(examples.classes)}. Leave the others out with --ignore."
        )
    bags = [Bag(cues=materials.cues), Bag(single_words(examples))]
    network, curve = descend(lambda: Network(bags, examples.posts), examples, rate=1e-3)
    return Fit(network.scorer(), examples.classes, curve=curve)
