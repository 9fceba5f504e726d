from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub import HubbubError
from hubbub.analyses.quantifiers import METHODS, Tuning
from hubbub.analyses.shares import basis, shares
from hubbub.posts import PROBABILITIES, SENTIMENTS
from tests.made_up import MONDAY, guessed, labelled


def true_shares(posts, column="truth"):
    return np.array([(posts[column] == name).mean() for name in SENTIMENTS])


def checked_at_random(posts, count, seed):
    chosen = np.random.default_rng(seed).permutation(len(posts)) < count
    return posts.with_columns(mine=pl.when(pl.Series(chosen)).then("truth"))


def test_skipped_posts_count_for_nothing():
    table = shares(labelled(["negative"] * 3 + ["positive", None]), method="count")
    assert table.columns == ["sentiment", "share", "low", "high", "posts", "count"]
    assert table.select("share", "posts", "count").rows() == [(0.75, 4, 3), (0, 4, 0), (0.25, 4, 1)]


def test_the_interval_of_a_count_is_wilsons():
    row = shares(labelled(["negative"] * 20 + ["neutral"] * 80), method="count").row(0, named=True)
    assert (row["low"], row["high"]) == pytest.approx((0.1334, 0.2888), abs=1e-4)


@given(st.integers(1, 60), st.integers(1, 6), st.sampled_from(METHODS), st.booleans())
def test_shares_sum_to_one_inside_their_intervals(count, groups, method, check):
    posts = guessed(count, seed=count).with_columns(brand=pl.int_range(count) % groups)
    posts = checked_at_random(posts, count // 3 + 1, seed=groups)
    table = shares(posts, by=["brand"], method=method, checked="mine" if check else None)
    assert table.group_by("brand").agg(pl.sum("share"))["share"].to_numpy() == pytest.approx(1)
    assert table.select(pl.col("share").is_between("low", "high").all()).item()
    assert table["low"].min() >= 0
    assert table["high"].max() <= 1
    assert table["count"].sum() == count


def test_small_groups_get_wide_intervals_and_blank_is_a_group():
    posts = labelled(["negative"] * 303, brand=["big"] * 300 + [None] * 3)
    widths = shares(posts, by=["brand"]).filter(sentiment="negative")
    big, blank = widths["high"] - widths["low"]
    assert widths["brand"].to_list() == ["big", None]
    assert big < 0.1 < 0.5 < blank


def test_a_period_with_no_posts_is_a_gap():
    posts = labelled(["negative"] * 3, created_at=[MONDAY, MONDAY + timedelta(days=2), None])
    table = shares(posts, every="1d", method="count").filter(sentiment="negative")
    assert table.select("share", "posts").rows() == [(1, 1), (None, 0), (1, 1), (1, 1)]
    assert table["period"][-1] is None


def test_days_are_cut_in_the_time_zone():
    late = [datetime(2026, 3, 3, hour, tzinfo=UTC) for hour in (2, 12)]
    table = shares(
        labelled(["negative"] * 2, created_at=late), every="1d", timezone="America/New_York"
    )
    assert table["period"].unique().sort().dt.to_string("%d %H").to_list() == ["02 00", "03 00"]


@pytest.mark.parametrize("method", ["adjusted", "em"])
def test_corrections_undo_the_pull_towards_the_training_shares(method):
    even = guessed(30_000, shares=(1 / 3,) * 3, skill=1)
    confusion = [true_shares(even.filter(truth=name), "sentiment") for name in SENTIMENTS]
    tuning = Tuning(method, [1 / 3] * 3, confusion)
    posts = guessed(30_000, shares=(0.8, 0.15, 0.05), skill=1, seed=1)
    assert true_shares(posts, "sentiment")[0] < 0.6
    assert shares(posts, tuning=tuning)["share"].to_numpy() == pytest.approx(
        true_shares(posts), abs=0.02
    )


@pytest.mark.parametrize(
    ("bias", "skill", "widest"), [((0, 0, 3), 1.6, 0.85), ((2, 0, 0), 0.05, 1.01)]
)
def test_checked_intervals_hold_whatever_the_models_bias(bias, skill, widest):
    posts = guessed(4_000, bias=bias, skill=skill)
    truth = true_shares(posts)
    tables = [shares(checked_at_random(posts, 300, seed), checked="mine") for seed in range(200)]
    low, high = (np.array([table[end] for table in tables]) for end in ("low", "high"))
    assert 0.93 <= ((low <= truth) & (truth <= high)).mean() <= 0.98
    assert ((high - low) / (2 * 1.96 * np.sqrt(truth * (1 - truth) / 300))).mean() < widest


def test_a_group_with_no_checked_post_claims_nothing():
    posts = labelled(["negative"] * 40, brand=["a", "b"] * 20, mine=[" NEG ", None] * 20)
    table = shares(posts, by=["brand"], checked="mine").filter(sentiment="negative")
    assert table["checked"].to_list() == [20, 0]
    assert table.select("low", "high").row(1) == (0, 1)


def test_the_users_own_sentiment_column_is_the_one_checked():
    posts = labelled(["negative"] * 50, sentiment_input=["positive"] * 50)
    assert shares(posts, checked="sentiment")["share"].to_list() == [0, 0, 1]


def test_a_second_models_sample_corrects_each_group():
    # The two models agree on the first brand, and on the second the first is far too gloomy.
    parts = []
    for brand, lean in (("a", 0), ("b", 4)):
        good = guessed(20_000, seed=lean).select(
            pl.col("sentiment", *PROBABILITIES).name.prefix("_second_")
        )
        parts.append(
            guessed(20_000, seed=lean, bias=(lean, 0, 0)).with_columns(good, brand=pl.lit(brand))
        )
    both = pl.concat(parts)
    wanted = [true_shares(part, "_second_sentiment") for part in parts]
    posts = both.with_columns(
        pl.when(pl.int_range(len(both)) % 10 == 0).then(pl.col("^_second_.*$"))
    )
    table = shares(posts, by=["brand"], method="count")
    assert table["share"].to_numpy() == pytest.approx(np.ravel(wanted), abs=0.02)
    assert table["count"][3] / 20_000 > wanted[1][0] + 0.1
    assert "random sample of 4,000" in basis(posts)[-1]


def test_a_group_column_named_like_a_result_is_kept():
    assert shares(labelled(["neutral"], count=[7]), by=["count"])["count_input"][0] == 7


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": ["brnad"]}, "no column 'brnad'.*--by"),
        ({"every": "1d"}, "--time"),
        ({"every": "daily"}, "not a period"),
        ({"method": "magic"}, "no method"),
        ({"checked": "mine"}, "'meh'"),
        ({"checked": "blank"}, "is empty"),
    ],
)
def test_what_cannot_be_done_is_explained(options, message):
    posts = labelled(["neutral"] * 2, mine=["pos", "meh"], blank=[None, " "])
    with pytest.raises(HubbubError, match=message):
        shares(posts, **options)
