"""The feeling towards a name."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from hubbub.models import shipped
from hubbub.models.heads import Prediction
from hubbub.models.mentions import Mentions


def feelings(named: Sequence[tuple[Mentions, int]]) -> Prediction:
    """For each post and a topic that it names. Only the accurate model can tell.

    A post that is addressed to its one topic is about it throughout, so its own sentiment is
    taken. The target head would look at the words beside the name, and miss most complaints.
    """
    addressed = [post.is_addressed_to(topic) for post, topic in named]
    pairs = zip(named, addressed, strict=True)
    texts = [post.text if is_whole else post.as_target(topic) for (post, topic), is_whole in pairs]
    logits = shipped.logits(pl.Series(texts, dtype=pl.String))
    whole, near = (Prediction.of_head(head, logits) for head in ("sentiment", "target"))
    chances = np.where(np.array(addressed)[:, None], whole.probabilities, near.probabilities)
    return Prediction(near.classes, chances)
