"""The default method: comments to come pull a running mean towards their own expected mean."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hubbub.analyses.forecast import arrivals
from hubbub.analyses.forecast.crowd import Crowd, with_gap
from hubbub.analyses.forecast.threads import TRAITS, Threads
from hubbub.analyses.noise import Floats

COVERAGE = 0.9
_MOST_LESSONS = 4_000
_THIN, _FEW = 20, 6  # Comments.
_FAITH = 20  # What the starting weights and bands are worth, in threads.
_WANDERS = np.geomspace(0.001, 0.3, 12)


@dataclass(frozen=True)
class Priors:
    crowd: Crowd
    arrivals: Floats
    pulls: Floats  # The weight of each term of `_Parts.pulls`.
    wander: float  # The variance of a thread's change of mood, as a share of a comment's.
    reach: float  # From the middle of a band to its edge, in standard errors.

    def adapted_to(self, threads: Threads) -> "Priors":
        return replace(self, crowd=self.crowd.adapted_to(threads))


# Learned from nothing, so that a backtest can start here whatever threads it is given.
BLANK = Priors(
    Crowd.usual(np.full(len(TRAITS), 1 / 3), np.eye(len(TRAITS)) / 100),
    arrivals.PLAIN,
    pulls=np.eye(9)[0],
    wander=0.01,
    reach=1.645,
)


class Prediction(NamedTuple):
    """Threads by curves by periods, but the last two are threads by periods."""

    value: Floats
    low: Floats
    high: Floats
    counts: Floats
    p_overtake: Floats


def predict(threads: Threads, priors: Priors) -> Prediction:
    parts = _Parts(threads, priors)
    value = parts.now + parts.weight * (parts.pulls() @ priors.pulls)[..., None]
    reach = priors.reach * parts.error(priors.wander)
    middle, low, high = (
        np.where(
            threads.observed[:, None], threads.curves, (value + side * reach[:, :2]).clip(0, 1)
        )
        for side in (0, -1, 1)
    )
    gap = middle[:, 1] - middle[:, 0]
    # The logistic distribution that has the bands' coverage.
    chance = (1 + np.tanh(gap / reach[:, 2] * np.arctanh(COVERAGE))) / 2
    ahead = np.where(threads.observed, gap > 0, chance)
    return Prediction(middle, low, high, threads.counts + parts.coming, ahead)


def learn(past: Threads, ages: Floats, start: Priors) -> Priors:
    """Priors that forecast these finished threads well from these ages, held towards `start`."""
    ages = np.unique(np.ceil(ages).clip(1, past.periods - 1))
    picks = np.random.default_rng(0).permutation(len(past) * len(ages))[:_MOST_LESSONS]
    whole = past[picks // len(ages)]
    early = whole.at(ages[picks % len(ages)])
    evidence = min(len(past), _MOST_LESSONS)
    rates = arrivals.learn(early, whole.counts, start.arrivals, _FAITH / evidence)
    priors = replace(start, arrivals=rates)

    parts = _Parts(early, priors)
    thread, curve, period = asked = np.nonzero(~early.observed[:, None] & np.isfinite(whole.curves))
    moves = (whole.curves - parts.now)[asked]
    terms = parts.weight[thread, 0, period, None] * parts.pulls()[thread, curve]
    error = parts.error(start.wander)[asked]
    pulls = _median_fit(terms / error[:, None], moves / error, start.pulls, _FAITH / evidence)

    misses = np.abs(moves - terms @ pulls)
    lively = (parts.weight / parts.share)[thread, 0, period]
    lively /= lively.sum()
    errors = (parts.error(wander)[asked] for wander in _WANDERS)
    misfits = [np.log(lively @ (misses / e) + 1e-9) + lively @ np.log(e) for e in errors]
    trust = evidence / (evidence + _FAITH)
    wander = _WANDERS[np.argmin(misfits)] ** trust * start.wander ** (1 - trust)
    reach = np.quantile(misses / parts.error(wander)[asked], COVERAGE)
    return replace(
        priors, pulls=pulls, wander=wander, reach=trust * reach + (1 - trust) * start.reach
    )


class _Parts:
    """What a forecast is made of."""

    def __init__(self, threads: Threads, priors: Priors) -> None:
        self.threads, self.crowd = threads, priors.crowd
        self.level, self.doubt, self.variance = priors.crowd.expect(threads)
        self.means = np.where(threads.sizes[:, None] > 0, threads.means, priors.crowd.mean)
        self.coming = arrivals.expected(threads, priors.arrivals)
        # These broadcast to threads by curves by periods.
        self.now = self.means[:, :2, None]
        self.later = self.coming.cumsum(axis=1)[:, None] + 1e-9
        self.share = self.later / (threads.sizes[:, None, None] + self.later)
        # Where only a few comments are expected, most often none come and the curve stays put.
        self.weight = self.share / (1 + (_FEW / self.later) ** 3)

    def pulls(self) -> Floats:
        """Threads by curves by terms: reasons for later comments to differ from those so far."""
        threads, crowd = self.threads, self.crowd
        now, length, by_length = self.means[:, :2], self.means[:, 5:6], self.means[:, 6:]
        level, spread = self.level[:, :2], np.sqrt(self.variance[:, :2])
        late = threads.latest(0.5)
        late_size = (threads.counts * late).sum(axis=1, keepdims=True)
        late_sums = np.einsum("tp,tpc->tc", late, threads.sums[..., :2])
        thinness = _THIN / (_THIN + threads.sizes[:, None])
        for_any = [
            level - now,
            (late_sums - late_size * now) / (late_size + 2 * _THIN),  # A recent turn goes on.
            spread * [1, 0],  # Later comments run warmer or colder, in all threads alike.
            spread * [0, 1],
        ]
        for_thin = [
            crowd.mean[:2] - now,
            (by_length - length * now) / np.maximum(length, 0.1),  # Long comments set the tone.
            spread * (length - crowd.mean[5]) * [-1, 1],  # Wordy threads are grumpier.
            # Scores are skewed, so the likeliest mean of a few is not the expected one.
            spread * (2 * level - 1),
            spread - np.sqrt(np.diag(crowd.within)[:2]),
        ]
        return np.stack(for_any + [thinness * pull for pull in for_thin], axis=-1)

    def error(self, wander: float) -> Floats:
        """Threads by positive, negative and their gap by periods: the standard errors."""
        mood = self.doubt[..., None] + self.variance[..., None] * (1 / (self.later + 1) + wander)
        number = ((1 - self.share) * (self.level - with_gap(self.means))[..., None]) ** 2 / 2
        return np.asarray(self.share * np.sqrt(mood + number))


def _median_fit(terms: Floats, target: Floats, start: Floats, faith: float) -> Floats:
    """Least absolute error, by reweighted least squares, with a pull towards `start`."""
    weights, hold = start, np.diag(faith * np.mean(terms**2, axis=0) + 1e-4)
    for _ in range(10):
        trusted = terms.T / np.maximum(np.abs(target - terms @ weights), 0.1) / len(target)
        weights = np.linalg.solve(trusted @ terms + hold, trusted @ target + hold @ start)
    return weights
