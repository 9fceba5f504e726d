"""`hubbub demo`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from hubbub.cli.report import Page
from hubbub.cli.serve import PORT, Port


def demo(
    output: Page = Path("hubbub-demo.html"),
    open_page: Annotated[
        bool, Option("--open/--no-open", help="Show the page in your browser.")
    ] = True,
    live: Annotated[
        bool, Option("--live", help="Replay the sample into a live dashboard instead.")
    ] = False,
    port: Port = PORT,
) -> None:
    """Build and open a report from a built-in sample of made-up posts."""
    if live:
        _replay(port, open_page=open_page)
        return

    from hubbub import files
    from hubbub.cli.console import say
    from hubbub.demo import NOTICE, TITLE, made_up_posts
    from hubbub.models import Labeller
    from hubbub.web.report import check_name, write_report

    check_name(output)
    files.check_destination(output)
    posts = made_up_posts()
    say(f"Labelling {len(posts):,} made-up posts about three invented airlines…")
    posts = Labeller(reasons="airline")(posts)
    write_report(posts, output, by=["airline"], title=TITLE, notice=NOTICE)
    say(f"Wrote {output}. For your own posts: hubbub report FILE")
    if open_page:
        _show(output.resolve().as_uri())


def _replay(port: int, *, open_page: bool) -> None:
    from concurrent.futures import ThreadPoolExecutor
    from contextlib import suppress
    from tempfile import TemporaryDirectory

    from hubbub.cli.console import say
    from hubbub.live import sample
    from hubbub.live.store import Store
    from hubbub.web.dashboard import Access, Server, dashboard

    with Server("127.0.0.1", port) as server, TemporaryDirectory(prefix="hubbub-") as folder:
        watcher = sample.watcher(Path(folder), say)
        with Store(watcher.plan.store, create=True) as store, ThreadPoolExecutor(1) as thread:
            watching = thread.submit(watcher.run)
            try:
                say(f"Replaying made-up posts at {server.address}. Ctrl-C stops.")
                if open_page:
                    _show(server.address)
                with suppress(KeyboardInterrupt):
                    server.run(dashboard(store, Access(), notice=sample.NOTICE))
            finally:
                watcher.stop()
            watching.result()


def _show(address: str) -> None:
    import sys
    import webbrowser

    # With nobody watching, a text browser would take over the terminal and wait.
    if sys.stdout.isatty():
        webbrowser.open(address)
