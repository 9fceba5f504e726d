"""The paper's test: ten-fold cross-validation over finished threads."""

from dataclasses import replace

import numpy as np
import polars as pl

from hubbub.analyses.forecast.outlook import METHODS, Method, Outlook
from hubbub.analyses.forecast.pooled import BLANK
from hubbub.analyses.forecast.threads import CURVES, Threads
from hubbub.analyses.noise import Floats
from hubbub.errors import HubbubError

FOLDS = 10
LEAST_COMMENTS = 15
_LEAST_THREADS = 5


def scores(finished: Threads, observed: int, min_comments: int, how: Method) -> pl.DataFrame:
    """Each method's mean absolute `error` after the observed periods, and its bands' `coverage`."""
    if observed >= finished.periods:
        raise HubbubError(f"Nothing is left to forecast. Use an --observed below {observed}.")
    chosen = finished[finished.at(observed).sizes >= max(min_comments, 1)]
    if len(chosen) < _LEAST_THREADS:
        raise HubbubError(
            f"A backtest needs {_LEAST_THREADS} finished threads with {min_comments} or more "
            f"comments in their first {observed} periods, and {len(chosen)} of the "
            f"{len(finished):,} finished have. Lower --min-comments or --periods, or add threads."
        )
    truth, rows = chosen.curves[..., observed:], []
    for method in METHODS:
        value, low, high = held_out(chosen, observed, replace(how, method=method))[..., observed:]
        errors = np.abs(value - truth)
        covered = np.where(np.isnan(low), np.nan, (low <= truth + 1e-9) & (truth <= high + 1e-9))
        rows.append((method, "both", errors.mean(), covered.mean()))
        for curve, name in enumerate(CURVES):
            rows.append((method, name, errors[:, curve].mean(), covered[:, curve].mean()))
    table = pl.DataFrame(rows, ["method", "sentiment", "error", "coverage"], orient="row")
    against = {
        f"vs_{other}": pl.col("error")
        / pl.col("error").filter(method=other).first().over("sentiment")
        for other in METHODS[1:]
    }
    return table.with_columns(**against, threads=len(chosen)).fill_nan(None)


def held_out(threads: Threads, observed: int, how: Method) -> Floats:
    """Values, lows and highs for each thread, from priors that have never seen its fold.

    That rules out the shipped priors, since these may be the very threads that they came from.
    """
    folds = np.random.default_rng(0).permutation(len(threads)) % FOLDS
    result = np.empty((3, *threads.curves.shape))
    for fold in np.unique(folds):
        past, asked = threads[folds != fold], threads[folds == fold].at(observed)
        outlook = Outlook(asked, past, BLANK.adapted_to(past.at(observed)), how)
        result[:, folds == fold] = outlook.prediction[:3]
    return result
