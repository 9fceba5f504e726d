import polars as pl
import pytest

from hubbub import HubbubError
from hubbub.analyses.checking import attach, sample
from tests.made_up import guessed, labelled


def filled(posts, n):
    sheet = sample(posts, n=n).join(posts.select("text", "truth"), on="text")
    return sheet.with_columns(checked="truth").drop("truth")


def test_the_sheet_is_seeded_hides_the_models_labels_and_grows_at_the_end():
    posts = guessed(200)
    sheet = sample(posts, n=50)
    assert sheet.columns == ["text", "checked", "sample_key"]
    assert sheet.head(20).equals(sample(posts, n=20))
    assert not sheet.equals(sample(posts, n=50, seed=1))


def test_skipped_posts_are_not_drawn():
    assert sample(labelled([None, "neutral"]), n=5)["text"].to_list() == ["post number 1"]


def test_answers_find_their_posts_after_sorting_editing_and_narrowing():
    posts = guessed(200)
    sheet = filled(posts, 50).sort("checked").with_columns(text=pl.lit("retyped"))
    assert attach(posts.reverse(), sheet)["checked"].count() == 50
    narrowed = attach(posts.head(100), sheet).drop_nulls("checked")
    assert 10 < len(narrowed) < 40
    assert narrowed["checked"].to_list() == narrowed["truth"].to_list()


def test_one_answer_is_one_post_however_often_its_text_was_posted():
    posts = labelled(["neutral"] * 30, text=["same"] * 30)
    sheet = sample(posts, n=4).with_columns(checked=pl.lit("pos"))
    assert attach(posts, sheet)["checked"].count() == 4


@pytest.mark.parametrize("others", [guessed(300), guessed(9).with_columns(text=pl.lit("other"))])
def test_a_sheet_cannot_speak_for_posts_it_was_not_drawn_from(others):
    with pytest.raises(HubbubError, match="drawn from other posts"):
        attach(others, filled(guessed(200), 50))
