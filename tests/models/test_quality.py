"""Floors on the validation sets, so that a slip in the code or the weights shows."""

import polars as pl
import pytest

import hubbub


def validation(shared, name):
    return pl.read_parquet(shared / "data" / f"{name}.parquet").filter(split="val")


@pytest.mark.parametrize(("model", "floor"), [("fast", 0.79), ("accurate", 0.82)])
def test_airline_accuracy(shared, model, floor):
    result = hubbub.label(
        validation(shared, "sentiment/airline").select("text", "label"), model=model
    )
    assert result["skipped"].is_null().mean() >= 0.995
    assert (result["sentiment"] == result["label"]).mean() >= floor


def test_foreign_posts_do_not_pass_as_english(shared):
    posts = validation(shared, "sentiment/umsab").filter(pl.col("lang") != "hi")
    assert hubbub.label(posts["text"], model="fast")["skipped"].is_null().mean() <= 0.02
