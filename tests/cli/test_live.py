"""`watch`, `serve` and `demo --live`, and a store as input, as a user runs them."""

import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import polars as pl
import pytest
from typer.testing import CliRunner

from hubbub.cli import app
from hubbub.demo import made_up_posts
from hubbub.errors import HubbubError
from hubbub.live import review
from hubbub.live.store import Store
from tests.live.made_up import column, until


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False).output


@contextmanager
def running(line):
    command = [sys.executable, "-m", "hubbub", *line.split()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_store_is_input_for_other_commands_and_its_reviews_feed_them(run):
    made_up_posts().head(120).write_csv("posts.csv")
    assert "120 added" in run("watch posts.csv --store acme.hubbub --once --model fast")
    with Store("acme.hubbub") as store:
        for number in review.sample(store, 40).posts["number"]:
            sentiment = "negative" if number % 2 else "positive"
            review.correct(store, number, {"sentiment": sentiment}, is_sampled=True)
    assert "40 checked posts" in run(
        "shares acme.hubbub --checked checked --by airline -o shares.csv"
    )
    assert pl.read_csv("shares.csv")["count"].sum() == 120
    run("train acme.hubbub --label corrected -o mine")
    run("watch replay:acme.hubbub --store copy.hubbub --speed max --model mine")
    assert column("copy.hubbub") == column("acme.hubbub")
    assert {model[:5] for model in column("copy.hubbub", "model")} == {"mine@"}
    assert "Add --model to label all posts alike" not in run(
        "label acme.hubbub --model fast -o out.csv"
    )
    assert len(pl.read_csv("out.csv")) == 120


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("watch posts.csv", "--store"),
        ("watch --store s", "Name a source"),
        ("watch - --store s --speed warp", "--speed"),
        ("watch - --store s --model nowhere", "not a model"),
        ("watch - --store s --notify nowhere", "Apprise"),
        ("serve --store s --host 0.0.0.0", "HUBBUB_TOKEN"),
        ("serve", "--store"),
    ],
)
def test_a_mistake_is_refused_before_a_store_is_made(run, tmp_path, monkeypatch, line, told):
    monkeypatch.delenv("HUBBUB_TOKEN", raising=False)
    with pytest.raises(HubbubError, match=told):
        run(line)
    assert list(tmp_path.iterdir()) == []


def test_after_kills_every_post_is_there_once(run, tmp_path):
    chance, texts = random.Random(0), []
    for _ in range(3):
        with (
            (tmp_path / "posts.txt").open("a") as file,
            running("watch posts.txt --store acme.hubbub --model fast") as watcher,
        ):
            kept, deadline = len(column("acme.hubbub")), None
            while deadline is None or time.monotonic() < deadline:
                assert watcher.poll() is None
                texts += (more := [f"some words and {chance.randrange(50)}" for _ in range(20)])
                print(*more, sep="\n", file=file, flush=True)
                if deadline is None and len(column("acme.hubbub")) > kept:
                    deadline = time.monotonic() + chance.uniform(0, 0.2)
                time.sleep(0.02)
    run("watch posts.txt --store acme.hubbub --model fast --once")
    assert column("acme.hubbub") == texts


def test_the_live_demo_needs_nothing_and_stops_on_ctrl_c():
    with running("demo --live --no-open --port 0") as demo:
        address = demo.stderr.readline().split(" at ")[1].split(". ")[0]
        with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
            until(lambda: client.get("/api/threads").json())
            assert "Tumblejet" in client.get("/panels/overview").text
            assert "made up" in client.get("/").text
        demo.send_signal(signal.SIGINT)
        assert "Traceback" not in demo.communicate()[1]
        assert demo.returncode == 0
