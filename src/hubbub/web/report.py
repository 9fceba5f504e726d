"""The report: one page that an analyst can send on as it is."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from hubbub import files, privacy
from hubbub.analyses.compare import compare
from hubbub.analyses.compare.topics import Topics
from hubbub.analyses.periods import ends_of, period
from hubbub.analyses.shares import basis
from hubbub.errors import HubbubError
from hubbub.outcome import Outcome
from hubbub.web import charts, findings
from hubbub.web import risk as risk_view
from hubbub.web.page import write_page
from hubbub.web.quotes import Quoter
from hubbub.web.reasons import charted_reason, reason_colours
from hubbub.web.rivals import Rivals
from hubbub.web.study import Study
from hubbub.web.threads import ThreadsView

TITLE = "What people are saying"


def check_name(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise HubbubError(f"A report is a web page, so {path} will not do. Try -o report.html.")


def write_report(
    posts: pl.DataFrame,
    path: Path,
    *,
    title: str | None = None,
    notice: str | None = None,
    account: files.Account | None = None,
    topics: Topics = (),
    outcome: Outcome | None = None,
    pseudonymise: bool = False,
    **settings: Any,
) -> None:
    """Write the page whole or not at all. `notice` comes first, and `settings` are `Study`'s."""
    comparison = compare(posts, topics=topics) if topics else None
    # Only now, since it replaces the handles that name topics.
    study = Study(privacy.pseudonymise(posts) if pseudonymise else posts, **settings)
    risk = study.risk(outcome) if outcome else None
    has_labels = len(study.labelled) > 0
    rivals = Rivals(comparison, study) if comparison else None
    told = findings.findings(study) if has_labels else []
    threads = ThreadsView.if_any(study.posts) if has_labels else None
    told += threads.findings()[:1] if threads else []
    told += risk_view.verdict(risk)[:1] if risk else []
    write_page(
        "report.html",
        path,
        study=study,
        title=title or TITLE,
        notice=notice,
        findings=[*told, rivals.finding()] if told and rivals else told,
        rivals=rivals,
        threads=threads,
        risk=risk,
        risk_view=risk_view,
        sentences=findings,
        quoter=Quoter(study.labelled, model=study.model),
        charts=_charts(study) if has_labels and study.every else {},
        reason_colours=reason_colours(study.reasons),
        basis=basis(study.posts, checked=study.checked) if has_labels else [],
        account=_without_folders(account).lines() if account else [],
    )


def _charts(study: Study) -> dict[str, charts.Figure]:
    every = str(study.every)
    figures = {
        "shares": charts.share_chart(study.over_time, every=every, jumps=study.jumps),
        "volume": charts.volume_chart(study.over_time, every=every, jumps=study.jumps),
    }
    if colours := reason_colours(study.reasons):
        counts = (
            study.with_reasons.filter(pl.col("created_at").is_between(*ends_of(study.timed)))
            .group_by(period(every, study.timezone), charted_reason(study.reasons))
            .len("count")
            .sort("period")
        )
        figures["reasons"] = charts.count_chart(counts, "reason", colours, every=every)
    return figures


def _without_folders(account: files.Account) -> files.Account:
    """A path can name its owner, or a client."""
    read = [replace(file, name=Path(file.name).name) for file in account.files]
    unread = (line.partition(": ") for line in account.unread)
    return replace(account, files=read, unread=[f"{Path(at).name}: {why}" for at, _, why in unread])
