import polars as pl
import pytest

from hubbub import HubbubError
from hubbub.analyses.naming import name_groups
from hubbub.analyses.themes import assign, summarise, themes
from tests.made_up import SAYINGS, complaints, month_with_lost_bags


@pytest.fixture(scope="module")
def month():
    return month_with_lost_bags().with_columns(likes=2, reposts=1)


def test_planted_subjects_are_found_named_sized_and_their_growth_told(month):
    table = themes(month)
    names = table["theme"].str.to_lowercase()
    assert [names.str.contains(word).sum() for word in ("luggage", "on hold", "meal")] == [1, 1, 1]
    assert table.select("posts", "reach", "trend").rows() == [
        (430, 1_290, "up"),
        (280, 840, "steady"),
        (280, 840, "steady"),
    ]
    assert table["growth"][0] == pytest.approx(150 / 70, abs=0.1)


def test_a_theme_outside_every_window_counts_zero_in_them(month):
    undated = month.with_columns(pl.when(pl.col("subject").ne_missing("food")).then("created_at"))
    (food,) = themes(undated).filter(pl.col("theme").str.contains("(?i)meal")).to_dicts()
    assert (food["before"], food["latest"], food["growth"], food["trend"]) == (0, 0, None, "steady")


def test_the_order_of_the_posts_makes_no_difference(month):
    assert themes(month.sample(fraction=1, shuffle=True, seed=1)).equals(themes(month))


def test_bad_news_is_no_complaint(month):
    kind = pl.when(subject="food").then(pl.lit("fact")).otherwise("kind")
    assert "food" not in assign(month.with_columns(kind=kind))["subject"]


def test_a_sample_is_scaled_up_and_keeps_the_post_that_went_viral(month):
    posts = month.with_columns(
        likes=pl.when(pl.int_range(len(month)) == 7).then(10**6).otherwise(0), reposts=0
    )
    table = summarise(assign(posts, most=300), None)
    assert table["posts"].sum() == pytest.approx(990, abs=3)
    assert table["reach"].sum() == 10**6


def test_no_handle_or_address_names_a_theme():
    parts = [
        complaints(subject, 30).with_columns(
            pl.col("text") + f" @{subject}zed ann@{subject}zed.com"
        )
        for subject in SAYINGS
    ]
    assert not themes(pl.concat(parts))["theme"].str.contains("(?i)zed|ann").any()


def test_too_few_posts_are_explained():
    with pytest.raises(HubbubError, match="at least 10"):
        themes(complaints("bags", 5))


def test_names_are_phrases_that_do_not_repeat_each_other():
    groups = [
        ["I can’t log in", "can't log in again, logged out"] * 3,
        ["my bag", "bags, a bag"] * 3,
    ]
    assert name_groups(groups) == ["Can't log in", "Bag"]


def test_groups_with_nothing_to_say_still_get_different_names():
    assert name_groups([["😡"], ["😤"]]) == ["Mixed", "Mixed (2)"]


def test_airline_troubles_are_found_unaided(shared):
    tweets = pl.read_parquet(shared / "data/sentiment/airline.parquet").filter(split="val")
    found = themes(tweets.select("text", sentiment="label", kind=pl.lit("opinion")))
    names = " ".join(found["theme"]).lower()
    assert all(word in names for word in ("delay", "cancel", "bag", "on hold"))
