"""Who may ask the server anything, how much, and how often."""

import hashlib
import hmac
import ipaddress
import os
import re
import socket
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import parse_qs

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hubbub.errors import HubbubError
from hubbub.web.dashboard.rendering import render

TOKEN_VARIABLE = "HUBBUB_TOKEN"
SHORTEST_TOKEN = 16
MOST_BYTES = 10_000_000
REQUESTS_A_SECOND, BURST = 200, 1_000

_WRONG_TOKEN_COST = 50  # In requests.
_MOST_CLIENTS = 10_000
_COOKIE, _COOKIE_SECONDS = "hubbub", 30 * 86_400
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Access:
    """With no token, only this machine is served, and only by its loopback names."""

    token: str = field(default="", repr=False)
    names: frozenset[str] = frozenset()

    @classmethod
    def for_address(cls, host: str, names: Iterable[str] = ()) -> "Access":
        token, allowed = (
            os.environ.get(TOKEN_VARIABLE, "").strip(),
            {name.lower() for name in names},
        )
        if (token or allowed or not _is_loopback(host)) and len(token) < SHORTEST_TOKEN:
            raise HubbubError(
                "Others could reach this server, so it needs an access token. Set the environment "
                f"variable {TOKEN_VARIABLE} to a secret of {SHORTEST_TOKEN} or more characters."
            )
        own = {host.lower(), socket.gethostname().lower()} if token else set()
        return cls(token, frozenset(allowed | own))

    def knows(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but not a bare address."""
        found = re.fullmatch(r"(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?", host.lower())
        name = (found[1] or found[2]) if found else ""
        return _is_loopback(name) or name in self.names or bool(self.token and _address(name))

    @property
    def cookie(self) -> str:
        """Cookies go to every port of a host, so this one is not the token itself."""
        return hmac.new(self.token.encode(), b"dashboard", hashlib.sha256).hexdigest()


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        self._free_at: dict[str, float] = {}  # When each client's allowance is whole again.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        request = Request(scope, receive)
        try:
            answer = await self._screen(request)
        except ClientDisconnect:
            return
        unread: list[Message] = [{"type": "http.request", "body": answer}]
        app = answer if isinstance(answer, Response) else self._app
        await app(scope, receive_again, send_safely)

    async def _screen(self, request: Request) -> Response | bytes:
        """The guard's own answer, or else the body of a request that may pass."""
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._access.knows(host):
            return _refusal(400, "The server does not go by that name. See --allow-host.")
        is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        is_link = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
        if origin not in (None, f"http://{host}", f"https://{host}") or (
            is_foreign and not is_link
        ):
            return _refusal(403, "Pages of other sites may not use this server.")
        if not self._spend(request, 1):
            return _refusal(429, f"The limit is {REQUESTS_A_SECOND} requests a second. Slow down.")
        if not self._is_signed_in(request):
            return await self._sign_in(request)
        body = await _body(request, MOST_BYTES)
        return _refusal(413, "A request holds at most 10 MB. Split it.") if body is None else body

    def _is_signed_in(self, request: Request) -> bool:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        return (
            not self._access.token
            or request.scope["path"].startswith("/static/")
            or _same(request.cookies.get(_COOKIE, ""), self._access.cookie)
            or (scheme.lower() == "bearer" and _same(bearer, self._access.token))
        )

    async def _sign_in(self, request: Request) -> Response:
        """A page asks for the token in its own place, so that a link to it still leads there."""
        self._spend(
            request,
            _WRONG_TOKEN_COST * (request.method != "GET" or "authorization" in request.headers),
        )
        if re.match(r"/(api|panels|openapi)", request.scope["path"]):
            return _refusal(401, "Send the access token, as Authorization: Bearer TOKEN.")
        form = parse_qs((await _body(request, 4_096) or b"").decode(errors="replace"))
        if not _same(form.get("token", [""])[0], self._access.token):
            return HTMLResponse(render("sign_in.html", is_wrong=bool(form)), 401)
        back = RedirectResponse(f"?{request.url.query}", 303)
        is_secure = request.url.scheme == "https"
        back.set_cookie(
            _COOKIE, self._access.cookie, _COOKIE_SECONDS, httponly=True, secure=is_secure
        )
        return back

    def _spend(self, request: Request, requests: int) -> bool:
        client, now = request.client.host if request.client else "", time.monotonic()
        if len(self._free_at) > _MOST_CLIENTS:
            self._free_at.clear()
        free_at = max(self._free_at.get(client, now), now)
        if free_at > now + BURST / REQUESTS_A_SECOND:
            return False
        self._free_at[client] = free_at + requests / REQUESTS_A_SECOND
        return True


async def _body(request: Request, most: int) -> bytes | None:
    """None if it is too large, whether it says so or not."""
    if int(request.headers.get("content-length", 0)) > most:
        return None
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > most:
            return None
    return bytes(body)


def _refusal(status: int, detail: str) -> Response:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
    return JSONResponse({"detail": detail}, status, headers.get(status))


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


def _is_loopback(name: str) -> bool:
    return name == "localhost" or bool((address := _address(name)) and address.is_loopback)


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
