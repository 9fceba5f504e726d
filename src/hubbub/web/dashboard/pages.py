"""The dashboard's pages, which are frames, and the panels that a browser keeps fresh in them."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse

from hubbub.live import health, review
from hubbub.live.alerts import incidents
from hubbub.live.queries import samples, series
from hubbub.live.queries.selection import MOST_SEARCHED, Selection
from hubbub.live.queries.threads import LiveThreads
from hubbub.live.queries.view import View
from hubbub.web.dashboard.context import Selected
from hubbub.web.dashboard.curves import curve_chart
from hubbub.web.dashboard.overview import Overview
from hubbub.web.dashboard.rendering import render
from hubbub.web.dashboard.showing import Here, address

PAGES = {
    "/": "Overview",
    "/threads": "Threads",
    "/posts": "Posts",
    "/review": "Review",
    "/sample": "Sample",
}

_LATEST, _LISTED, _REVIEWED, _ALERTS = 6, 50, 10, 5

router = APIRouter()


def page(request: Request, selection: Selected) -> HTMLResponse:
    path, totals = request.scope["path"], Selection(selection.store, View()).totals
    choices = {
        name: counts[name].drop_nulls().unique().sort().to_list()
        for name, counts in (
            ("reason", totals),
            ("topic", series.by_topic(totals)),
            ("source", totals),
        )
    }
    template = f"{PAGES[path].lower()}.html"
    return _show(
        template,
        selection,
        path=path,
        pages=PAGES,
        choices=choices,
        notice=request.app.state.notice,
    )


for _path in PAGES:
    router.get(_path)(page)


@router.get("/panels/overview")
def overview(selection: Selected) -> HTMLResponse:
    return _show("panels/overview.html", selection, overview=Overview(Here(selection)))


@router.get("/panels/health")
def sources(selection: Selected) -> HTMLResponse:
    store = selection.store
    counts = dict(series.ranked(selection.totals, "source").select("source", "posts").rows())
    watched = {each["source"]: each for each in health.sources(store)}
    return _show(
        "panels/health.html",
        selection,
        counts=counts,
        sources=watched | {name: None for name in counts if name not in watched},
        gaps=health.gaps(store),
        alerts=incidents.latest(store, _ALERTS),
    )


@router.get("/panels/latest")
def latest(selection: Selected) -> HTMLResponse:
    return _show("panels/latest.html", selection, posts=selection.page(_LATEST).posts.to_dicts())


@router.get("/panels/themes")
def themes(selection: Selected) -> HTMLResponse:
    found = samples.themes(selection).to_dicts()
    preferred = samples.preferences(selection)
    is_stated = len(preferred) and preferred["preferred"].sum()
    return _show(
        "panels/themes.html",
        selection,
        themes=found,
        preferences=preferred.to_dicts() if is_stated else [],
    )


@router.get("/panels/threads")
def threads(selection: Selected) -> HTMLResponse:
    found = LiveThreads(selection)
    return _show(
        "panels/threads.html",
        selection,
        threads=found.summary.to_dicts(),
        chart=partial(curve_chart, found),
    )


@router.get("/panels/posts")
def posts(selection: Selected, after: str | None = None) -> HTMLResponse:
    found = selection.page(_LISTED, after=after)
    totals = None if after else selection.totals
    return _show(
        "panels/posts.html",
        selection,
        posts=found.posts.to_dicts(),
        after=found.after,
        totals=totals,
    )


@router.get("/panels/review")
def unreviewed(selection: Selected, after: str | None = None) -> HTMLResponse:
    found = selection.page(_REVIEWED, after=after, only=review.UNREVIEWED)
    return _show(
        "panels/review.html",
        selection,
        posts=found.posts.to_dicts(),
        after=found.after,
        is_first=not after,
        corrections=review.corrections(selection.store),
    )


@router.get("/panels/sample")
def sample(selection: Selected) -> HTMLResponse:
    return _show("panels/sample.html", selection, sample=review.sample(selection.store, _REVIEWED))


def _show(template: str, selection: Selection, **values: Any) -> HTMLResponse:
    shared = {
        "here": Here(selection),
        "view": selection.view,
        "address": address,
        "store": selection.store,
    }
    return HTMLResponse(render(template, most_searched=MOST_SEARCHED, **shared, **values))
