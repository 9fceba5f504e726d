"""False findings and power of `hubbub risk` in simulations, and what it says of the bank data."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime

import numpy as np
import polars as pl
from scipy.signal import lfilter
from scipy.stats import pearsonr

import hubbub
from benchmarks.common import DATA, print_table, rows
from hubbub.analyses.risk import Risk, risk
from hubbub.analyses.risk.series import Series
from hubbub.files.outcomes import read_outcome
from hubbub.web.risk import verdict

WEEKS, LAGS, RUNS = 80, 8, 1_000
Shape = Callable[[np.random.Generator, np.ndarray], np.ndarray]

# Each turns unit noise into a series that trends in its own way.
SHAPES: dict[str, Shape] = {
    "drifting walks": lambda rng, noise: 500 + 10 * np.cumsum(noise + rng.normal(0, 0.5)),
    "noise about a slope": lambda rng, noise: 200 + 10 * noise + np.arange(len(noise)),
    "walks with momentum": lambda rng, noise: 900 + 5 * lfilter([1], [1, -0.6], noise).cumsum(),
}
SWELLING: dict[str, Shape] = {
    "growing, spiky counts": lambda rng, noise: rng.poisson(
        np.geomspace(20, 400, len(noise))
        * np.exp(0.15 * rng.standard_t(3, len(noise)).clip(-15, 15))
    ).astype(float)
}


def simulated(shape: Shape, seed: int, *, weeks: int, link: float = 0, reasons: int = 0) -> Risk:
    """Weekly series whose changes correlate by `link` when the posts lead by two."""
    rng = np.random.default_rng(seed)
    early, own = rng.normal(size=(2, weeks + 2))
    negative = shape(rng, early[2:])
    outcome = shape(rng, link * early[:-2] + np.sqrt(1 - link**2) * own[2:])
    counts = negative.clip(0).astype(int)
    signals = {"negative": negative, "negative_opinion": rng.binomial(counts, 0.9) * 1.0}
    signals |= {
        f"reason {n}": rng.binomial(counts, 0.3 / n**2) * 1.0 for n in range(1, reasons + 1)
    }
    mondays = pl.datetime_range(
        datetime(2024, 1, 1, tzinfo=UTC), datetime(2030, 1, 1, tzinfo=UTC), "1w", eager=True
    )
    return Risk(Series(mondays[:weeks].alias("period"), "1w", outcome, signals), "events", [], LAGS)


def false_findings() -> Iterator[tuple[object, ...]]:
    cases = [(name, shape, WEEKS, 0) for name, shape in (SHAPES | SWELLING).items()]
    cases += [(*cases[0][:2], 16, 0), (*cases[-1][:2], WEEKS, 10)]
    for name, shape, weeks, reasons in cases:
        runs = [simulated(shape, seed, weeks=weeks, reasons=reasons) for seed in range(RUNS)]
        ours = np.mean([run.leads["significant"].any() for run in runs])
        plain = np.mean(
            [pearsonr(r.series.signals["negative"], r.series.outcome)[1] < 0.05 for r in runs]
        )
        yield name, weeks, 2 + reasons, ours, "0.07 or less", plain


def power() -> Iterator[tuple[object, ...]]:
    for name, shape in SHAPES.items():
        runs = [simulated(shape, seed, weeks=WEEKS, link=0.5) for seed in range(RUNS // 4)]
        found = np.mean([run.leads.filter(lag=2)["significant"].any() for run in runs])
        yield name, found, "0.80 or more"


def predictions(runs: int = 60) -> Iterator[tuple[object, ...]]:
    for link in (0, 0.5, 0.8):
        helped, covered = [], []
        for seed in range(runs):
            whole = simulated(SHAPES["drifting walks"], seed, weeks=WEEKS + 4, link=link).series
            seen = {name: signal[:WEEKS] for name, signal in whole.signals.items()}
            past = Risk(Series(whole.periods[:WEEKS], "1w", whole.outcome[:WEEKS], seen), "", [])
            low, high = past.prediction.select("low", "high").to_numpy().T
            helped.append(past.backtest.posts_help)
            covered.append((low <= whole.outcome[WEEKS:]) & (whole.outcome[WEEKS:] <= high))
        yield link, np.mean(helped), np.mean(covered)


def bank(model: str) -> None:
    posts = hubbub.label(rows("outcomes/bank_tweets_2020_2022").filter(ticker="BAC"), model=model)
    found = risk(posts, read_outcome(DATA / "outcomes/cfpb_bofa_2017_2023.parquet"))
    print(f"\nBank of America: {len(posts):,} tweets ({model} model) and CFPB complaints")
    for table in (
        found.comparison,
        found.leads.sort(-pl.col("r").abs()).head(3),
        found.table("backtest"),
    ):
        print_table(table.columns, table.rows())
    print(
        "", *(f"{line.headline} {line.detail}" for line in verdict(found)), *found.notes, sep="\n"
    )


def main() -> None:
    header = ["unrelated series", "weeks", "signals", "any significant", "target", "plain Pearson"]
    print_table(header, false_findings())
    print_table(["a lead of 2 with r = 0.5", "found", "target"], power())
    print_table(["link", "backtests that credit the posts", "95% intervals cover"], predictions())
    bank("accurate")


if __name__ == "__main__":
    main()
