"""The forward passes of the two neural networks."""

import numpy as np
import polars as pl
from scipy.special import expit

from hubbub.models.algebra import affine
from hubbub.models.pieces import Floats
from hubbub.models.scorers.bags import Bag
from hubbub.models.scorers.linear import sparse_affine
from hubbub.models.scorers.scorer import Scorer
from hubbub.models.scorers.words import Numbered

_POSTS_AT_ONCE = 500  # Keeps their words' responses in the processor's cache.


class Convolution(Scorer, frozen=True, tag="convolution"):
    """Filters over word vectors, the maximum of each over a post, and a sigmoid layer.

    A filter is linear, so the vectors are folded into it: `responses` holds what each word adds to
    each filter from each place in a window. Row 0, for unknown words and padding, adds nothing.
    """

    words: list[str]
    responses: Floats  # Places by words by filters.
    bias: Floats
    hidden: Floats
    output: Floats

    def logits(self, prepared: pl.DataFrame) -> Floats:
        numbered = Numbered.of(prepared["words"], self.words)
        windows = [numbered.following(place) for place in range(len(self.responses))]
        peaks = np.zeros((len(prepared), len(self.bias)), np.float32)
        edges = np.searchsorted(numbered.posts, range(0, len(peaks), _POSTS_AT_ONCE))
        for part in map(slice, edges, [*edges[1:], None]):
            maps = sum(table[ids[part]] for table, ids in zip(self.responses, windows, strict=True))
            posts, starts = np.unique(numbered.posts[part], return_index=True)
            peaks[posts] = np.maximum.reduceat(maps + self.bias, starts).clip(0)
        return affine(expit(affine(peaks, self.hidden)), self.output)


class TwoBranch(Scorer, frozen=True, tag="two-branch"):
    """A ReLU layer for each bag, joined in one sigmoid output."""

    bags: list[Bag]
    branches: list[Floats]
    output: Floats

    def logits(self, prepared: pl.DataFrame) -> Floats:
        hidden = [
            sparse_affine(bag.matrix(prepared), weights).clip(0)
            for bag, weights in zip(self.bags, self.branches, strict=True)
        ]
        margin = affine(np.hstack(hidden), self.output)
        return np.hstack([np.zeros_like(margin), margin])
