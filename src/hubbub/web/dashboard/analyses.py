"""The API's routes for the analyses. Each takes the same filters."""

from typing import Annotated, Any, Literal

import polars as pl
from fastapi import APIRouter, Query, Response

from hubbub.live import health
from hubbub.live.alerts import incidents
from hubbub.live.queries import samples, series
from hubbub.live.queries.selection import Selection
from hubbub.live.queries.threads import LiveThreads
from hubbub.live.queries.view import View
from hubbub.web.dashboard import schemas
from hubbub.web.dashboard.context import Selected, TheStore

router = APIRouter()
Limit = Annotated[int, Query(ge=1, le=500)]


@router.get("/status", response_model=schemas.Status)
def status(store: TheStore) -> Any:
    """How many posts there are, which models labelled them, and the health of each source."""
    totals = Selection(store, View()).totals
    return {
        "posts": totals["posts"].sum(),
        "waiting": totals.filter("waiting")["posts"].sum(),
        "models": dict(totals.group_by("model").agg(pl.sum("posts")).rows()),
        "sources": health.sources(store),
        "gaps": health.gaps(store),
    }


@router.get("/shares", response_model=list[schemas.Share], response_model_exclude_unset=True)
def shares(
    selection: Selected,
    response: Response,
    by: Literal["kind", "topic", "source", "model"] | None = None,
) -> Any:
    """Each sentiment's counted share, overall or `by` groups, and with `every` for each period."""
    _tell_reach(selection, response)
    counts, groups = selection.totals, None
    if selection.view.every:
        if not (over_time := series.Series.of(selection)):
            return []
        facets = ["topics" if by == "topic" else by] if by else []
        counts, groups = over_time.counts("sentiment", *facets), over_time.periods()
    if by:
        counts = (series.by_topic(counts) if by == "topic" else counts).rename({by: "group"})
        named = counts.select(pl.col("group").drop_nulls().unique().sort())
        groups = (
            named
            if groups is None
            else named.join(groups, how="cross", maintain_order="left_right")
        )
    return series.shares(counts, groups).to_dicts()


@router.get("/reasons", response_model=list[schemas.Reason])
def reasons(selection: Selected, response: Response) -> Any:
    """Why negative posts complain, if the watcher was given reasons."""
    _tell_reach(selection, response)
    return series.ranked(selection.totals, "reason").to_dicts()


@router.get("/themes", response_model=list[schemas.Theme])
def themes(selection: Selected) -> Any:
    """What the latest 1,000 complaints are about, or the opinions of another `sentiment`."""
    return samples.themes(selection).to_dicts()


@router.get("/preferences", response_model=list[schemas.Preference])
def preferences(selection: Selected) -> Any:
    """Which topic is preferred, in the latest 1,000 posts that name more than one."""
    return samples.preferences(selection).to_dicts()


@router.get("/threads", response_model=list[schemas.Thread])
def threads(selection: Selected, limit: Limit = 48) -> Any:
    """The threads with the latest comments, those turning sour first."""
    return LiveThreads(selection, limit).summary.to_dicts()


@router.get("/forecast", response_model=list[schemas.Forecast])
def forecast(selection: Selected, limit: Limit = 48) -> Any:
    """The curves of the threads that are still open, as observed and as forecast."""
    outlook = LiveThreads(selection, limit).outlook
    return outlook.table().to_dicts() if outlook else []


@router.get("/alerts", response_model=list[schemas.Incident])
def alerts(store: TheStore, limit: Limit = 50) -> Any:
    """The incidents, newest first."""
    return incidents.latest(store, limit)


def _tell_reach(selection: Selection, response: Response) -> None:
    if selection.searched_from:
        response.headers["Hubbub-Searched-From"] = series.as_time(
            selection.searched_from
        ).isoformat()
