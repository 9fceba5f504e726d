from datetime import timedelta

from hubbub.analyses.shares import shares
from hubbub.web.charts import share_chart
from tests.made_up import MONDAY, labelled


def test_an_empty_period_breaks_both_the_line_and_its_band():
    posts = labelled(["negative"] * 3, created_at=[MONDAY + timedelta(day) for day in (0, 1, 3)])
    table = shares(posts, every="1d", timezone="Asia/Seoul", method="count")
    *_, band, line = share_chart(table, every="1d")["data"]
    assert line["y"] == [1, 1, None, 1]
    assert line["x"][0] == "2026-03-02 00:00:00"
    assert band["x"].count(None) == 2
