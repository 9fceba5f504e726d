"""The report's opening sentences. None of them calls noise a change or a difference."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from hubbub.analyses.noise import bar, standard_error
from hubbub.analyses.themes import OTHER
from hubbub.phrases import number, plural
from hubbub.posts import KINDS, SENTIMENTS, UNCLEAR
from hubbub.web.study import Row, Study
from hubbub.web.wording import name, percent, reason_name, span, stretch

_JUMPS_TOLD = 2
_FEW_POSTS = 30
_ROOM = 6  # Findings that fit beside the first chart.


class Finding(NamedTuple):
    headline: str
    detail: str
    section: str
    tone: str = "neutral"


def findings(study: Study) -> list[Finding]:
    tellers = (_mood, _latest, _jumps, _groups, _complaints)
    found = [finding for tell in tellers for finding in tell(study)]
    return found + list(_kinds(study)) * (len(found) < _ROOM)


def jump_headline(jump: Row) -> str:
    what = "Negative posts" if jump["volume_jump"] else "The negative share"
    return f"{what} jumped {stretch(jump['start'], jump['end'])}."


def jump_detail(jump: Row, study: Study) -> str:
    if jump["volume_jump"]:
        size = f"There were {number(jump['negative'])} where about {number(jump['expected'])}"
    else:
        size = f"It was {percent(jump['share'])} where about {percent(jump['expected_share'])}"
    groups = "".join(
        f" Most of the rise is in {name(value)}." for value in study.group_behind(jump)[:1]
    )
    themes = " and ".join(f"“{theme}”" for theme in jump["themes"][:2])
    return f"{size} would be usual.{groups}" + (f" Behind it: {themes}." if themes else "")


def _mood(study: Study) -> Iterator[Finding]:
    negative, neutral, positive = (study.overall[sentiment] for sentiment in SENTIMENTS)
    if negative["posts"] < _FEW_POSTS:
        counts = ", ".join(
            f"{row['count']} {sentiment}" for sentiment, row in study.overall.items()
        )
        headline = f"With {plural(negative['posts'], 'post')}, any share is a rough guess."
        yield Finding(headline, f"The labels are {counts}.", "posts")
        return
    yield Finding(
        f"{percent(negative['share'])} of posts are negative and "
        f"{percent(positive['share'])} positive.",
        f"The other {percent(neutral['share'])} are neutral. These are a model's estimates, "
        + ("corrected by checked posts." if study.checked else "not checked by hand."),
        "about",
    )


def _latest(study: Study) -> Iterator[Finding]:
    if not study.windows or not (change := study.latest.get("negative")):
        return
    length, volume = span(study.windows.length), study.latest["posts"]
    detail = (
        f"It is {percent(change.latest)}, against {percent(change.before)} in the {length} before"
    )
    detail += "." if change.move else ", which is within the usual noise."
    if volume.move:
        detail += f" Posts went from {number(volume.before)} to {number(volume.latest)}."
    verb, tone = {1: ("rose", "negative"), -1: ("fell", "positive")}.get(
        change.move, ("did not clearly change", "neutral")
    )
    yield Finding(f"The negative share {verb} in the last {length}.", detail, "changes", tone)


def _jumps(study: Study) -> Iterator[Finding]:
    for jump in study.jumps[:_JUMPS_TOLD]:
        yield Finding(jump_headline(jump), jump_detail(jump, study), "changes", "negative")


def _groups(study: Study) -> Iterator[Finding]:
    for grouping in study.groupings:
        rows = {value: shares["negative"] for value, shares in grouping.shares.items()}
        if len(rows) < 2:
            continue
        # By the intervals' near ends, so that a tiny group cannot win by luck.
        worst = max(rows, key=lambda value: rows[value]["low"])
        best = min(rows, key=lambda value: rows[value]["high"])
        high, low = rows[worst], rows[best]
        error = math.hypot(*(standard_error(row["low"], row["high"]) for row in (high, low)))
        if high["share"] - low["share"] > bar(math.comb(len(rows), 2)) * error:
            headline = f"Posts are more negative for {name(worst)} than for {name(best)}."
            detail = f"{percent(high['share'])} against {percent(low['share'])}"
            detail += f", the clearest gap by {grouping.title}." if len(rows) > 2 else "."
            yield Finding(headline, detail, "groups")
        else:
            headline = f"No {grouping.title} is clearly more negative than another."
            which = "" if len(rows) == grouping.number else f" among the {len(rows)} largest"
            yield Finding(headline, f"The gaps{which} are within the noise.", "groups")


def _complaints(study: Study) -> Iterator[Finding]:
    reasons = [row for row in study.reasons if row["reason"] != UNCLEAR]
    ranked = {reason_name(row["reason"]): row for row in reasons} or {
        row["theme"]: row for row in study.complaints if row["theme"] != OTHER
    }
    if not ranked:
        return
    label, top = next(iter(ranked.items()))
    detail = f"It has {plural(top['posts'], 'post')}, {percent(top['share'])} of the complaints."
    if rising := {label: row for label, row in ranked.items() if row["trend"] == "up"}:
        riser = max(rising, key=lambda label: rising[label]["latest"] - rising[label]["before"])
        subject = "It" if riser == label else f"“{riser}”"
        before, latest = (number(rising[riser][window]) for window in ("before", "latest"))
        detail += f" {subject} is growing, from {before} to {latest}."
    headline = f"The largest {'reason' if reasons else 'theme'} for complaint is “{label}”."
    yield Finding(headline, detail, "reasons" if reasons else "themes")


def _kinds(study: Study) -> Iterator[Finding]:
    if len(study.kinds) < len(KINDS) or len(study.labelled) < _FEW_POSTS:
        return
    facts, opinions = (study.kinds[kind]["negative"] for kind in KINDS)
    share = opinions["posts"] / (opinions["posts"] + facts["posts"])
    yield Finding(
        f"{percent(share)} of posts give an opinion, and the rest report facts.",
        f"{percent(opinions['share'])} of the opinions are negative, "
        f"and {percent(facts['share'])} of the facts.",
        "kinds",
    )
