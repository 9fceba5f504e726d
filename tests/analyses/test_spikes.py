from datetime import timedelta

import numpy as np
import polars as pl
import pytest

from hubbub.analyses.periods import length_of
from hubbub.analyses.spikes import detect
from tests.made_up import MONDAY


def stream(periods, *, every="1h", level=20, seed=0):
    """Quiet counts: five times as many by day as by night, and half as many at weekends."""
    times = pl.Series([MONDAY + at * length_of(every) for at in range(periods)])
    chance = np.random.default_rng(seed)
    rate = level * np.where(times.dt.weekday() > 5, 1, 2) * chance.lognormal(0, 0.1, periods)
    rate *= 3 - 2 * np.cos(times.dt.hour().to_numpy() / 24 * 2 * np.pi)
    negative = chance.poisson(rate)
    return pl.DataFrame(
        {"period": times, "posts": negative + chance.poisson(rate), "negative": negative}
    )


def changed(counts, rows, **values):
    inside = pl.int_range(len(counts)).is_in(list(rows))
    return counts.with_columns(
        pl.when(inside).then(value).otherwise(name).alias(name) for name, value in values.items()
    )


@pytest.mark.parametrize(("every", "level"), [("1h", 20), ("1h", 0.2), ("1d", 20), ("1d", 5_000)])
def test_mornings_mondays_and_chance_are_not_jumps(every, level):
    assert detect(stream(1_500, every=every, level=level), every=every)["jump"].sum() <= 3


@pytest.mark.parametrize("every", ["1h", "1d"])
def test_threefold_volume_is_found_at_any_hour_even_at_the_same_share(every):
    starts = np.arange(60, 1_000, 47)
    tripled = {name: 3 * pl.col(name) for name in ("posts", "negative")}
    counts = changed(stream(1_010, every=every), [*starts, *(starts + 1)], **tripled)
    jumps = detect(counts, every=every)["jump"].to_numpy()
    assert (jumps[starts] | jumps[starts + 1]).mean() >= 0.9


def test_a_souring_mood_is_found_at_the_same_volume():
    counts = changed(stream(200), [180], posts=pl.col("negative") + 2)
    assert detect(counts, every="1h").select("volume_jump", "share_jump").row(180) == (False, True)


def test_a_verdict_never_depends_on_later_periods():
    counts = changed(stream(200), [100], negative=3 * pl.col("negative"), posts=3 * pl.col("posts"))
    assert detect(counts.head(101), every="1h").equals(detect(counts, every="1h").head(101))


@pytest.mark.parametrize("nothing", [0, None])
def test_the_end_of_an_outage_is_not_a_jump(nothing):
    counts = changed(stream(400), range(200, 300), posts=pl.lit(nothing), negative=pl.lit(nothing))
    assert not detect(counts, every="1h")["jump"][290:330].any()


def test_a_lasting_rise_becomes_the_usual():
    tripled = {name: 3 * pl.col(name) for name in ("posts", "negative")}
    jumps = detect(changed(stream(400), range(200, 400), **tripled), every="1h")["jump"]
    assert jumps[200:202].any()
    assert not jumps[300:].any()


def test_nothing_is_judged_without_history():
    days = [MONDAY + timedelta(days=day) for day in range(3)]
    counts = pl.DataFrame({"period": days, "posts": [5, 5, 900], "negative": [1, 1, 800]})
    assert detect(counts, every="1d").select("expected", "jump").rows() == [(None, False)] * 3
