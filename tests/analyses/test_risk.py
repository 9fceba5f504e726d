from dataclasses import replace
from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub import HubbubError
from hubbub.analyses.risk import Risk, correlations, risk
from hubbub.analyses.risk.series import Series
from hubbub.outcome import Outcome
from tests.made_up import MONDAY, labelled
from tests.made_up_ahead import times, weeks

TIME = pl.col("created_at")


def events(dates):
    return Outcome(dates.select(created_at=pl.first(), value=1.0))


def day(number):
    return MONDAY + timedelta(days=number)


def plain(outcome, every="1w", **signals):
    periods = pl.datetime_range(MONDAY, day(2_000), every, eager=True)[: len(outcome)]
    return Risk(Series(periods.alias("period"), every, outcome, signals), "events", [])


def test_correlations_are_pearsons_of_weekly_counts_and_of_their_changes():
    x, y = np.random.default_rng(0).integers(30, 90, (2, 30))
    posts = labelled(["negative"] * x.sum(), created_at=times(x))
    found = risk(posts, events(times(y).to_frame()))
    same, led = (
        found.leads.filter(signal="negative", lag=lag).row(0, named=True) for lag in (0, 2)
    )
    assert found.series.periods[0] == MONDAY
    assert (
        same["r_level"] == found.comparison["r_level"][0] == pytest.approx(np.corrcoef(x, y)[0, 1])
    )
    assert led["r"] == pytest.approx(np.corrcoef(np.diff(x)[:-2], np.diff(y)[2:])[0, 1])


def test_a_planted_lead_is_found_at_its_lag_and_for_its_reason():
    posts, complaints = weeks(link=0.8, lead=3)
    other = weeks(seed=5)[0].with_columns(reason=pl.lit("app"))
    found = risk(pl.concat([posts.with_columns(reason=pl.lit("fees")), other]), events(complaints))
    links = found.leads.filter("significant")
    assert set(found.leads["signal"]) == {"negative", "negative_opinion", "fees", "app"}
    assert set(links["lag"]) == {3}
    assert links.sort("r")["signal"][-1] == "fees"
    assert found.backtest.posts_help
    assert found.prediction.select("signal", "lag").row(0) == ("fees", 3)


def test_unrelated_trends_are_rarely_significant():
    walks = np.random.default_rng(0).normal(0.5, 1, (100, 2, 60)).cumsum(axis=2)
    found = [plain(y, negative=x).leads for x, y in walks]
    assert np.mean([table["r_level"][0] for table in found]) > 0.9
    assert sum(table["significant"].any() for table in found) <= 7


def test_a_shared_weekly_rhythm_is_no_link():
    rhythm = np.tile([50, 50, 50, 50, 50, 10, 10], 30)
    x, y = np.random.default_rng(0).poisson(rhythm, (2, len(rhythm))) * 1.0
    leads = plain(y, "1d", negative=x).leads
    assert leads["r"][0] > 0.7
    assert not leads["significant"].any()


@pytest.mark.parametrize(("every", "count"), [("1h", 40), ("1h", 99), ("1d", 30), ("1mo", 40)])
def test_a_backtest_waits_until_the_calendar_can_be_learned(every, count):
    x, y = np.random.default_rng(0).normal(size=(2, count))
    tested = plain(y, every, negative=x).backtest
    assert tested is None or np.isfinite(tested.own_error + tested.posts_error)


def test_the_interval_of_a_difference_covers_and_sixteen_weeks_leave_it_open():
    covariance = [[1, 0.9, 0.54], [0.9, 1, 0.5], [0.54, 0.5, 1]]
    draws = np.random.default_rng(0).multivariate_normal([0, 0, 0], covariance, (300, 16))
    _, low, high = np.transpose([correlations.difference(*draw.T) for draw in draws])
    assert 0.93 < np.mean((low < 0.04) & (high > 0.04)) < 0.995
    assert np.mean((low < 0) & (high > 0)) > 0.9


def test_part_weeks_and_gaps_are_left_out_and_named():
    posts, complaints = weeks(30)
    lost = TIME.is_between(day(70), day(84)) | TIME.is_between(day(141), day(145))
    found = risk(
        posts.filter(day(3) < TIME, ~lost), events(complaints.filter(pl.col("date") < day(206)))
    )
    assert found.series.table().with_row_index().filter(pl.any_horizontal(pl.all().is_null()))[
        "index"
    ].to_list() == [0, 10, 11, 20, 29]
    said = " ".join(found.notes)
    assert "ends of the posts are left out, by their first day: 2026-03-02." in said
    assert "2026-05-11 to 2026-05-18, 2026-07-20." in said
    assert "ends of events are left out, by their first day: 2026-09-21." in said
    assert found.prediction["period"][0] == day(203)


def test_a_quiet_week_of_a_rare_event_is_a_zero():
    counts = [1, 0, 2, 0, 0, 1, 3, 0, 1, 1] * 2
    found = risk(weeks(20)[0], events(times(counts).dt.truncate("1w").to_frame()))
    assert found.series.outcome.tolist() == counts


def test_too_little_overlap_gives_both_spans():
    posts, complaints = weeks(30)
    with pytest.raises(HubbubError, match=r"5 whole periods.*2026-03-02 to 2026-03-30.*2026-09-21"):
        risk(posts.filter(day(35) > TIME), events(complaints))


def test_monthly_values_need_monthly_periods():
    posts, complaints = weeks(60)
    months = complaints.group_by(created_at=pl.col("date").dt.truncate("1mo")).len("value")
    with pytest.raises(HubbubError, match="change --every"):
        risk(posts, Outcome(months, of_events=False))
    assert len(risk(posts, Outcome(months, of_events=False), every="1mo").series.overlap) >= 12


def test_weeks_start_on_the_local_monday():
    posts, complaints = weeks(12)
    periods = risk(posts, events(complaints), timezone="America/New_York").series.periods
    assert periods.dt.to_string("%a %R").unique().to_list() == ["Mon 00:00"]


def test_unrelated_posts_add_nothing_and_intervals_cover():
    walks = 100 + np.random.default_rng(0).normal(size=(25, 2, 44)).cumsum(axis=2)
    found = [plain(y[:40], negative=x[:40]) for x, y in walks]
    low, high = (np.array([one.prediction[edge] for one in found]) for edge in ("low", "high"))
    assert sum(one.backtest.posts_help for one in found) <= 2
    assert np.mean((low < walks[:, 1, 40:]) & (walks[:, 1, 40:] < high)) > 0.87


@given(st.lists(st.tuples(*[st.sampled_from([0.0, 0.0, 1.0, 50.0, np.nan])] * 2), max_size=30))
def test_flat_or_holed_series_give_tables_and_no_nonsense(rows):
    x, y = np.transpose([(0.0, 1.0)] * 8 + rows)
    found = replace(plain(y, negative=x, negative_opinion=x), ahead=12)
    for name in ("leads", "comparison", "prediction", "backtest"):
        assert all(c.is_finite().all() for c in found.table(name) if c.dtype.is_float())
    assert found.leads.select(pl.col("r").is_between("low", "high").all()).item()
