import polars as pl
import pytest

import hubbub


def overall(table, measure):
    return table.filter(pl.col("class") == "overall", measure=measure)["value"].item()


def test_a_model_is_scored_on_the_posts_that_have_labels():
    posts = {"text": ["I love it", "I hate it", "I hate it", "so good"]}
    posts["sentiment"] = ["POS", " Negative ", "positive", ""]
    table = hubbub.evaluate(posts, label="sentiment", model="fast")
    assert overall(table, "accuracy") == pytest.approx(2 / 3)


def test_two_raters():
    posts = {"text": list("wxyz"), "a": ["spam", "spam", "ok", "ok"]}
    posts["b"] = ["Spam", "OK", "OK", "OK"]
    assert overall(hubbub.evaluate(posts, label="a", against="b"), "kappa") == pytest.approx(0.5)


def test_a_blank_reason_means_no_complaint():
    posts = {"text": ["you lost my bag, useless", "great crew!"], "why": ["Lost Luggage", None]}
    table = hubbub.evaluate(posts, label="why", reasons="airline")
    assert set(table["class"]) == {"overall", "lost_luggage", "none"}
    assert overall(table, "accuracy") == 1


def test_unknown_labels_are_named_and_can_be_ignored():
    posts = {"text": ["I love it", "so so"], "label": ["positive", "Mixed"]}
    with pytest.raises(hubbub.HubbubError, match=r"unknown labels: 'Mixed' \(1\)"):
        hubbub.evaluate(posts, label="label")
    assert overall(hubbub.evaluate(posts, label="label", ignore=["mixed"]), "accuracy") == 1
