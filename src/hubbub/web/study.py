"""Everything that the report says about a set of posts, each part worked out when first needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import polars as pl

from hubbub.analyses import changes, periods, themes
from hubbub.analyses.columns import own_column
from hubbub.analyses.quantifiers import method_for
from hubbub.analyses.ranking import rank
from hubbub.analyses.risk import Risk, risk
from hubbub.analyses.shares import OUTPUTS, shares
from hubbub.errors import HubbubError
from hubbub.outcome import Outcome
from hubbub.posts import KINDS

MOST_GROUPS = 20
MOST_PERIODS = 2_000
MOST_PRAISE = 3_000
GROUP = "_group_name"

Row = dict[str, Any]


@dataclass(frozen=True)
class Grouping:
    """The largest groups of one column, largest first, and how many there are in all."""

    title: str
    column: str
    shares: dict[str | None, dict[str, Row]]
    number: int

    def holds(self, value: str | None) -> pl.Expr:
        return pl.col(self.column).cast(pl.String).eq_missing(value)


class Study:
    def __init__(
        self,
        posts: pl.DataFrame,
        *,
        by: Sequence[str] = (),
        every: str | None = None,
        timezone: str = "UTC",
        checked: str | None = None,
        model: str | Path | None = None,
    ) -> None:
        self.posts, self.timezone, self.checked, self.model = posts, timezone, checked, model
        self._method = method_for(model)
        self._shares = partial(shares, method=self._method)
        self.labelled = posts.drop_nulls("sentiment").with_columns(
            pl.col("^reason$").cast(pl.String)
        )
        self._by = {name: own_column(posts, name, "--by").name for name in by}
        self._typed_every = every
        has_times = len(periods.times_of(self.labelled)) > 0
        self.timed = periods.without_strays(self.labelled) if has_times else self.labelled.clear()

    @cached_property
    def ends(self) -> list[datetime]:
        """The local times of the first and last charted posts, if there are any."""
        ends = periods.ends_of(self.timed) if len(self.timed) else ()
        return [time.astimezone(ZoneInfo(self.timezone)) for time in ends]

    @cached_property
    def every(self) -> str | None:
        """The charts' period; None if the posts do not span two."""
        if not self.ends and not self._typed_every:
            return None
        every = self._typed_every or periods.readable_every(self.timed)
        count = len(periods.calendar(self.timed, every, self.timezone))
        if count > MOST_PERIODS:
            raise HubbubError(
                f"A chart holds {MOST_PERIODS:,} periods, and --every {every} makes {count:,}. "
                "Use a longer one, or --since and --until."
            )
        return every if count > 1 else None

    @cached_property
    def overall(self) -> dict[str, Row]:
        return _by_sentiment(self._shares(self.labelled, checked=self.checked))

    @cached_property
    def over_time(self) -> pl.DataFrame:
        # A few hundred checked posts, split among the periods, would leave only noise to draw.
        return self._shares(self.timed, every=self.every, timezone=self.timezone)

    @cached_property
    def windows(self) -> periods.Windows | None:
        return periods.windows_of(self.timed, self._typed_every)

    @cached_property
    def latest(self) -> dict[str, changes.Change]:
        return (
            changes.compare_latest(self.timed, self.windows, method=self._method)
            if self.windows
            else {}
        )

    @cached_property
    def jumps(self) -> list[Row]:
        """Largest first."""
        if not self.every:
            return []
        found = changes.spikes(
            self.timed, every=self._typed_every, timezone=self.timezone, themed=self._complaining
        )
        return found.sort(pl.col("expected") - pl.col("negative"), "start").to_dicts()

    def group_behind(self, jump: Row) -> list[str | None]:
        """The one group that accounts for nearly all of a jump, for each column that has one."""
        negative = self.timed.filter(pl.col("sentiment") == "negative")
        return [
            value
            for grouping in self.groupings
            if grouping.number > 1
            for value in changes.behind(jump, negative, grouping.column, least=0.75)[:1]
        ]

    @cached_property
    def groupings(self) -> list[Grouping]:
        return [self._grouping(title, column) for title, column in self._by.items()]

    @cached_property
    def complaints(self) -> list[Row]:
        return self._themes(self._complaining)

    @cached_property
    def praise(self) -> list[Row]:
        return self._themes(self._praising)

    @property
    def themes_are_sampled(self) -> bool:
        return any((themed["weight"] > 1).any() for themed in (self._complaining, self._praising))

    @cached_property
    def reasons(self) -> list[Row]:
        if "reason" not in self.posts.columns:
            return []
        return rank(self.with_reasons, "reason", self.windows).to_dicts()

    @cached_property
    def with_reasons(self) -> pl.DataFrame:
        return self.labelled.filter(sentiment="negative").drop_nulls("reason")

    @cached_property
    def kinds(self) -> dict[str, dict[str, Row]]:
        """The sentiments among facts and among opinions."""
        known = self.labelled.select("kind", OUTPUTS).filter(pl.col("kind").is_in(KINDS))
        return _by_group(self._shares(known, by=["kind"]), "kind") if len(known) else {}

    @cached_property
    def skipped(self) -> dict[str | None, int]:
        causes = self.posts["skipped"].filter(self.posts["sentiment"].is_null())
        return dict(causes.value_counts().sort("count", "skipped", descending=True).rows())

    def risk(self, outcome: Outcome) -> Risk:
        return risk(self.posts, outcome, every=self._typed_every or "1w", timezone=self.timezone)

    def reasons_by(self, grouping: Grouping, value: str | None) -> dict[str, int]:
        inside = self.with_reasons.select(pl.col("reason").filter(grouping.holds(value)))
        return dict(inside["reason"].value_counts().rows())

    @cached_property
    def _complaining(self) -> pl.DataFrame:
        return themes.assign(self.labelled)

    @cached_property
    def _praising(self) -> pl.DataFrame:
        return themes.assign(self.labelled, sentiment="positive", most=MOST_PRAISE)

    def _themes(self, themed: pl.DataFrame) -> list[Row]:
        return themes.summarise(themed, self.windows).to_dicts() if len(themed) else []

    def _grouping(self, title: str, column: str) -> Grouping:
        named = self.labelled.with_columns(pl.col(column).cast(pl.String).alias(GROUP))
        table = self._shares(named, by=[GROUP], checked=self.checked)
        largest = table.sort("posts", descending=True, maintain_order=True).head(3 * MOST_GROUPS)
        return Grouping(title, column, _by_group(largest, GROUP), len(table) // 3)


def _by_group(table: pl.DataFrame, column: str) -> dict[Any, dict[str, Row]]:
    return {part[column][0]: _by_sentiment(part) for part in table.partition_by(column)}


def _by_sentiment(table: pl.DataFrame) -> dict[str, Row]:
    return {row["sentiment"]: row for row in table.to_dicts()}
