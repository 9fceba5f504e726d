"""`hubbub demo`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from hubbub.cli.report import Page


def demo(
    output: Page = Path("hubbub-demo.html"),
    open_page: Annotated[
        bool, Option("--open/--no-open", help="Show the page in your browser.")
    ] = True,
) -> None:
    """Build and open a report from a built-in sample of made-up posts."""
    import sys
    import webbrowser

    from hubbub import files
    from hubbub.cli.console import say
    from hubbub.demo import NOTICE, TITLE, made_up_posts
    from hubbub.models import Labeller
    from hubbub.web.report import check_name, write_report
    from hubbub.web.study import Study

    check_name(output)
    files.check_destination(output)
    posts = made_up_posts()
    say(f"Labelling {len(posts):,} made-up posts about three invented airlines…")
    study = Study(Labeller(reasons="airline")(posts), by=["airline"])
    write_report(study, output, title=TITLE, notice=NOTICE)
    say(f"Wrote {output}. For your own posts: hubbub report FILE")
    # With nobody watching, a text browser would take over the terminal and wait.
    if open_page and sys.stdout.isatty():
        webbrowser.open(output.resolve().as_uri())
