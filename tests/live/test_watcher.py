import threading
import time

import pytest

import hubbub
from hubbub.errors import HubbubError
from hubbub.live import health
from hubbub.live.alerts.rules import Rule
from hubbub.live.labelling import SecondPass
from hubbub.live.plan import Plan
from hubbub.live.queries import samples
from hubbub.live.queries.selection import Selection
from hubbub.live.queries.view import View
from tests.live.made_up import collect, column, until, watching
from tests.live.services import Webhook

TEXTS = [
    "I love @AcmeAir",
    "Acme Air is far better than Zoom",
    "you lost my bag, awful",
    "[deleted]",
]


@pytest.fixture
def file(tmp_path):
    (file := tmp_path / "posts.txt").write_text("".join(f"{text}\n" for text in TEXTS))
    return file


def models(path):
    return {model.partition("@")[0] for model in column(path, "model")}


def test_posts_get_quick_labels_at_once_and_the_chosen_models_later(path, file, monkeypatch):
    may_label, take_turn = threading.Event(), SecondPass.take_turn
    monkeypatch.setattr(
        SecondPass, "take_turn", lambda *given: may_label.is_set() and take_turn(*given)
    )
    with watching(path, file, model=None, reasons="airline"):
        until(lambda: column(path) == TEXTS)
        assert (models(path), column(path, "waiting")) == ({"fast"}, [1] * 4)
        may_label.set()
        until(lambda: models(path) == {"accurate"})
    wanted, kept = hubbub.label(TEXTS, reasons="airline"), hubbub.read(path)
    for name in ("sentiment", "kind", "skipped"):
        assert kept[name].to_list() == wanted[name].to_list()
    assert column(path, "reason") == wanted["reason"].to_list()


def test_relabel_applies_a_new_model_and_new_topics(path, file, store):
    collect(path, file)
    collect(path, file, model="accurate", topics=["Acme Air", "Zoom,Zoomjet"])
    assert models(path) == {"fast"}
    collect(path, file, model="accurate", topics=["Acme Air", "Zoom,Zoomjet"], relabel=True)
    assert models(path) == {"accurate"}
    assert column(path, "topics") == ["\nAcme Air\n", "\nAcme Air\nZoom\n", None, None]
    assert samples.preferences(Selection(store, View()))["topic"].to_list() == ["Acme Air", "Zoom"]


def test_a_running_watcher_sends_an_alert_and_a_restart_does_not_repeat_it(path, file, monkeypatch):
    with Webhook() as hook:
        monkeypatch.setenv("HUBBUB_NOTIFY", hook.url)
        with watching(path, file, alerts=["volume>3"]):
            until(lambda: hook.messages)
        collect(path, file, alerts=["volume>3"])
    assert [message["title"] for message in hook.messages] == [
        "Hubbub: 4 posts in 1h, above the limit of 3"
    ]


def test_a_second_watcher_is_refused(path, file):
    with watching(path, file):
        until(lambda: column(path))
        with pytest.raises(HubbubError, match="Another watcher"):
            collect(path, file)
    assert collect(path, file).failed == []


def test_the_time_with_no_watcher_is_a_gap_until_one_is_back(store):
    health.report(store, "a", health.UP)
    assert health.gaps(store) == []
    store.write("UPDATE sources SET seen = ?", killed := time.time() - 600)
    assert health.sources(store)[0]["state"] == "stopped"
    assert [(gap["start"], gap["stop"]) for gap in health.gaps(store)] == [(killed, None)]
    for state in (health.STARTING, health.RETRYING, health.UP):
        health.report(store, "a", state)
    (gap,) = health.gaps(store)
    assert gap["stop"] > gap["start"] == killed


def test_a_file_holds_the_plan_and_options_override_it(tmp_path):
    (file := tmp_path / "acme.toml").write_text("""
        store = "acme.hubbub"
        sources = ["a.csv", { source = "x:acme", interval = 300 }]
        alerts = ["jump", { when = "share", above = 0.4, topic = "Acme" }]
        interval = 9
        [topics]
        Acme = ["Acme Air"]
    """)
    plan = Plan.load(file, interval=5.0, sources=[], model=None)
    assert plan.intervals == {"a.csv": 5, "x:acme": 300}
    assert plan.rules == [Rule(when="jump"), Rule(when="share", above=0.4, topic="Acme")]
    assert plan.typed_topics == ["Acme,Acme Air"]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("sorces = []", "unknown field 'sorces'"),
        ("interval = 0", "--interval"),
        ("speed = 'fast'", "speed"),
        ("alerts = [{ when = 'share' }]", "needs one limit"),
        ("alerts = [{ when = 'jump', topic = 'Acme' }]", "not among the topics"),
        ("oops", "not valid TOML"),
        pytest.param("a = " + "[" * 5_000, "not valid TOML", id="deep"),
    ],
)
def test_a_faulty_plan_gets_one_line(tmp_path, line, told):
    (file := tmp_path / "acme.toml").write_text(line)
    with pytest.raises(HubbubError, match=told):
        Plan.load(file, store="acme.hubbub", sources=["a.csv"])
