import polars as pl
import pytest

from hubbub import HubbubError
from hubbub.files import as_posts

PROSE = ["the flight was late again", "what a lovely crew today"]
OTHER = ["we are sorry to hear that", "thank you for flying with us"]


@pytest.mark.parametrize(
    "table",
    [
        {"Title": OTHER, "Review": PROSE},
        {"Comments": ["3", "12"], "Message": PROSE},
        {"status": ["open", "closed"], "what they said": PROSE},
        {"user_description": OTHER, "words": PROSE, "link": ["https://a.example/1"] * 2},
        {"content": OTHER, "tweet_text": PROSE},
    ],
)
def test_the_text_is_found_and_own_columns_are_untouched(table):
    posts = as_posts(pl.DataFrame(table))
    assert posts["text"].to_list() == PROSE
    assert posts.select(table.keys()).to_dict(as_series=False) == table


@pytest.mark.parametrize("names", [("comment", "review"), ("q1", "q2")])
def test_two_likely_text_columns_need_an_option(names):
    table = pl.DataFrame(dict(zip(names, (PROSE, OTHER), strict=True)))
    with pytest.raises(HubbubError, match=f"{names[0]}.*--text"):
        as_posts(table)
    assert as_posts(table, text=names[1].upper())["text"].to_list() == OTHER


def test_a_column_whose_name_is_needed_is_kept():
    posts = as_posts(pl.DataFrame({"text": OTHER, "body": PROSE}), text="body")
    assert posts["text_input"].to_list() == OTHER


def test_the_id_of_what_posts_answer_is_their_thread():
    posts = as_posts(pl.DataFrame({"post_id": [7, 7], "text": PROSE}))
    assert "id" not in posts.columns
    assert posts["thread_id"].to_list() == ["7", "7"]


@pytest.mark.parametrize(
    "ids",
    [["1.79E+18"] * 2, ["1,79E+18"] * 2, [1.79e18] * 2, ["1790000000000010000"] * 2],
)
def test_rounded_ids_raise_a_warning_and_are_not_used(ids):
    with pytest.warns(UserWarning, match="rounded"):
        posts = as_posts(pl.DataFrame({"id": ids, "text": PROSE}))
    assert posts["id"].to_list() == [None, None]
    assert posts["id_input"].count() == 2


def test_a_shared_id_that_happens_to_end_in_zeros_is_kept():
    posts = as_posts(pl.DataFrame({"thread_id": "1790123456789012300", "text": PROSE}))
    assert posts["thread_id"].to_list() == ["1790123456789012300"] * 2


@pytest.mark.parametrize(
    ("written", "ids"),
    [
        (
            [1790000000000000000, 1790000000000000001],
            ["1790000000000000000", "1790000000000000001"],
        ),
        ([12.0, None], ["12", None]),
        (['="007"', "3e12"], ["007", "3e12"]),
    ],
)
def test_ids_are_digit_for_digit(written, ids):
    assert as_posts(pl.DataFrame({"id": written, "text": PROSE}))["id"].to_list() == ids


def test_counts_in_any_locale():
    likes = ["1,200", "1.200", "1 200", "1200.0", "1.2K", "n/a"]
    posts = as_posts(pl.DataFrame({"likes": likes}).with_columns(text=pl.lit("a")))
    assert posts["likes"].to_list() == [*[1200] * 5, None]


def test_a_time_that_cannot_be_read_is_reported_and_kept():
    with pytest.warns(UserWarning, match="created_at.*post 2"):
        posts = as_posts(pl.DataFrame({"created_at": ["2026-03-14", "soon"], "text": PROSE}))
    assert posts["created_at_input"].to_list() == [None, "soon"]


def test_a_post_table_stays_as_it_is():
    posts = as_posts(pl.DataFrame({"Date": ["2026-03-14"] * 2, "Post ID": [1, 2], "Body": PROSE}))
    assert as_posts(posts).equals(posts)
    assert as_posts(posts.clear()).schema == posts.schema
