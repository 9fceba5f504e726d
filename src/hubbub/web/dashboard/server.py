"""The listening socket, and the web server behind it."""

import os
import socket
from typing import Self

import uvicorn
from starlette.types import ASGIApp

from hubbub.errors import HubbubError

MOST_CONNECTIONS = 200


class Server:
    """It listens from the start, so that a port in use is refused before any other work."""

    def __init__(self, host: str, port: int) -> None:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            why = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
            raise HubbubError(
                f"Cannot listen on {host}, port {port}: {why}. Try another --port or --host."
            ) from None
        # Connections inherit this. Without it, each small reply waits 40 ms for its body.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.address = (
            f"http://{f'[{name}]' if ':' in name else name}:{self._socket.getsockname()[1]}"
        )
        config = uvicorn.Config(
            "",
            log_level="error",
            lifespan="off",
            ws="none",
            server_header=False,
            limit_concurrency=MOST_CONNECTIONS,
            timeout_graceful_shutdown=10,
        )
        self._uvicorn = uvicorn.Server(config)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def run(self, app: ASGIApp) -> None:
        """Until a signal, or `stop`."""
        self._uvicorn.config.app = app
        self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True
