"""From a command's options to its posts: read, narrowed and labelled, with an account."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import polars as pl

from hubbub import privacy
from hubbub.cli.console import progress, say
from hubbub.cli.options import Inputs
from hubbub.errors import HubbubError
from hubbub.files import Account, ReadOptions
from hubbub.live.reading import Reader
from hubbub.narrowing import Narrowing, Repeats
from hubbub.phrases import roughly
from hubbub.posts import LABEL_COLUMNS, POST_COLUMNS

if TYPE_CHECKING:
    from hubbub.models import Labeller

_LONG_JOB_SECONDS = 20
_SECONDS_PER_STEP = 2  # Between moves of the progress bar.
_FEW_POSTS = 2_000  # No model takes long over these, so they are not worth timing.
_MANY_POSTS = 10_000_000  # Nor does the fast model over these.


def load(
    inputs: Inputs,
    labeller: "Labeller | None" = None,
    *,
    columns: Collection[str] | None = None,
    check: Callable[[pl.DataFrame], object] | None = None,
) -> tuple[pl.DataFrame, Account]:
    """All of a command's posts, each once, and the account of them, which is also printed.

    With a labeller, labels that the input lacks are added. With `columns`, only those of them
    that exist are kept, batch by batch, so that memory goes only to what the command needs.
    `check` refuses unlabelled posts that lack something, so that no time goes on labelling them.
    """
    own = [name for name in columns or () if name not in {*POST_COLUMNS, *LABEL_COLUMNS}]
    job = Job(replace(inputs, keep=[*(inputs.keep or ()), *own]))
    if check:
        job.require(check)
    repeats = Repeats()
    kept = []
    for posts in job.batches(labeller):
        repeats.note(posts, source=len(job.account.files))
        names = [name for name in posts.columns if columns is None or name in columns]
        kept.append(job.private(posts).select(names))
    posts = pl.concat(kept, how="diagonal_relaxed")
    posts = job.account.keep(posts, repeats.is_first(), "repeats of another post")
    job.tell()
    if posts.is_empty():
        raise HubbubError("No posts are left to work on. Loosen the options that narrow them.")
    return posts, job.account


class Job:
    """A command's posts, a batch at a time."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.reader = Reader(inputs.paths, **inputs.arguments_for(ReadOptions))
        self.narrowing = Narrowing(**inputs.arguments_for(Narrowing))

    @property
    def account(self) -> Account:
        return self.reader.account

    def batches(
        self, labeller: "Labeller | None" = None, *, afresh: bool = False
    ) -> Iterator[pl.DataFrame]:
        """The narrowed posts, labelled `afresh` or else only where labels are missing."""
        step, done = None, 0
        with progress("Labelling" if labeller else "Reading") as advance:
            for batch in self.reader:
                if len(self.reader.sources) == 1:
                    self.narrowing.check(batch.columns)
                posts = self.narrowing.before_labels(batch, self.account)
                done += len(batch) - len(posts)
                if labeller and step is None and (afresh or not labeller.reuses(posts)):
                    step = self._plan(labeller, posts, share_kept=len(posts) / len(batch))
                for piece in posts.iter_slices(step) if step and len(posts) else [posts]:
                    done += len(piece)
                    if labeller:
                        piece = labeller(piece) if afresh else labeller.complete(piece)
                        piece = self.narrowing.after_labels(piece, self.account)
                    yield piece
                    advance(done / self.reader.expected_posts, done)

    def require(self, check: Callable[[pl.DataFrame], object]) -> None:
        """One batch must pass. It is usually the first, but in JSON a field can turn up late."""
        for batch in self.reader:
            try:
                check(batch)
            except HubbubError as error:
                refusal = error
            else:
                return
        raise refusal

    def private(self, posts: pl.DataFrame) -> pl.DataFrame:
        """The posts as they may be written."""
        return privacy.pseudonymise(posts) if self.inputs.pseudonymise else posts

    def tell(self) -> None:
        """Print what became of every record."""
        for line in self.account.lines():
            say(line)

    def _plan(self, labeller: "Labeller", posts: pl.DataFrame, *, share_kept: float) -> int | None:
        """Announce a long job, and return how many posts to label between signs of progress."""
        from hubbub.models import Labeller

        expected = self.reader.expected_posts * share_kept
        if expected <= _FEW_POSTS or (labeller.name == "fast" and expected <= _MANY_POSTS):
            return None
        sample = posts if labeller.name == "fast" else posts.gather_every(len(posts) // 200 + 1)
        each = labeller.seconds_per_post(sample)
        if each * expected >= _LONG_JOB_SECONDS:
            wait = roughly(each * expected)
            line = f"About {expected:,.0f} posts: labelling will take about {wait}."
            if labeller.name != "fast":
                fast = Labeller("fast").seconds_per_post(posts.head(20_000))
                line += f" With --model fast it would take about {roughly(fast * expected)}."
            say(line)
        return max(_FEW_POSTS, round(_SECONDS_PER_STEP / each))
