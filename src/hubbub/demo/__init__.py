"""A month of made-up posts about three invented airlines, put together from stock phrases."""

import random
import re
import tomllib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import polars as pl

TITLE = "What travellers are saying"
NOTICE = "These posts and airlines are made up, to show what a report looks like."

_START = datetime(2026, 3, 2, tzinfo=UTC)
_DAYS = 28
_BUSY_HOURS = (2, 1, 1, 1, 1, 2, 4, 7, 9, 9, 8, 8, 8, 8, 8, 9, 10, 10, 10, 9, 8, 6, 4, 3)
_BUSY_WEEKDAYS = (1.1, 1.0, 1.0, 1.05, 1.2, 0.8, 0.9)


def made_up_posts() -> pl.DataFrame:
    """The same post table every time, with an `airline` column."""
    story = tomllib.loads(Path(__file__).with_name("story.toml").read_text(encoding="utf-8"))
    chance = random.Random(0)
    rows = [
        {
            "text": _write(story, airline, subject, chance),
            "created_at": _time(day, chance),
            "author": f"traveller{chance.randrange(2500)}",
            "likes": int(chance.paretovariate(1.3)) - 1,
            "reposts": int(chance.paretovariate(2)) - 1,
            "airline": airline,
        }
        for day in range(_DAYS)
        for airline, subject in _topics(story, day, chance)
    ]
    posts = pl.DataFrame(rows).sort("created_at", maintain_order=True)
    return posts.with_row_index("id", offset=1).with_columns(pl.col("id").cast(pl.String))


def _topics(story: dict[str, Any], day: int, chance: random.Random) -> Iterator[tuple[str, str]]:
    for airline, ordinary in story["airlines"].items():
        count = round(chance.gauss(sum(ordinary.values()) * _BUSY_WEEKDAYS[day % 7], 4))
        for subject in chance.choices(list(ordinary), list(ordinary.values()), k=count):
            yield airline, subject
    for event in story["events"]:
        if 0 <= (since := day - event["day"]) < len(event["posts"]):
            for _ in range(event["posts"][since]):
                yield chance.choice(event["airlines"]), chance.choice(event["subjects"])


def _time(day: int, chance: random.Random) -> datetime:
    (hour,) = chance.choices(range(24), _BUSY_HOURS)
    return _START + timedelta(days=day, hours=hour, seconds=chance.randrange(3600))


def _write(story: dict[str, Any], airline: str, subject: str, chance: random.Random) -> str:
    phrases = story["subjects"][subject]
    text = f"{chance.choice(phrases['says'])} {chance.choice(story['endings'][phrases['mood']])}"
    if "{airline}" not in text:
        text = f"@{airline.replace(' ', '')} {text}"
    slots = story["slots"] | {"airline": [airline]}
    return re.sub(r"{(\w+)}", lambda slot: chance.choice(slots[slot[1]]), text).strip()
