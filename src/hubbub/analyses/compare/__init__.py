"""Rivals: which one each post prefers, how the crowd divides, and who wins on what."""

from hubbub.analyses.compare.comparison import Comparison, compare
from hubbub.analyses.compare.methods import Judge

__all__ = ["Comparison", "Judge", "compare"]
