"""The pages of `hubbub forecast` and `hubbub risk`: each is one section of the report."""

from pathlib import Path

from hubbub.analyses.risk import Risk
from hubbub.phrases import plural
from hubbub.web import risk as risk_view
from hubbub.web.page import write_page
from hubbub.web.report import check_name
from hubbub.web.threads import ThreadsView
from hubbub.web.wording import date, name, span


def write_forecast(threads: ThreadsView, path: Path) -> None:
    watched = threads.outlook.threads
    periods = f"{watched.periods} periods of {span(threads.outlook.length)}"
    subtitle = (plural(len(watched), "thread"), plural(watched.sizes.sum(), "comment"), periods)
    _write(path, title="Where the threads are heading", subtitle=subtitle, threads=threads)


def write_risk(risk: Risk, path: Path) -> None:
    overlap = risk.series.overlap
    subtitle = (f"{date(overlap[0])} to {date(overlap[-1])}", f"{len(overlap):,} whole periods")
    _write(path, title=f"Do posts warn of {name(risk.name)}?", subtitle=subtitle, risk=risk)


def _write(path: Path, **values: object) -> None:
    check_name(path)
    absent = dict.fromkeys(("notice", "charts", "threads", "risk"))
    write_page("ahead.html", path, risk_view=risk_view, **absent | values)
