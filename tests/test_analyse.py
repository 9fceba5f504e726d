import pandas as pd
import polars as pl
import pytest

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


def test_a_path_is_read_as_the_commands_read_it(tmp_path):
    posts = pl.DataFrame({"id": ["1" * 12, "2" * 12], "text": ["I love it", "I hate it"]})
    posts.write_csv(tmp_path / "monday.csv")
    posts.tail(1).write_csv(tmp_path / "overlapping.csv")
    assert hubbub.shares(str(tmp_path), model="fast").equals(hubbub.shares(posts, model="fast"))
    with pytest.raises(hubbub.HubbubError, match="No such file"):
        hubbub.shares("mistyped.csv")


def test_label_reads_a_file_only_if_given_a_path(tmp_path):
    (path := tmp_path / "posts.csv").write_text("text\nI love it\n")
    assert hubbub.label(path, model="fast")["text"].to_list() == ["I love it"]
    assert hubbub.label(str(path), model="fast")["text"].to_list() == [str(path)]


def test_a_report_never_replaces_its_input(tmp_path):
    (path := tmp_path / "posts.html").write_text("I love it")
    with pytest.raises(hubbub.HubbubError, match="also an input"):
        hubbub.report(path, path)
