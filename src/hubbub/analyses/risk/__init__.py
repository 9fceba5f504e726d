"""Whether negative opinion moves with, or ahead of, an outside series such as complaints."""

from dataclasses import asdict, dataclass
from functools import cached_property

import polars as pl

from hubbub.analyses.risk import correlations, leads, prediction
from hubbub.analyses.risk.series import Series, series_of
from hubbub.errors import HubbubError
from hubbub.outcome import Outcome

TABLES = ("leads", "comparison", "prediction", "backtest", "series")
MOST_LAG = 60


@dataclass(frozen=True)
class Risk:
    """Each table is worked out when first needed."""

    series: Series
    name: str
    notes: list[str]
    lags: int = 8
    ahead: int = 4

    @cached_property
    def leads(self) -> pl.DataFrame:
        return leads.table(self.series, self.lags)

    @cached_property
    def comparison(self) -> pl.DataFrame:
        """The paper's: do negative opinions follow the outcome better than all negative posts?"""
        outcome, signals = self.series.outcome, self.series.signals
        rows = [("negative", *correlations.estimate(signals["negative"], outcome))]
        if (opinions := signals.get("negative_opinion")) is not None:
            rows.append(("negative_opinion", *correlations.estimate(opinions, outcome)))
            rows.append(
                ("difference", *correlations.difference(opinions, signals["negative"], outcome))
            )
        table = pl.DataFrame(rows, ["signal", "r_level", "low", "high"], orient="row")
        return table.fill_nan(None).with_columns(periods=len(self.series.overlap))

    @cached_property
    def backtest(self) -> prediction.Backtest | None:
        """None if the overlap is too short for one."""
        return prediction.backtest(self.series, self.lags)

    @cached_property
    def prediction(self) -> pl.DataFrame:
        helps = bool(self.backtest and self.backtest.posts_help)
        return prediction.predict(self.series, self.lags, ahead=self.ahead, with_posts=helps)

    def table(self, name: str = TABLES[0]) -> pl.DataFrame:
        if name not in TABLES:
            raise HubbubError(f"{name!r} is no table. Use one of: {', '.join(TABLES)}.")
        if name == "backtest":
            return pl.DataFrame([asdict(self.backtest)] if self.backtest else [])
        return self.series.table() if name == "series" else getattr(self, name)


def risk(
    posts: pl.DataFrame,
    outcome: Outcome,
    *,
    every: str = "1w",
    timezone: str = "UTC",
    lags: int = Risk.lags,
    ahead: int = Risk.ahead,
) -> Risk:
    if not (0 <= lags <= MOST_LAG and 1 <= ahead <= MOST_LAG):
        raise HubbubError(f"Give --lags from 0 to {MOST_LAG}, and --ahead from 1 to {MOST_LAG}.")
    series, notes = series_of(posts, outcome, every=every, timezone=timezone)
    if "negative_opinion" not in series.signals:
        notes.append("The posts have no `kind`, so opinions are not told apart. Add --model.")
    return Risk(series, outcome.name, [*outcome.notes, *notes], lags, ahead)
