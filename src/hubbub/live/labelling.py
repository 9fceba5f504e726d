"""Labels in two passes: the fast model's at once, and the chosen model's as soon as it can."""

import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import polars as pl

from hubbub.analyses.compare import topics as naming
from hubbub.errors import HubbubError
from hubbub.live.store import LABELS, Store, packed
from hubbub.models import Labeller
from hubbub.models.folders import CARD, SHIPPED
from hubbub.models.labeller import AIRLINE
from hubbub.models.mentions import Topic
from hubbub.models.shipped import ACCURATE, FAST
from hubbub.narrowing import words_pattern
from hubbub.posts import LABEL_COLUMNS

_POSTS_A_TURN = 200  # Few enough that a new post never waits long behind a backlog.


class FirstPass:
    """Makes keyed posts ready for the store. `waiting` marks them for a second pass."""

    def __init__(self, *, airline: bool, topics: Sequence[Topic], waiting: bool) -> None:
        self._labeller = Labeller(FAST, reasons=AIRLINE if airline else None)
        self._topics, self._waiting = topics, waiting

    @classmethod
    def of(cls, store: Store) -> "FirstPass":
        """As the store's latest watcher would do it."""
        return cls(
            airline=store.setting("airline", False),
            topics=store.setting("topics", ()),
            waiting=store.setting("two_passes", False),
        )

    def __call__(self, posts: pl.DataFrame) -> pl.DataFrame:
        if posts.is_empty():
            return posts
        labelled = _labelled(packed(posts), self._labeller, self._topics)
        return labelled.with_columns(waiting=pl.lit(self._waiting or None, pl.Boolean))


class SecondPass:
    """The model and the reasons that the user chose."""

    def __init__(self, model: str | None, reasons: str | None, topics: Sequence[str]) -> None:
        self._labeller, self._topics = Labeller(model, reasons=reasons), _parsed(topics)
        custom = self._labeller.custom
        if custom and not custom.head:
            raise HubbubError(
                f"The model in '{model}' has classes of its own, which a dashboard cannot chart. "
                "Give it as --reasons, or train it on sentiments."
            )
        self.model = model_name(self._labeller.name)
        self.settings = {
            "model": self.model,
            "airline": reasons == AIRLINE,
            "topics": self._topics,
            "two_passes": model != FAST or reasons not in (None, AIRLINE),
        }

    def take_turn(self, store: Store) -> bool:
        """Label some of the posts that wait, and return whether there were any."""
        posts = store.waiting(_POSTS_A_TURN * (50 if self._labeller.name == FAST else 1))
        if len(posts):
            store.relabel(_labelled(posts, self._labeller, self._topics))
        return len(posts) > 0


@cache
def model_name(model: str) -> str:
    """Such as accurate@1f3a9c07. The second part changes whenever the weights do."""
    own = Path(model).expanduser().resolve()
    folders = sorted(SHIPPED.glob(f"{model}*")) if model in (FAST, ACCURATE) else [own]
    check = 0
    for file in (file for folder in folders for file in sorted(folder.iterdir())):
        if file.name != CARD and file.is_file():
            check = zlib.crc32(file.read_bytes(), check)
    return f"{own.name if own in folders else model}@{check:08x}"


def _labelled(posts: pl.DataFrame, labeller: Labeller, topics: Sequence[Topic]) -> pl.DataFrame:
    labels = labeller.labels(posts).select(*LABEL_COLUMNS, "^reason$")
    labels = pl.concat([LABELS.to_frame(), labels], how="diagonal_relaxed")
    return posts.hstack(labels).with_columns(
        model=pl.lit(model_name(labeller.name)), topics=_mentioned(topics)
    )


def _mentioned(topics: Sequence[Topic]) -> pl.Expr:
    if not topics:
        return pl.lit(None, pl.String)
    # Handles and hashtags leave out the spaces in a name.
    patterns = (words_pattern([*t, *(name.replace(" ", "") for name in t)]) for t in topics)
    names = [
        pl.when(pl.col("text").str.contains(pattern)).then(pl.lit(f"{topic[0]}\n"))
        for topic, pattern in zip(topics, patterns, strict=True)
    ]
    return "\n" + pl.concat_str(names, ignore_nulls=True).replace("", None)


def _parsed(topics: Sequence[str]) -> Sequence[Topic]:
    if len(topics) > 1:
        return naming.parse(topics)
    # One topic is no comparison, but it can still be charted and alerted on.
    names = ([name.strip() for name in topic.split(",") if name.strip()] for topic in topics)
    return [tuple(topic) for topic in names if topic]
