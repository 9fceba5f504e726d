"""The web application: its routes, its files and its way of refusing."""

from functools import cache
from importlib import metadata
from importlib.resources import files

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException as StatusError
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp

from hubbub.errors import HubbubError
from hubbub.live.database import StoreError
from hubbub.live.store import Store
from hubbub.web.dashboard import analyses, api, pages
from hubbub.web.dashboard.guard import Access, Guard
from hubbub.web.dashboard.rendering import render

_OWN_FILES = ("dashboard.css", "dashboard.js", "review.js")
_REPORT_FILES = ("style.css", "charts.js")


def dashboard(
    store: Store, access: Access, *, timezone: str | None = None, notice: str = ""
) -> ASGIApp:
    """`notice` is shown above every page."""
    app = FastAPI(
        title="Hubbub",
        summary="Label texts, add posts and query the analyses of one store.",
        version=metadata.version("hubbub"),
        docs_url=None,  # Both of these pages load their scripts from a CDN.
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.store, app.state.timezone, app.state.notice = store, timezone, notice
    app.include_router(api.router, prefix="/api")
    app.include_router(analyses.router, prefix="/api")
    app.include_router(pages.router, include_in_schema=False)
    app.get("/static/{name}", include_in_schema=False)(_static)
    for error in (HubbubError, RequestValidationError, StatusError):
        app.add_exception_handler(error, _refusal)
    return Guard(app, access)


def _static(name: str) -> Response:
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(_content(name), media_type=kind, headers={"Cache-Control": "max-age=600"})


@cache
def _content(name: str) -> bytes:
    if name == "plotly.js":
        from plotly.offline import get_plotlyjs

        return str(get_plotlyjs()).encode()
    if name not in (*_OWN_FILES, *_REPORT_FILES):
        raise HTTPException(404)
    package = "hubbub.web.dashboard" if name in _OWN_FILES else "hubbub.web"
    return files(package).joinpath("static", name).read_bytes()


def _refusal(request: Request, error: Exception) -> Response:
    """One line, which never repeats the request's body."""
    status, detail = 503 if isinstance(error, StoreError) else 400, str(error)
    if isinstance(error, StatusError):
        status, detail = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))[:100]
        status, detail = 422, f"{place}: {first['msg']}. See /openapi.json."
    detail = detail.encode(errors="replace").decode()
    if request.scope["path"].startswith(("/api", "/panels", "/static")):
        return JSONResponse({"detail": detail}, status)
    return HTMLResponse(render("refusal.html", detail=detail), status)
