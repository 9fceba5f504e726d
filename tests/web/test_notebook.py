import polars as pl
import pytest

import hubbub
from hubbub.demo import made_up_posts
from tests import made_up

POSTS = made_up.labelled(
    ["negative"] * 30 + ["positive"] * 10,
    brand=["<b>A</b>", "B"] * 20,
    thread_id=["one", "two"] * 20,
    created_at=made_up.spread(40, days=4),
)


def test_shares_by_group_are_bars_with_intervals():
    table = hubbub.shares(POSTS, by="brand", method="count")
    negative, *_ = hubbub.chart(table.to_pandas()).data
    assert (negative.name, negative.x) == ("negative", ("&lt;b&gt;A&lt;/b&gt;", "B"))
    assert negative.y == (0.75, 0.75)
    assert negative.error_y.array[0] == pytest.approx(table["high"][0] - 0.75)


def test_shares_over_time_are_lines():
    figure = hubbub.chart(hubbub.shares(POSTS, every="1d", method="count"))
    (negative,) = (trace for trace in figure.data if trace.name == "negative")
    assert negative.y == (1, 1, 1, 0)


def test_a_forecast_is_drawn_a_thread_at_a_time():
    curves = hubbub.forecast(POSTS, every="6h")
    names = {trace.name for trace in hubbub.chart(curves.filter(thread_id="one")).data}
    assert names == {"positive", "negative", None}
    with pytest.raises(hubbub.HubbubError, match="one thread"):
        hubbub.chart(curves)


def test_another_table_is_explained():
    with pytest.raises(hubbub.HubbubError, match="Give a table from"):
        hubbub.chart(pl.DataFrame({"a": [1]}))


def test_groups_over_time_are_a_line_each():
    posts = hubbub.label(made_up_posts(), model="fast")
    figure = hubbub.chart(hubbub.shares(posts, by="airline", every="1d"))
    lines = [trace for trace in figure.data if trace.name]
    assert [line.name for line in lines] == sorted(set(posts["airline"]))
    assert {len(line.x) for line in lines} == {28}


def test_labels_words_scores_and_jumps_are_bars():
    posts = hubbub.label(made_up_posts(), model="fast").with_columns(mine="sentiment")
    tables = [
        (posts, ["negative", "neutral", "positive"]),
        (hubbub.explain("late, late again", model="fast"), ["weight"]),
        (hubbub.evaluate(posts, label="mine", against="sentiment"), ["precision", "recall", "f1"]),
        (hubbub.spikes(posts), ["negative", "expected"]),
    ]
    for table, names in tables:
        assert [trace.name for trace in hubbub.chart(table).data] == names
