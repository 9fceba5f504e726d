"""The built-in sample as a live story: with threads, and a baggage failure about to begin."""

import random
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import polars as pl

from hubbub.demo import made_up_posts
from hubbub.live.feeds.replay import Replay
from hubbub.live.plan import Plan
from hubbub.live.watcher import Watcher
from hubbub.models import Labeller

LIVE_FROM = datetime(2026, 3, 25, 6, tzinfo=UTC)
SPEED = 600
NOTICE = f"These posts and airlines are made up, and are replayed {SPEED} times as fast as life."

# The hour of the replay at which an airline says something, and the share of complaints among the
# first comments and among the last.
_THREADS = (
    (-21, "Plover Air", "Thank you for voting our crew the friendliest in the air!", 0.1, 0.1),
    (-1, "Quillwind", "We have refreshed our app. Tell us what you think.", 0.15, 0.9),
    (1, "Tumblejet", "Our new baggage system goes live at every airport today.", 0.05, 1.0),
    (4, "Plover Air", "Summer fares to fourteen cities are on sale.", 0.1, 0.3),
    (27, "Quillwind", "We are sorry for the delays, and are adding staff.", 0.9, 0.2),
    (31, "Tumblejet", "An update on your bags, from our head of operations.", 0.2, 1.0),
    (52, "Plover Air", "Meet the newest aircraft in our fleet.", 0.1, 0.2),
    (77, "Tumblejet", "The last delayed bags are on their way home.", 0.8, 0.3),
)
_COMMENTS, _HOURS = 30, 8


def watcher(folder: Path, say: Callable[[str], Any]) -> Watcher:
    """One that has the first weeks at once, and tells nobody of its alerts but `say`."""
    posts, file = made_up_posts(), folder / "sample.parquet"
    airlines = tuple(posts["airline"].unique().sort())
    posts = pl.concat([posts, _threads(posts)], how="diagonal_relaxed").sort("created_at")
    posts.write_parquet(file)
    plan = Plan(
        store=str(folder / "sample.hubbub"),
        speed=SPEED,
        reasons="airline",
        topics=airlines,
        alerts=("jump/6h", "crossing", "forecast"),
    )
    watcher = Watcher(plan, say)
    past = len(posts.filter(pl.col("created_at") < LIVE_FROM))
    watcher.feeds.append(Replay("replay:sample", str(file), watcher.setup, head_start=past))
    return watcher


def _threads(posts: pl.DataFrame) -> pl.DataFrame:
    labels = Labeller("fast")(posts.unique("text", keep="first", maintain_order=True))
    chance, rows = random.Random(0), []
    for at, (hour, airline, title, early, late) in enumerate(_THREADS):
        start = LIVE_FROM + timedelta(hours=hour)
        texts = labels.filter(airline=airline).sort(
            pl.col("p_negative") - pl.col("p_positive"), "text"
        )["text"]
        kindest, angriest = texts.head(len(texts) // 8), texts.tail(len(texts) // 4)
        thread = {
            "thread_id": f"thread-{at}",
            "thread_title": f"{airline}: {title}",
            "airline": airline,
        }
        for comment in range(_COMMENTS):
            progress = (comment + chance.random()) / _COMMENTS
            is_complaint = chance.random() < early + (late - early) * min(1.5 * progress, 1)
            rows.append(
                thread
                | {
                    "id": f"thread-{at}-{comment}",
                    "text": chance.choice(angriest if is_complaint else kindest),
                    "author": f"traveller{chance.randrange(2500)}",
                    "created_at": start + timedelta(hours=_HOURS * progress**1.5),
                    "thread_created_at": start,
                }
            )
    return pl.DataFrame(rows)
