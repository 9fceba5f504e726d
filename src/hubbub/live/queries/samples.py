"""Analyses that need the accurate model, run on a selection's latest posts."""

import threading
from dataclasses import replace
from itertools import islice

import polars as pl

from hubbub.analyses import themes as theming
from hubbub.analyses.compare import compare
from hubbub.analyses.compare.topics import find
from hubbub.errors import HubbubError
from hubbub.live.queries.selection import Selection
from hubbub.live.queries.view import spelled
from hubbub.models.mentions import Topic

MOST_POSTS = 1_000

_POSTS_A_SIDE = 200
_MOST_PAGES = 5
_ONE_AT_A_TIME = threading.Lock()  # Each keeps every core busy.
_NAMES_TWO = "topics LIKE char(10) || '%' || char(10) || '%' || char(10)"


def themes(selection: Selection) -> pl.DataFrame:
    """`theme`, `posts`, `share`, `examples` and the posts' `numbers`; of complaints by default."""
    themed = _themed(selection, _opinions(selection, MOST_POSTS))
    table = theming.summarise(themed, None).select("theme", "posts", "share", "examples")
    numbers = [spelled(themed.filter(theme=theme)["number"]) for theme in table["theme"]]
    return table.with_columns(numbers=pl.Series(numbers, dtype=pl.String))


def rising_theme(selection: Selection) -> tuple[str | None, list[str]]:
    """The theme that is most ahead of its share in the time before, if any is, and examples."""
    view, parts = selection.view, [_opinions(selection, _POSTS_A_SIDE).with_columns(is_now=True)]
    if view.since:
        before = _opinions(selection, _POSTS_A_SIDE, since="", until=view.since)
        parts.append(before.with_columns(is_now=False))
    themed, is_now = _themed(selection, pl.concat(parts)), pl.col("is_now")
    now, usual = ((pl.col(side) / pl.sum(side)).fill_nan(0) for side in ("now", "usual"))
    sides = themed.group_by("theme").agg(now=is_now.sum(), usual=(~is_now).sum())
    named = sides.sort(usual - now, "theme").filter(
        pl.col("theme") != theming.OTHER, pl.col("now") > 0
    )
    if named.is_empty():
        return None, theming.varied(selection.page(_POSTS_A_SIDE).posts["text"].drop_nulls())
    return named["theme"][0], theming.varied(themed.filter(is_now, theme=named["theme"][0])["text"])


def preferences(selection: Selection) -> pl.DataFrame:
    """Each `topic`'s wins and losses among posts that name two, and the wins' `numbers`."""
    posts = _latest(selection, MOST_POSTS, _NAMES_TWO)
    topics = [tuple(topic) for topic in selection.store.setting("topics", ())]
    named = [topic for topic in topics if len(posts) and _is_named(topic, posts)]
    if len(named) < 2:
        return pl.DataFrame()
    with _ONE_AT_A_TIME:
        comparison = compare(posts, topics=named)
    table = comparison.totals().select("topic", "preferred", "passed_over", "share", "low", "high")
    wins = (comparison.verdicts.filter("preferred", topic=name)["row"] for name in table["topic"])
    return table.with_columns(numbers=pl.Series([spelled(posts["number"][won]) for won in wins]))


def _opinions(selection: Selection, most: int, **filters: str) -> pl.DataFrame:
    view = replace(selection.view, sentiment=selection.view.sentiment or "negative", **filters)
    return _latest(Selection(selection.store, view, selection.timezone), most, "kind IS NOT 'fact'")


def _themed(selection: Selection, opinions: pl.DataFrame) -> pl.DataFrame:
    with _ONE_AT_A_TIME:
        return theming.assign(opinions, sentiment=selection.view.sentiment or "negative")


def _is_named(topic: Topic, posts: pl.DataFrame) -> bool:
    try:
        return bool(find(posts["text"], [topic]))
    except HubbubError:
        return False


def _latest(selection: Selection, most: int, only: str) -> pl.DataFrame:
    found: list[pl.DataFrame] = []
    for posts in islice(selection.pages(most, only=only), _MOST_PAGES):
        found.append(posts)
        if sum(map(len, found)) >= most:
            break
    return pl.concat(found).head(most)
