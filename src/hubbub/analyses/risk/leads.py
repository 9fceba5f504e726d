"""Whether changes in the posts come before changes in the outcome, by more than chance."""

import numpy as np
import polars as pl

from hubbub.analyses.noise import Floats
from hubbub.analyses.risk.correlations import estimate, pearson
from hubbub.analyses.risk.series import Series, shifted

# The share of flips that a row may lose to. The test is approximate, so under 5% of
# unrelated series show some significant row.
FALSE_FINDINGS = 0.03
_FLIPS = 999
_PERIODS_PER_TERM, _MOST_OWN_LAGS = 12, 4


def table(series: Series, most_lag: int) -> pl.DataFrame:
    """A row for each signal and lag: the correlation of levels, and of changes with its test."""
    changes = np.diff(series.outcome)
    rows = []
    for name, signal in series.signals.items():
        for lag in range(most_lag + 1):
            earlier = shifted(signal, lag)
            found = estimate(np.diff(earlier), changes)
            pairs = int(np.isfinite(np.diff(earlier) + changes).sum())
            rows.append((name, lag, pearson(earlier, series.outcome), *found, pairs))
    names = ["signal", "lag", "r_level", "r", "low", "high", "periods"]
    table = pl.DataFrame(rows, names, orient="row").fill_nan(None)
    verdict = pl.Series(_beyond_chance(series, most_lag))
    # The test looks at filtered series, so the plain changes must agree with it.
    agreed = ((verdict > 0) & (pl.col("low") > 0)) | ((verdict < 0) & (pl.col("high") < 0))
    return table.insert_column(len(names) - 1, agreed.fill_null(False).alias("significant"))


def residuals(values: Floats, terms: Floats) -> Floats:
    return np.asarray(values - terms @ (np.linalg.pinv(terms, rtol=1e-12) @ values))


def _beyond_chance(series: Series, most_lag: int) -> Floats:
    """For each signal and lag, the sign of a link that chance does not explain, or else 0.

    What the outcome's trend, calendar and own past leave unexplained are its surprises. If posts
    have nothing to do with them, each could as well have had the other sign. So signs are flipped
    at random, and a row must beat the strongest of all rows in nearly all flips. That holds however
    alike the signals are, and however the noise swells or spikes.
    """
    signals = np.array(list(series.signals.values()))
    lagged = np.array([shifted(signal, lag) for signal in signals for lag in range(most_lag + 1)])
    rows = np.isfinite(series.outcome + shifted(series.outcome, 1)) & np.isfinite(lagged).any(
        axis=0
    )
    own_lags = int(np.clip(len(series.overlap) // _PERIODS_PER_TERM, 1, _MOST_OWN_LAGS))
    outcome = series.outcome / (np.nanstd(series.outcome) or 1)
    trend = np.vander(np.linspace(-1, 1, rows.sum()), 2 + (own_lags > 2))
    calendar = series.rhythms()[rows]
    terms = np.column_stack([*_past(outcome, own_lags)[:, rows], trend, calendar])
    memory = np.linalg.lstsq(terms, outcome[rows])[0][:own_lags]
    surprises = residuals(outcome[rows], terms)

    # Filtered as the outcome was, a signal's effect on it shows at the one lag.
    probes = np.zeros((len(lagged), len(surprises)))
    for probe, signal in zip(probes, lagged, strict=True):
        filtered = (signal - memory @ _past(signal, own_lags))[rows]
        known = np.isfinite(filtered)
        probe[known] = _unit(residuals(filtered[known], terms[known]))

    signs = (
        np.random.default_rng(0).integers(2, size=(len(surprises), _FLIPS), dtype=np.int8) * 2 - 1
    )
    by_chance = np.abs(probes @ _unit(residuals(signs * surprises[:, None], terms))).max(axis=0)
    found = probes @ _unit(surprises)
    return np.asarray(np.sign(found) * (np.abs(found) > np.quantile(by_chance, 1 - FALSE_FINDINGS)))


def _past(values: Floats, lags: int) -> Floats:
    """Lags by periods. Where a gap hides an older value, the next newer one stands in."""
    past = [shifted(values, 1)]
    for lag in range(2, lags + 1):
        older = shifted(values, lag)
        past.append(np.where(np.isfinite(older), older, past[-1]))
    return np.array(past)


def _unit(columns: Floats) -> Floats:
    """Scaled to length 1, or to nothing if only rounding error is left."""
    length = np.linalg.norm(columns, axis=0)
    return np.asarray(columns / np.where(length > 1e-6, length, np.inf))
