"""How each kind of trained model turns posts into logits. None of them needs an extra.

A scorer is plain data, saved field by field, so its tag and its fields are part of the folder
format. So is everything that feeds its weights, from the cleaning of a text on.
"""

from hubbub.models.scorers.embedding import Embedding
from hubbub.models.scorers.linear import Hierarchy, Linear
from hubbub.models.scorers.networks import Convolution, TwoBranch
from hubbub.models.scorers.word_lists import AnyClue, AverageScore, NetScore

__all__ = ["Embedding", "Saved"]

Saved = Embedding | Linear | Hierarchy | Convolution | TwoBranch | AverageScore | AnyClue | NetScore
