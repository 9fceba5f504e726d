import pandas as pd
import polars as pl

import hubbub
from tests.made_up import guessed, month_with_lost_bags


def test_plain_texts_are_labelled_first():
    table = hubbub.shares(["I love it, wonderful!", "I hate it, awful!", "Awful, the worst"])
    assert table["count"].to_list() == [2, 0, 1]


def test_a_pandas_sheet_goes_out_and_back_as_pandas():
    posts = guessed(100).to_pandas()
    sheet = hubbub.sample(posts, n=30).assign(checked="neutral")
    table = hubbub.shares(posts, checked=sheet)
    assert isinstance(table, pd.DataFrame)
    assert table["share"].idxmax() == 1
    assert set(table["checked"]) == {30}


def test_themes_and_spikes_take_labelled_posts_as_they_are():
    month = month_with_lost_bags()
    assert hubbub.themes(month)["posts"].sum() == 990
    assert hubbub.spikes(month.filter(pl.col("subject") != "bags")).is_empty()
