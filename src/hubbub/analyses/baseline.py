"""What a series would ordinarily do next, given its level, the time of day and the weekday.

A Kalman filter learns these as it goes and knows how unsure it still is, so a first Monday or a
first morning is no surprise. Several run side by side, each assuming a different amount of
restlessness, and are believed as far as they have forecast well.
"""

from collections.abc import Callable
from datetime import timedelta
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri, softmax

from hubbub.analyses.noise import Floats
from hubbub.analyses.periods import DAY, WEEK

# Standard deviations, on a scale where 0.1 is a change of about a tenth.
_JITTERS = (0.04, 0.1, 0.17, 0.26, 0.4, 0.65)  # Gone by the next period.
_SWELLS = (0.02, 0.08, 0.16, 0.3, 0.5)  # Fading over a few periods.
_DRIFT_A_DAY = 0.03  # Lasting.
_DAILY_WAVE, _WEEKEND_WAVE, _WEEKEND, _WEEKDAY = 0.7, 0.15, 0.35, 0.12
_SWELL_KEPT = 0.8
_MEMORY = 0.995
_FAITH_IN_CALM = 15  # The prior's pull towards the filters that assume little restlessness.
_ODD, _INCIDENT = 2, 3  # Standard errors.


class Forecast(NamedTuple):
    expected: Floats
    surprise: Floats  # In standard errors; NaN where nothing was seen.


def rhythms(periods: pl.Series, length: timedelta) -> Floats:
    """A column for each calendar effect, scaled by how large that effect tends to be."""
    weekday = periods.dt.weekday().to_numpy()
    weekend = weekday > 5
    terms: list[Floats] = [np.zeros(len(periods))]
    if length <= DAY:
        terms += [_WEEKEND * weekend, *(_WEEKDAY * (weekday == day) for day in range(1, 8))]
    if length < DAY:
        angle = (periods.dt.hour() + periods.dt.minute() / 60).to_numpy() / 24 * 2 * np.pi
        for harmonic, wave in product(range(1, 13), (np.sin, np.cos)):
            terms.append(_DAILY_WAVE / harmonic**1.25 * wave(harmonic * angle))
            if harmonic <= 3:
                terms.append(_WEEKEND_WAVE / harmonic * wave(harmonic * angle) * weekend)
    return np.column_stack(terms)


def follow(
    values: Floats, noise: Callable[[int, float], float], terms: Floats, length: timedelta
) -> Forecast:
    """Forecast each value from those before it.

    `noise(step, expected)` is the variance that counting alone gives; infinite to pass a step over.
    """
    jitter, swell = np.square(list(product(_JITTERS, _SWELLS))).T
    drift = _DRIFT_A_DAY**2 * (min(length, 4 * WEEK) / DAY)
    # The state is the level, the swell, and a coefficient for each term.
    design = np.column_stack([np.ones((len(values), 2)), terms])
    state = np.zeros((len(jitter), design.shape[1]))
    doubt = np.tile(np.eye(design.shape[1]), (len(jitter), 1, 1))
    doubt[:, 0, 0], doubt[:, 1, 1] = 100, swell
    merit, pending = np.zeros((2, len(jitter)))
    result = Forecast(*np.full((2, len(values)), np.nan))

    for step, (value, row) in enumerate(zip(values, design, strict=True)):
        state[:, 1] *= _SWELL_KEPT
        doubt[:, 1] *= _SWELL_KEPT
        doubt[:, :, 1] *= _SWELL_KEPT
        doubt[:, 1, 1] += swell * (1 - _SWELL_KEPT**2)
        doubt[:, 0, 0] += drift

        belief = softmax(merit - _FAITH_IN_CALM * (jitter + swell))
        forecasts, pull = state @ row, doubt @ row
        result.expected[step] = expected = belief @ forecasts
        variance = pull @ row + jitter + noise(step, expected)
        if not np.isfinite(value + variance[0]):
            continue
        errors = (value - forecasts) / np.sqrt(variance)
        result.surprise[step] = surprise = -ndtri(np.clip(belief @ ndtr(-errors), 1e-15, 1 - 1e-15))

        # An incident must not pass for restlessness: its first period counts only once its second
        # has been judged, and the further out a value is, the less is learned from it.
        merit = _MEMORY * merit + pending
        pending = -(errors**2 + np.log(variance)) / 2 * (abs(surprise) < _INCIDENT)
        if abs(surprise) > _ODD:
            variance = variance * np.maximum(errors**2, 1)
        state += pull * ((value - forecasts) / variance)[:, None]
        doubt -= pull[:, :, None] * (pull / variance[:, None])[:, None, :]
    return result
