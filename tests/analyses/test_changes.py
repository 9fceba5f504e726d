from datetime import timedelta

import numpy as np
import polars as pl

from hubbub.analyses.changes import compare_latest, spikes
from hubbub.analyses.periods import windows_of
from tests.made_up import MONDAY, complaints, guessed, labelled, month_with_lost_bags, spread


def weeks(negative_shares, *, size=1_000):
    sentiments = [
        "negative" if at < share * size else "neutral"
        for share in negative_shares
        for at in range(size)
    ]
    posts = labelled(sentiments, created_at=spread(len(sentiments), days=7 * len(negative_shares)))
    return compare_latest(posts, windows_of(posts))


def test_a_real_rise_is_a_change():
    found = weeks([0.3, 0.31, 0.3, 0.45])
    assert [found[what].move for what in ("negative", "neutral", "posts")] == [1, -1, 0]


def test_one_past_incident_does_not_hide_the_next():
    assert weeks([0.3, 0.45, 0.3, 0.45])["negative"].move == 1


def test_the_same_rise_is_noise_among_few_posts_or_in_a_restless_series():
    assert weeks([0.3, 0.3, 0.45], size=40)["negative"].move == 0
    assert weeks([0.3, 0.45, 0.28, 0.43, 0.3, 0.44, 0.3, 0.45])["negative"].move == 0


def test_chance_is_seldom_called_a_change():
    times = pl.Series(spread(400, days=14))
    samples = (guessed(400, seed=seed).with_columns(created_at=times) for seed in range(100))
    moves = [compare_latest(posts, windows_of(posts))["negative"].move for posts in samples]
    assert np.count_nonzero(moves) <= 2


def test_a_jump_comes_with_its_theme_and_posts():
    (jump,) = spikes(month_with_lost_bags()).to_dicts()
    assert (jump["start"], jump["end"]) == (MONDAY + timedelta(23), MONDAY + timedelta(24))
    assert jump["negative"] == 180
    assert 25 < jump["expected"] < 35
    assert "luggage" in jump["themes"][0].lower()
    assert all("luggage" in text or "suitcase" in text for text in jump["examples"])


def test_the_airline_storm_is_found_from_its_first_day(shared):
    tweets = pl.read_parquet(shared / "data/sentiment/airline.parquet")
    time = pl.col("created_at").str.to_datetime("%Y-%m-%d %H:%M:%S %z")
    posts = tweets.select("text", time, sentiment="label", kind=pl.lit("fact"))
    assert spikes(posts, timezone="America/New_York")["start"].dt.day().to_list() == [22]


def test_a_sharp_hour_is_not_lost_in_its_day():
    hour = MONDAY + timedelta(days=25, hours=14)
    steady = complaints("hold", 14_000, created_at=spread(14_000, days=28))
    burst = complaints("bags", 60, created_at=spread(60, days=1 / 24, start=hour))
    found = spikes(pl.concat([steady, burst]))
    assert found.select("start", "end").rows() == [(hour, hour + timedelta(hours=1))]
