from datetime import UTC, datetime, timedelta

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub import HubbubError
from hubbub.analyses.periods import (
    DAY,
    WEEK,
    calendar,
    length_of,
    period,
    readable_every,
    windows_of,
    without_strays,
)
from tests.made_up import MONDAY, spread


def timed(times):
    return pl.DataFrame({"created_at": times})


@given(
    # Clocks changed in each of these zones then, at midnight in São Paulo.
    st.datetimes(datetime(2018, 9, 25), datetime(2018, 11, 5), timezones=st.just(UTC)),
    st.sampled_from(["15m", "1h", "6h", "1d", "1w", "1mo"]),
    st.sampled_from(["America/Sao_Paulo", "Europe/London", "Australia/Lord_Howe", "Asia/Kolkata"]),
)
def test_the_calendar_is_the_periods_that_posts_can_fall_in(start, every, timezone):
    posts = timed(spread(2_000, days=60 * length_of(every) / DAY, start=start))
    found = posts.select(period(every, timezone).unique().sort())
    assert calendar(posts[[0, -1]], every, timezone).equals(found)


def test_weeks_start_on_monday():
    assert timed([MONDAY + 6 * DAY]).select(period("1w", "UTC")).item() == MONDAY


def test_an_absurd_number_of_periods_is_refused():
    with pytest.raises(HubbubError, match="longer --every"):
        calendar(timed([MONDAY, MONDAY + 999 * DAY]), "1s", "UTC")


def test_dates_alone_are_never_cut_into_hours():
    assert readable_every(timed([MONDAY + day * DAY for day in range(3)] * 5_000)) == "1d"


def test_one_post_from_1970_does_not_stretch_the_span():
    times = spread(300, days=10)
    posts = timed([datetime(1970, 1, 1, tzinfo=UTC), *times])
    assert without_strays(posts)["created_at"].to_list() == times


@pytest.mark.parametrize(("days", "length"), [(3, DAY), (13, DAY), (14, WEEK), (200, 4 * WEEK)])
def test_windows_are_whole_and_equal(days, length):
    posts = timed([MONDAY + timedelta(days=day) for day in range(days)])
    windows = windows_of(posts)
    sizes = posts.select(windows.index).drop_nulls()["window"].unique_counts()
    assert windows.length == length
    assert sizes.to_list() == [length.days] * windows.number
