import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import hubbub

TEXTS = ["I love it", None, "I hate it"]
SENTIMENTS = ["positive", None, "negative"]


@pytest.mark.parametrize(
    "column",
    [
        TEXTS,
        tuple(TEXTS),
        iter(TEXTS),
        np.array(TEXTS),
        ["I love it \ud83d", float("nan"), "I hate it"],
        pl.Series(TEXTS),
        pl.Series(TEXTS, dtype=pl.Categorical),
        pd.Series(TEXTS, index=[9, 8, 7]),
        pd.Series(TEXTS, dtype="category"),
        pa.array(TEXTS),
        pa.chunked_array([TEXTS[:1], TEXTS[1:]]),
        [{"text": text} for text in TEXTS],
    ],
)
def test_columns_come_back_as_a_polars_frame(column):
    result = hubbub.label(column, model="fast")
    assert isinstance(result, pl.DataFrame)
    assert result["sentiment"].to_list() == SENTIMENTS


@pytest.mark.parametrize(
    "kind", [pl.DataFrame, pl.LazyFrame, pd.DataFrame, pa.table, pa.record_batch]
)
def test_a_frame_comes_back_as_the_same_kind(kind):
    frame = kind({"text": TEXTS, "stars": [5, 3, 1]})
    result = hubbub.label(frame, model="fast")
    assert type(result) is type(frame)
    table = result.collect() if isinstance(result, pl.LazyFrame) else pl.DataFrame(result)
    assert table.select("stars", "sentiment").rows() == list(
        zip([5, 3, 1], SENTIMENTS, strict=True)
    )


def test_a_pandas_frame_keeps_its_index_and_columns():
    frame = pd.DataFrame(
        {"text": TEXTS, "odd": [{"a": 1}, 2, "three"], 7: pd.array([1, None, 3], dtype="Int64")},
        index=pd.Index(["x", "x", "y"], name="key"),
    )
    pd.testing.assert_frame_equal(hubbub.label(frame, model="fast")[frame.columns], frame)


def test_what_is_not_posts_is_refused():
    with pytest.raises(hubbub.HubbubError, match="Cannot take posts from int"):
        hubbub.label(7)


def test_the_fast_model_needs_no_heavy_library():
    program = "import hubbub, sys; hubbub.label('hi', model='fast'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"torch", "onnxruntime", "sklearn", "pandas"} & set(loaded)


def test_a_mistyped_option_is_refused():
    with pytest.raises(TypeError, match="modle"):
        hubbub.label("I love it", modle="fast")


def test_pandas_periods_and_bins_are_groups_by_their_names(tmp_path):
    frame = pd.DataFrame(
        {
            "text": ["I love it", "I hate it"],
            "month": pd.period_range("2026-01", periods=2, freq="M"),
            "size": pd.cut([1, 7], [0, 5, 10]),
        }
    )
    table = hubbub.shares(frame, by=["month", "size"], model="fast")
    assert table.loc[0, ["month", "size"]].tolist() == ["2026-01", "(0, 5]"]
    assert hubbub.label(frame, model="fast")["month"].equals(frame["month"])

    frame.drop(columns="size").to_parquet(tmp_path / "posts.parquet")
    hubbub.write(hubbub.read(tmp_path / "posts.parquet"), tmp_path / "posts.csv")
    assert hubbub.read(tmp_path / "posts.csv")["text"].to_list() == frame["text"].tolist()
