"""The API's routes for texts and single posts."""

import asyncio
import secrets
import threading
import time
from collections.abc import Iterator
from pathlib import Path as FilePath
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

import polars as pl
from fastapi import APIRouter, HTTPException, Path, Query
from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

from hubbub import files, privacy
from hubbub.errors import HubbubError
from hubbub.live import review
from hubbub.live.labelling import FirstPass
from hubbub.live.queries.selection import Selection
from hubbub.live.store import GIVEN, TOPIC_NAMES, unpacked
from hubbub.models import Labeller
from hubbub.web.dashboard import schemas
from hubbub.web.dashboard.context import Selected, TheStore

MOST_ACCURATE_CHARACTERS = 500_000
MOST_EXPORTED = 1_000_000

_POLL_SECONDS, _LONGEST_POLL_SECONDS = 0.02, 2
_EXPORTING = threading.Lock()

router = APIRouter()
Limit = Annotated[int, Query(ge=1, le=1_000)]


@router.post("/label", response_model=list[schemas.Labels])
def label(given: schemas.Texts) -> Response:
    """Label texts, in order, without keeping them."""
    if given.model == "accurate" and sum(map(len, given.texts)) > MOST_ACCURATE_CHARACTERS:
        raise HTTPException(
            413,
            f"The accurate model takes {MOST_ACCURATE_CHARACTERS:,} characters a request. "
            "Split it, or ask for the fast model.",
        )
    texts = pl.DataFrame({"text": given.texts}, {"text": pl.String})
    labels = Labeller(given.model, reasons=given.reasons).labels(texts)
    labels = labels if given.reasons else labels.with_columns(reason=None)
    # Polars writes it ten times as fast as the model that describes it.
    body = labels.cast({pl.Float32: pl.Float64}).write_json()
    return Response(body, media_type="application/json")


@router.post("/posts", response_model=schemas.Changes)
def add_posts(given: schemas.NewPosts, store: TheStore) -> Any:
    """Label posts and keep them, and remove others, all or nothing."""
    scope = f"api/{given.source}/"
    # Keys that grow with time keep the store's index quick to add to.
    request = f"{time.time_ns()}-{secrets.token_hex(4)}"
    rows = [
        vars(post) | {"key": scope + (post.id or f"{request}-{at:04}")}
        for at, post in enumerate(given.posts)
    ]
    posts = FirstPass.of(store)(pl.DataFrame(rows, GIVEN))
    deleted = [scope + post_id for post_id in given.deleted]
    return store.commit(given.source, posts, deleted=deleted)._asdict()


@router.get("/posts", response_model=schemas.Posts)
def posts(selection: Selected, limit: Limit = 50, after: str | None = None) -> Any:
    """The posts that pass the filters, newest first."""
    page = selection.page(limit, after=after)
    return {"posts": _listed(page.posts), "after": page.after}


@router.patch("/posts/{number}", status_code=204)
def correct(
    number: Annotated[int, Path(ge=0, lt=2**63)], given: schemas.Correction, store: TheStore
) -> None:
    """Keep your own label beside the model's."""
    labels = given.model_dump(exclude_unset=True, exclude={"sampled"})
    if not review.correct(store, number, labels, is_sampled=given.sampled):
        raise HTTPException(404, "There is no such post. It may have been deleted.")


@router.get("/sample", response_model=list[schemas.Post])
def sample(store: TheStore, limit: Limit = 50) -> Any:
    """The next posts of the random sample, to be checked in this order."""
    return _listed(review.sample(store, limit).posts)


@router.get("/export", response_class=FileResponse)
def export(
    selection: Selected,
    format: Literal["csv", "xlsx", "jsonl", "parquet"] = "csv",
    pseudonymise: bool = False,
) -> FileResponse:
    """All posts that pass the filters, as a file."""
    folder = TemporaryDirectory(prefix="hubbub-")
    path, batches = FilePath(folder.name, f"posts.{format}"), _exported(selection)
    try:
        with _EXPORTING:
            files.write(map(privacy.pseudonymise, batches) if pseudonymise else batches, path)
    except BaseException:
        folder.cleanup()
        raise
    return FileResponse(path, filename=path.name, background=BackgroundTask(folder.cleanup))


@router.get("/changes")
async def changes(store: TheStore, after: int = -1) -> dict[str, int]:
    """The store's `revision`, as soon as it is other than `after`, or else in two seconds."""
    deadline = time.monotonic() + _LONGEST_POLL_SECONDS
    while (revision := store.revision) == after and time.monotonic() < deadline:
        await asyncio.sleep(_POLL_SECONDS)
    return {"revision": revision}


def _listed(posts: pl.DataFrame) -> list[dict[str, Any]]:
    return posts.with_columns(topics=TOPIC_NAMES.fill_null([])).to_dicts()


def _exported(selection: Selection) -> Iterator[pl.DataFrame]:
    known, done = selection.totals["posts"].sum(), 0
    for posts in selection.pages(20_000):
        if max(known, done := done + len(posts)) > MOST_EXPORTED:
            raise HubbubError(
                f"An export holds at most {MOST_EXPORTED:,} posts. Narrow the filters, or use the "
                "store as the input of a command."
            )
        yield unpacked(posts)
