from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from hubbub import HubbubError
from hubbub.analyses.forecast import Layout, Method, backtest, forecast
from hubbub.analyses.forecast.backtesting import held_out
from hubbub.analyses.forecast.comments import finished, threads_of
from hubbub.analyses.forecast.threads import Threads, sums_of
from tests.made_up import MONDAY
from tests.made_up_ahead import PERIOD, comments, threads

FEW = [("a", 1600, 0.2, 0.6), ("a", 2999, 0.4, 0.2), ("a", 4500, 0.9, 0.1), ("a", 9000, 0.0, 1.0)]


@pytest.fixture(scope="module")
def crowd():
    return threads(300)


def curve(outlook, thread="a", sentiment="positive", column="value"):
    return outlook.table().filter(thread_id=thread, sentiment=sentiment)[column].to_list()


def error(outlook, posts):
    truth = forecast(posts, observed=20).table()["value"]
    return (outlook.table()["value"] - truth).abs().mean()


def test_a_curve_is_the_running_mean_and_last_carries_it_on():
    outlook = forecast(comments(FEW), observed=5, how=Method(method="last"))
    assert curve(outlook) == pytest.approx([None, 0.3, 0.3, *[0.5] * 17])
    assert curve(outlook, column="observed") == [True] * 5 + [False] * 15
    assert curve(outlook, column="low")[4:6] == pytest.approx([0.5, None])


def test_periods_can_be_set():
    outlook = forecast(comments(FEW), layout=Layout(every="3000s", periods=2))
    assert curve(outlook, sentiment="negative") == pytest.approx([0.4, 0.3])


def test_by_default_each_thread_is_observed_up_to_the_latest_post():
    later = pl.col("created_at", "thread_created_at") + timedelta(seconds=4 * PERIOD)
    young = comments([("b", 10, 0.5, 0.5)]).with_columns(later)
    summary = forecast(pl.concat([comments(FEW), young])).summary()
    assert dict(summary.select("thread_id", "observed").rows()) == {"a": 6, "b": 2}


@pytest.mark.parametrize("method", ["pooled", "nearest", "last"])
def test_neither_later_comments_nor_their_order_change_a_forecast(crowd, method):
    early = crowd.filter(pl.col("created_at") < MONDAY + timedelta(seconds=5 * PERIOD))
    crowd = crowd.filter(pl.col("thread_id").is_in(early["thread_id"].implode()))
    one, other = (
        forecast(posts, observed=5, how=Method(method=method)).table()
        for posts in (crowd, early.sample(fraction=1, shuffle=True, seed=0))
    )
    assert_frame_equal(one, other)


@given(
    st.lists(
        st.tuples(st.sampled_from("abc"), st.integers(-50, 29_999), *[st.floats(0, 0.5)] * 2),
        min_size=1,
        max_size=12,
    ),
    st.none() | st.integers(1, 20),
    st.booleans(),
)
def test_any_threads_get_whole_bands_around_their_values(rows, observed, with_history):
    posts = comments([*rows, ("z", 1, 0.0, 0.0)])
    table = forecast(posts, observed=observed, history=posts if with_history else None).table()
    ahead = table.filter(~pl.col("observed"))
    assert len(table) == 40 * posts["thread_id"].n_unique()
    assert ahead.drop("fades").null_count().sum_horizontal().item() == 0
    assert (ahead["low"] >= 0).all()
    assert ahead.select(pl.col("value").is_between("low", "high").all()).item()
    assert ahead.select((pl.col("high", "p_overtake") <= 1).all()).row(0) == (True, True)


def test_one_comment_with_no_known_start():
    outlook = forecast(comments(FEW[:1]).drop("thread_created_at"))
    assert curve(outlook, column="observed") == [False] * 20
    assert curve(outlook, column="high")[-1] - curve(outlook, column="low")[-1] > 0.3
    assert "begin at their first comment: 1." in outlook.notes[0]


def test_the_opening_post_starts_its_thread_and_is_no_comment():
    posts = comments([("a", 0, 1.0, 0.0), *FEW]).drop("thread_created_at")
    posts = posts.with_columns(id=pl.Series(list("abcde")))
    assert curve(forecast(posts))[:2] == pytest.approx([None, 0.3])


def test_unlabelled_comments_are_not_counted():
    outlook = forecast(comments([*FEW, ("a", 1700, None, None)]), observed=2)
    assert outlook.summary()["comments"].item() == 2


def test_rounded_times_are_refused_unless_periods_are_as_long():
    posts = comments([("a", 86_400 * (at % 3), 0.5, 0.2) for at in range(30)])
    with pytest.raises(HubbubError, match=r"too coarse.*--every 1d"):
        forecast(posts)
    assert forecast(posts, layout=Layout(every="1d")).summary()["observed"].item() == 2


