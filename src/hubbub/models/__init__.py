"""Text to labels."""

from hubbub.models.explaining import explain
from hubbub.models.labeller import Labeller
from hubbub.models.shipped import embed

__all__ = ["Labeller", "embed", "explain"]
