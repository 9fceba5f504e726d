"""`hubbub serve`."""

from typing import Annotated

from typer import Option

from hubbub.cli.watch import Config, StorePath
from hubbub.errors import HubbubError

PORT = 8642

Port = Annotated[int, Option(min=0, max=65_535, metavar="NUMBER", help="0 picks a free port.")]


def serve(
    store: StorePath = None,
    config: Config = None,
    port: Port = PORT,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but this machine's needs HUBBUB_TOKEN.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A name that the server may be reached by.")
    ] = None,
    timezone: Annotated[
        str | None,
        Option(metavar="ZONE", help="For the clock and days. The default is the watcher's."),
    ] = None,
) -> None:
    """Serve a store's dashboard and its JSON API."""
    from contextlib import suppress
    from pathlib import Path

    from hubbub.cli.console import say
    from hubbub.files import ReadOptions
    from hubbub.live.plan import Plan
    from hubbub.live.store import Store
    from hubbub.web.dashboard import Access, Server, dashboard

    if config:
        plan = Plan.load(config, store=store)
        store = plan.store
    if not store:
        raise HubbubError("Say which store to serve, such as --store acme.hubbub.")
    ReadOptions(timezone=timezone or "UTC")
    access = Access.for_address(host, allow_host or ())
    is_new = not Path(store).expanduser().exists()
    with Server(host, port) as server, Store(store, create=True) as opened:
        if is_new:
            say(f"There was no {store}, so it is new and empty.")
        say(f"The dashboard is at {server.address}. Ctrl-C stops.")
        with suppress(KeyboardInterrupt):
            server.run(dashboard(opened, access, timezone=timezone))