def test_sums_of_parts_merge(crowd):
    rows = crowd.with_columns(elapsed=(pl.col("created_at") - MONDAY).dt.total_seconds())
    parts = [sums_of(rows.gather_every(3, at), seconds=PERIOD, periods=20) for at in range(3)]
    ages = crowd.select(pl.col("thread_id").unique().sort(), age=20.0)
    merged = Threads.from_sums(pl.concat(parts), ages, periods=20)
    np.testing.assert_allclose(merged.sums, threads_of(crowd, Layout())[0].sums)


@pytest.mark.parametrize("clustering", ["kmeans", "minibatch"])
def test_nearest_goes_on_as_the_nearest_curve_of_the_nearest_cluster_did(clustering):
    shapes = [(0.1, 0.1), (0.12, 0.14), (0.5, 0.5), (0.52, 0.6), (0.9, 0.9), (0.88, 0.8)]
    past = [
        (f"past {at}", seconds, value, 0.05)
        for at, shape in enumerate(shapes)
        for seconds, value in zip((10, 19 * PERIOD), shape, strict=True)
    ]
    how = Method(method="nearest", clustering=clustering)
    outlook = forecast(
        comments([("a", 10, 0.53, 0.05)]), history=comments(past), observed=5, how=how
    )
    assert curve(outlook) == pytest.approx([0.53] * 5 + [0.52] * 14 + [0.56])


def test_a_thin_lively_thread_is_expected_to_move_and_a_full_one_is_not(crowd):
    sizes = {"thin": 12, "full": 1_200}
    rows = [
        (t, at * 7_500 // n, 0.1, 0.4 + at % 2 / 2) for t, n in sizes.items() for at in range(n)
    ]
    outlook = forecast(pl.concat([crowd, comments(rows)]), observed=5)
    thin, full = (0.65 - curve(outlook, thread, "negative")[-1] for thread in sizes)
    assert thin > 0.03 > abs(full)


@pytest.mark.parametrize("scale", [1, 0.25])
def test_shipped_priors_beat_the_last_value_whatever_the_scale_of_the_scores(scale):
    posts = threads(300, scale=scale, seed=1)
    pooled, last = (forecast(posts, observed=5, how=Method(method=m)) for m in ("pooled", "last"))
    assert error(pooled, posts) < 0.97 * error(last, posts)


def test_history_teaches_that_threads_sour():
    posts, history = (threads(150, souring=2, seed=seed) for seed in (1, 2))
    taught, untaught = (forecast(posts, observed=5, history=past) for past in (history, None))
    assert error(taught, posts) < 0.7 * error(untaught, posts)


def test_chances_counts_and_fading_come_true(crowd):
    said = forecast(crowd, observed=5, history=threads(300, seed=1)).summary().sort("thread_id")
    came = forecast(crowd, observed=20).summary().sort("thread_id")
    sour, chance = came["negative"] > came["positive"], said["p_overtake"]
    for low, high in ((0, 0.2), (0.2, 0.8), (0.8, 1)):
        among = chance.is_between(low, high)
        assert sour.filter(among).mean() == pytest.approx(chance.filter(among).mean(), abs=0.1)
    assert said["expected"].sum() == pytest.approx(came["comments"].sum(), rel=0.1)
    assert said["fades"].median() == pytest.approx(came["fades"].median(), abs=4)


def test_the_backtest_ranks_the_methods_and_its_bands_cover(crowd):
    both = backtest(crowd)[0].filter(sentiment="both")
    assert both.sort("error")["method"].to_list() == ["pooled", "last", "nearest"]
    assert 0.87 < both["coverage"][0] < 0.93


def test_the_backtest_chooses_threads_by_what_is_observed(crowd):
    late = comments([("late", 8_000 + at, 0.5, 0.2) for at in range(500)])
    assert_frame_equal(backtest(pl.concat([crowd, late]))[0], backtest(crowd)[0])


@pytest.mark.parametrize("method", ["pooled", "nearest"])
def test_the_backtest_learns_nothing_from_a_held_out_thread(method):
    past = finished(threads_of(threads(20), Layout())[0])
    before = held_out(past, 5, Method(method=method))
    altered = past[np.arange(20)]
    altered.sums[0, 5:] *= 0.5
    altered.counts[0, 5:] *= 3
    moved = np.nanmax(np.abs(held_out(altered, 5, Method(method=method)) - before), axis=(0, 2, 3))
    assert moved[0] == 0
    assert (moved == 0).sum() >= 2  # Its fold.
    assert moved.any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda posts: forecast(posts.drop("thread_id")), "--thread COL"),
        (lambda posts: forecast(posts.drop("created_at")), "--time COL"),
        (lambda posts: forecast(posts, observed=21), "from 1 to 20"),
        (lambda posts: forecast(posts, layout=Layout(every="soon")), "not a period"),
        (lambda posts: forecast(posts, how=Method(method="best")), "pooled, nearest, last"),
        (lambda posts: backtest(posts), "needs 5 finished threads"),
    ],
)
def test_what_cannot_be_forecast_says_why(call, message):
    with pytest.raises(HubbubError, match=message):
        call(comments(FEW))
