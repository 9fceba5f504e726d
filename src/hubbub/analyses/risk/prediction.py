"""The outcome's next periods, from its own history and from the posts if they help."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import stdtrit

from hubbub.analyses.noise import Floats, Indices
from hubbub.analyses.risk.leads import residuals
from hubbub.analyses.risk.series import Series, shifted

_LEAST_TRAINING, _LEAST_TESTS = 16, 8
_MOST_TESTS = 100
_RECENT = 52  # The periods whose errors set an interval's width.
_SMOOTHING = 0.2


@dataclass(frozen=True)
class Backtest:
    """Mean absolute errors one period ahead, with the outcome's own history and with posts too."""

    periods: int
    own_error: float
    posts_error: float
    posts_help: bool


class _Choice(NamedTuple):
    signal: int
    lag: int


def backtest(series: Series, most_lag: int) -> Backtest | None:
    """Each period is predicted from earlier ones alone, which also choose the signal and lag."""
    lesson = _Lesson(series, 1, most_lag)
    rows = lesson.rows_with_posts
    training = max(_LEAST_TRAINING, 2 * lesson.own.shape[1], len(rows) // 3)
    tests = rows[training:][-_MOST_TESTS:]
    if len(tests) < _LEAST_TESTS:
        return None
    errors = []
    for row in tests:
        known = rows[rows < row]
        guesses = (lesson.fit(known, row, choice)[0] for choice in (None, lesson.choose(known)))
        errors.append([abs(guess - series.outcome[row]) for guess in guesses])
    own, with_posts = np.array(errors).T
    gains = own - with_posts
    needed = stdtrit(len(gains) - 1, 0.95) * gains.std(ddof=1) / np.sqrt(len(gains))
    helps = gains.mean() > needed + 1e-9 * np.nanmax(np.abs(series.outcome))
    return Backtest(len(tests), own.mean(), with_posts.mean(), bool(helps))


def predict(series: Series, most_lag: int, *, ahead: int, with_posts: bool) -> pl.DataFrame:
    """The periods after the outcome's last whole one, with 95% intervals and what each rests on."""
    last = np.flatnonzero(np.isfinite(series.outcome))[-1]
    periods = series.periods[: last + 1]
    for _ in range(ahead):
        periods = pl.concat([periods, periods.tail(1).dt.offset_by(series.every)])

    def extended(values: Floats) -> Floats:
        return np.append(values[: last + 1], np.full(ahead, np.nan))

    signals = {name: extended(signal) for name, signal in series.signals.items()}
    longer = Series(periods, series.every, extended(series.outcome), signals)
    floor = 0 if np.nanmin(series.outcome) >= 0 else -np.inf
    lessons = (_Lesson(longer, step, most_lag) for step in range(1, ahead + 1))
    choice, fits = None, []
    for lesson in lessons:
        if with_posts and lesson.step == 1 and np.isfinite(signals["negative"][last]):
            choice = lesson.choose(lesson.rows_with_posts)
        rows = lesson.rows_with_posts if choice else lesson.rows
        fits.append(lesson.fit(rows, last + lesson.step, choice))
    value, reach = np.transpose(fits)
    reach = np.maximum.accumulate(reach)  # A later period is never surer.
    edges = np.maximum([value, value - reach, value + reach], floor)
    table = pl.DataFrame(edges, ["value", "low", "high"], orient="col").with_columns(
        signal=pl.lit(list(signals)[choice.signal] if choice else None, pl.String),
        lag=pl.lit(choice.lag if choice else None, pl.Int64),
    )
    return table.insert_column(0, periods.tail(ahead)).drop_nans()


class _Lesson:
    """A regression of the outcome's change over `step` periods on what was known before them."""

    def __init__(self, series: Series, step: int, most_lag: int) -> None:
        outcome, signals = _carried(series.outcome), np.array(list(series.signals.values()))
        self.step = step
        self.start = shifted(series.outcome, step)
        self.change = series.outcome - self.start
        own = [
            np.ones_like(outcome),
            np.diff(outcome, prepend=outcome[0]),
            outcome - _level(outcome),
        ]
        calendar = series.rhythms().T
        self.own = np.vstack([shifted(np.array(own), step), calendar]).T
        # A series that cannot go below zero, such as a count, wobbles more when it is higher.
        size = shifted(_level(outcome), step) + np.median(outcome[:_LEAST_TRAINING]) / 2
        self.scale = size if np.nanmin(size) > 0 and outcome.min() >= 0 else np.ones_like(size)
        self.rows = np.flatnonzero(np.isfinite(self.change))
        self.rows_with_posts = np.flatnonzero(np.isfinite(self.change + shifted(signals[0], step)))

        # With a lead, posts that bear on a coming period have been seen, and so have those that
        # bore on the last one. Each is measured from the level of the latter's time.
        self.posts = {}
        for number, signal in enumerate(map(_carried, signals)):
            level = _level(signal)
            for lag in range(1, max(most_lag, 1) + 1):
                pair = [shifted(signal, max(lag, step)), shifted(signal, lag + step)]
                above = np.nan_to_num(pair - shifted(level, lag + step))
                self.posts[_Choice(number, lag)] = above.T

    def choose(self, rows: Indices) -> _Choice:
        """The signal and lag that explain most of what the outcome's own history does not."""
        columns = np.hstack([*self.posts.values(), self.change[:, None]])[rows]
        left = residuals(columns, self.own[rows])
        pairs, change = left[:, :-1].reshape(len(rows), -1, 2).swapaxes(0, 1), left[:, -1]
        explained = np.einsum("cnk,ck,n->c", pairs, np.linalg.pinv(pairs) @ change, change)
        return list(self.posts)[int(explained.argmax())]

    def fit(self, rows: Indices, row: int, choice: _Choice | None) -> tuple[float, float]:
        """The outcome at `row` as learned from `rows`, and the reach of its 95% interval."""
        terms = np.hstack([self.own, self.posts[choice]]) if choice else self.own
        inverse = np.linalg.pinv(terms[rows], rtol=1e-12)
        freedom = len(rows) - np.trace(inverse @ terms[rows])
        if freedom < 2:
            return np.nan, np.nan
        weights = inverse @ self.change[rows]
        misses = ((self.change - terms @ weights) / self.scale)[rows[-_RECENT:]] * self.scale[row]
        # Changes over several periods overlap, so they pin the weights down less than they seem to.
        doubt = (np.sum((terms[row] @ inverse) ** 2) + len(rows) / freedom - 1) * self.step
        independent = max(min(freedom, _RECENT) / self.step, 2)
        reach = stdtrit(independent, 0.975) * np.sqrt(np.mean(misses**2) * (1 + doubt))
        return self.start[row] + terms[row] @ weights, reach


def _carried(values: Floats) -> Floats:
    return pl.Series(values, nan_to_null=True).forward_fill().backward_fill().to_numpy()


def _level(values: Floats) -> Floats:
    return pl.Series(values).ewm_mean(alpha=_SMOOTHING).to_numpy()
