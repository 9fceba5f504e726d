from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hubbub.analyses.periods import period
from hubbub.errors import HubbubError
from hubbub.live import review
from hubbub.live.queries import samples, selection
from hubbub.live.queries.selection import Selection
from hubbub.live.queries.series import Series
from hubbub.live.queries.threads import LiveThreads
from hubbub.live.queries.view import View, spelled
from hubbub.live.store import Store
from hubbub.posts import SENTIMENTS
from tests.live.made_up import ready
from tests.made_up import MONDAY, complaints

CHANCE = np.random.default_rng(0)
WEEK = ready(
    CHANCE.choice(SENTIMENTS, 600).tolist(), apart=1_009, topics=["\nA\n", "\nAB\n", None] * 200
)
MINUTES = st.integers(-10, 10_100).map(lambda minutes: MONDAY + timedelta(minutes=minutes))


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("week") / "store", create=True) as store:
        store.commit("a", WEEK)
        yield store


def texts(store, **filters):
    return pl.concat(Selection(store, View(**filters)).pages(7))["text"].to_list()


@settings(max_examples=30)
@given(
    MINUTES,
    MINUTES,
    st.sampled_from(["", "post"]),
    st.sampled_from(["UTC", "Asia/Kolkata"]),
    st.sampled_from(["1h", "1d"]),
)
def test_every_count_is_that_of_the_posts_behind_it(week, since, until, q, zone, every):
    view = View(since=since.isoformat(), until=until.isoformat(), topic="A", q=q, every=every)
    found = Selection(week, view, zone)
    wanted = WEEK.filter(pl.col("created_at").is_between(since, until, "left"), topics="\nA\n")
    assert pl.concat(found.pages(90))["key"].to_list() == wanted["key"].reverse().to_list()
    assert found.totals["posts"].sum() == len(wanted)
    charted = series.counts("sentiment").rows() if (series := Series.of(found)) else []
    assert sorted(charted) == sorted(wanted.group_by(period(every, zone), "sentiment").len().rows())


def test_a_search_reads_a_bounded_stretch_and_pages_through_all(store, monkeypatch):
    monkeypatch.setattr(selection, "MOST_SEARCHED", 10)
    store.commit("a", ready(["neutral"] * 45, apart=0))
    found = Selection(store, View(q="number 3"))
    assert (found.totals["posts"].sum(), found.searched_from) == (6, MONDAY.timestamp())
    assert texts(store, q='"number 3"') == [f"post number {at}" for at in (*range(39, 29, -1), 3)]


def test_a_search_takes_text_as_text(store):
    said = [
        "100% late",
        "100 late",
        "a_b'; --",
        "axb",
        "ÉCOLE [x]*^",
        "école",
        "on hold",
        "hold on",
        "수하물이",
    ]
    store.commit("a", ready(["neutral"] * len(said), text=said))
    wanted = {
        "0%": [0],
        "a_b';": [2],
        "éCole": [5, 4],
        '"école [x]*^"': [4],
        '"ON hold"': [6],
        "late -%": [1],
        "수하물": [8],
    }
    assert {q: [said.index(text) for text in texts(store, q=q)] for q in wanted} == wanted


def test_last_counts_back_from_the_latest_post_and_strays_flatten_no_chart(store):
    store.commit("a", ready(["neutral"] * 200))
    store.commit("a", ready(["neutral"], first=200, start=MONDAY - timedelta(days=4_000)))
    assert len(texts(store, last="1h")) == 60
    assert Series.of(Selection(store, View())).first == MONDAY.timestamp()
    assert texts(store, numbers=spelled([31, 2])) == ["post number 30", "post number 1"]


@pytest.mark.parametrize(
    "bad",
    [
        {"last": "soon"},
        {"since": "never"},
        {"sentiment": "sad"},
        {"numbers": "1;2"},
        {"q": "a " * 11},
    ],
)
def test_a_bad_filter_is_refused(store, bad):
    with pytest.raises(HubbubError):
        texts(store, **bad)


def test_threads_cross_and_those_turning_sour_come_first(store):
    moods = {
        "happy": ["positive"] * 30,
        "sour": ["negative"] * 30,
        "turned": ["positive"] * 10 + ["negative"] * 20,
        "small": ["negative"] * 4,
    }
    for at, (name, sentiments) in enumerate(moods.items()):
        store.commit("a", ready(sentiments, first=100 * at, thread_id=name))
    store.commit(
        "a",
        ready(
            ["negative"],
            first=999,
            id="happy",
            thread_id="happy",
            text="Hello",
            start=MONDAY - timedelta(minutes=1),
        ),
    )
    threads = LiveThreads(Selection(store, View()))
    assert threads.summary.select("title", "status", "comments").rows() == [
        ("turned", "turned", 30),
        ("sour", "negative", 30),
        ("Hello", "positive", 30),
    ]
    assert threads.summary["crossings"].to_list() == [[MONDAY.timestamp() + 20 * 60], [], []]
    assert threads.summary["p_overtake"][0] > 0.5 > threads.summary["p_overtake"][2]
    newest = threads.outlook.table(only="turned").filter("observed", sentiment="negative")[-1]
    assert newest["value"].item() == pytest.approx(2 / 3)


def test_a_theme_leads_to_its_posts(store):
    said = pl.concat([complaints("bags", 30), complaints("hold", 30)])["text"].to_list()
    store.commit("a", ready(["negative"] * 60, text=said))
    themes = samples.themes(Selection(store, View()))
    assert themes["posts"].sum() == 60
    for theme in themes.to_dicts():
        assert len(found := texts(store, numbers=theme["numbers"])) == theme["posts"]
        assert set(theme["examples"]) <= set(found)


def test_the_random_sample_is_even_and_later_posts_get_their_turn(store):
    store.commit("a", ready(["neutral", None] * 500))
    first = review.sample(store, 100).posts["number"]
    assert (first % 2 == 1).all()
    assert 35 < (first > 500).sum() < 65
    for number in first:
        review.correct(store, number, {"sentiment": "negative"}, is_sampled=True)
    assert review.sample(store, 5)[1:] == (100, False)
    store.commit("a", ready(["neutral"] * 500, first=1_000))
    later = review.sample(store, 60)
    assert later.is_behind
    assert (later.posts["number"] > 1_000).all()
