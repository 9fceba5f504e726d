import polars as pl
import pytest

from hubbub import spellings


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["Positive", "pos", " NEGATIVE ", "neu"], ["positive", "positive", "negative", "neutral"]),
        ([1.0, -1.0, 0.0, float("nan")], ["positive", "negative", "neutral", None]),
        ([0, 1, 1], ["0", "1", "1"]),
        (["Fact", "subjective", " "], ["fact", "opinion", None]),
        (["Late Bus", "late_bus ", "Late Bus", "other"], ["Late Bus"] * 3 + ["other"]),
    ],
)
def test_labels_as_typed(typed, expected):
    assert spellings.standardise(pl.Series("label", typed)).to_list() == expected
