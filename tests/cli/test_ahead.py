"""`hubbub forecast` and `hubbub risk`, run as a user runs them, and their Python functions."""

from datetime import timedelta

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

import hubbub
from hubbub.cli import app
from tests.made_up import MONDAY
from tests.made_up_ahead import threads, weeks

LAST = "--observed 5 --method last -o curves.parquet"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False).output


def test_forecast_writes_what_the_function_returns(run):
    posts, past = threads(20), threads(30, seed=1)
    posts.write_csv("posts.csv")
    past.write_parquet("past.parquet")
    said = run("forecast posts.csv --history past.parquet --observed 5 -o curves.parquet")
    table = hubbub.forecast(posts.to_pandas(), history=past, observed=5)
    assert "learned from 30 finished threads" in said
    assert list(table)[:6] == ["thread_id", "sentiment", "period", "value", "low", "high"]
    written = pl.read_parquet("curves.parquet")
    assert_frame_equal(written, pl.from_pandas(table), abs_tol=1e-5, check_dtypes=False)


def test_forecast_prints_a_verdict_and_a_backtest(run):
    threads(60).write_parquet("posts.parquet")
    assert "more comments." in run("forecast posts.parquet --observed 5")
    printed = run("forecast posts.parquet --backtest")
    assert all(f"\n{method} " in printed for method in ("pooled", "nearest", "last"))


def test_the_papers_layout(run):
    rows = [(30, "Votes", "A wall", "I love this"), (26_000, "Votes", "A wall", "I hate this")]
    rows += [(1_600, topic, "Debate tonight", "So bad") for topic in ("Votes", "Sport")]
    pl.DataFrame(rows, ["Datetime", "Topic", "Post", "Comment"], orient="row").write_csv("in.csv")
    assert "Warning" not in run("forecast in.csv --model fast -o curves.parquet")
    seen = (
        pl.read_parquet("curves.parquet")
        .filter("observed", sentiment="positive")
        .drop_nulls("value")
    )
    assert dict(seen.group_by("thread_id").len().rows()) == {
        "Votes: A wall": 17,
        "Votes: Debate tonight": 16,
        "Sport: Debate tonight": 16,
    }


@pytest.mark.parametrize("option", ["--start aired", "--seconds after"])
def test_columns_can_be_named(run, option):
    posts = threads(5).with_columns(after=(pl.col("created_at") - MONDAY) / timedelta(seconds=1))
    posts.rename({"thread_id": "video", "thread_created_at": "aired"}).write_csv("in.csv")
    run(f"forecast in.csv --thread video {option} {LAST}")
    expected = hubbub.forecast(posts, observed=5, method="last")
    assert_frame_equal(pl.read_parquet("curves.parquet"), expected, abs_tol=1e-5)


def test_comments_on_one_post_need_no_thread_column(run):
    threads(1).drop("thread_id").write_csv("in.csv")
    run(f"forecast in.csv --one-thread {LAST}")
    assert len(pl.read_parquet("curves.parquet")) == 40


def test_yt_dlps_estimates_are_refused(run, shared):
    with pytest.raises(hubbub.HubbubError, match="too coarse"):
        run(f"forecast {shared}/exports/ytdlp.info.json --model fast")


def test_risk_writes_what_the_function_returns(run):
    posts, complaints = weeks(link=0.8)
    posts.write_parquet("posts.parquet")
    complaints.write_csv("events.csv")
    said = run("risk posts.parquet --outcome events.csv -o leads.parquet")
    table = hubbub.risk(posts, complaints)
    assert "a rise in events 2 weeks later." in said
    assert table.columns[:7] == ["signal", "lag", "r_level", "r", "low", "high", "significant"]
    assert_frame_equal(pl.read_parquet("leads.parquet"), table)
    assert len(hubbub.risk(posts, "events.csv", table="prediction", ahead=3)) == 3


def test_sixteen_weeks_cannot_tell_the_papers_two_signals_apart(run):
    posts, complaints = weeks(16, link=0.5, lead=0)
    posts.write_parquet("posts.parquet")
    complaints.write_csv("events.csv")
    said = run("risk posts.parquet --outcome events.csv")
    assert "weeks cannot tell negative opinions apart from all negative posts" in said
    assert "too little overlap to test" in said


@pytest.mark.parametrize(
    "line", ["risk in.csv --outcome old.csv", "forecast in.csv --history old.csv"]
)
def test_a_second_input_is_never_overwritten(run, line):
    for name in ("in.csv", "old.csv"):
        threads(2).write_csv(name)
    with pytest.raises(hubbub.HubbubError, match="input"):
        run(f"{line} -o old.csv")
