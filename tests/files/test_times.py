from datetime import UTC, datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub import HubbubError
from hubbub.files import streams
from hubbub.files.times import Times

MOMENT = datetime(2026, 3, 14, 15, 30, tzinfo=UTC)
SPELLINGS = [
    *(
        "2026-03-14T15:30:00Z",
        "2026-03-14T15:30:00.00000000Z",
        "2026-03-14 15:30",
        "2026/3/14 15:30",
    ),
    *("2026-03-14 07:30:00 -0800", "2026-03-14T21:00:00+05:30", "2026-03-14 15:30:00+00"),
    *("2026-03-14 15:30:00 UTC", "2026-03-14 12:30:00 BRT", "2026-03-14T16:30+01:00"),
    *("Sat Mar 14 15:30:00 +0000 2026", "Sat Mar 14 08:30:00 PDT 2026"),
    *("Sat, 14 Mar 2026 15:30:00 GMT", "Sat Mar 14 2026 16:30:00 GMT+0100 (Central European Time)"),
    *("14/03/2026 15:30", "3/14/26 3:30 PM", "14.03.2026, 15:30:00", "14-Mar-2026 03:30PM"),
    *("March 14th, 2026 at 3:30 p.m.", "3:30 PM · Mar 14, 2026", "14-Mar-26 15:30"),
    *("2026년 3월 14일 오후 3:30", "2026. 3. 14. 오후 3:30:00", "2026年3月14日 15:30"),
    *("1773502200", "1773502200.0", "1773502200000", "1773502200000000", "1773502200000000000"),
    *(
        "46095.6458333333",
        "20260314153000",
    ),
]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_any_usual_spelling(spelling):
    assert Times()(pl.Series([spelling, None])).to_list() == [MOMENT, None]


def test_spellings_can_be_mixed():
    mixed = [spelling for spelling in SPELLINGS if not spelling.startswith("3/14")]
    assert set(Times()(pl.Series(mixed))) == {MOMENT}


@pytest.mark.parametrize(
    "text", ["", "soon", "March 2026", "12", "2026-02-30", "1.2.3", "0001-01-01", "10:30"]
)
def test_nothing_is_made_up(text):
    assert Times()(pl.Series([text])).to_list() == [None]


@given(
    st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from(["%d/%m/%Y %H:%M:%S", "%d %b %y %I:%M:%S %p", "%Y.%m.%d %H:%M:%S"]),
)
def test_times_read_back(moment, pattern):
    if "%y" in pattern:
        moment = moment.replace(year=2024)
    read = Times(day_first=True)(pl.Series([moment.strftime(pattern)])).item()
    assert read == moment.replace(microsecond=0, tzinfo=UTC)


def test_only_times_without_a_zone_take_the_users():
    written = ["2026-03-14 16:30:00", "2026-03-14T15:30:00Z", "1773502200", "2026-03-29 02:30:00"]
    skipped_hour = datetime(2026, 3, 29, 1, 30, tzinfo=UTC)
    assert Times("Europe/Paris")(pl.Series(written)).to_list() == [*[MOMENT] * 3, skipped_hour]


def test_ambiguous_dates_need_an_option(read):
    content = "date,text\n03/04/2026,a\n05/04/2026,b\n"
    with pytest.raises(HubbubError, match=r"03/04/2026.*--day-first"):
        read(content)
    assert read(content, day_first=True)[0]["created_at"][0].month == 4
    assert read(content, day_first=False)[0]["created_at"][0].month == 3


def test_a_date_far_down_the_file_settles_the_order(read, monkeypatch):
    monkeypatch.setattr(streams, "BATCH_ROWS", 10)
    posts, _ = read("date,text\n" + f"03/04/2026,{'a' * 999}\n" * 3000 + "13/04/2026,b\n")
    assert set(posts["created_at"].dt.month()) == {4}


def test_dates_in_both_orders_are_refused(read):
    with pytest.raises(HubbubError, match=r"day first .* and also month first"):
        read("date,text\n13/04/2026,a\n04/13/2026,b\n")


def test_date_and_time_in_two_columns(read):
    assert read("Date,Time,Text\n2026-03-14,3:30 PM,a\n")[0]["created_at"][0] == MOMENT
