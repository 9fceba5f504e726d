"""The feeds that poll a web service, over real HTTP."""

import json
import logging
import time
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest

from hubbub.errors import HubbubError
from hubbub.live import health
from hubbub.live.store import Store
from tests.live import services
from tests.live.made_up import collect, column, until, watcher_of, watching
from tests.live.services import HANG_UP, TOKEN

SOURCES = {
    "facebook": (services.Facebook, "facebook:1_10", "FACEBOOK_TOKEN"),
    "x": (services.X, "x:acme air", "X_BEARER_TOKEN"),
    "youtube": (services.YouTube, "youtube:abc", "YOUTUBE_API_KEY"),
    "mastodon": (services.Mastodon, "mastodon:#acme", "MASTODON_TOKEN"),
}
each_service = pytest.mark.parametrize("name", SOURCES)


@pytest.fixture
def start(monkeypatch, path):
    def start(name):
        kind, source, variable = SOURCES[name]
        service = servers.enter_context(kind())
        monkeypatch.setenv(f"{name.upper()}_URL", service.address)
        monkeypatch.setenv(variable, TOKEN)
        service.source = source
        service.collect = lambda **options: collect(path, source, **{"x_cap": 10_000} | options)
        return service

    with ExitStack() as servers:
        yield start


def states(path):
    with Store(path) as store:
        return {each["source"]: each["state"] for each in health.sources(store)}


@each_service
def test_it_pages_to_the_end_and_resumes_from_its_checkpoint(start, path, name):
    service = start(name)
    service.add(230)
    assert service.collect().changes == {"added": 230}
    service.add(120)
    assert service.collect().changes == {"added": 120}
    assert service.collect().changes == {}
    assert len(set(column(path))) == 350


@each_service
def test_passing_faults_lose_nothing_and_show_as_a_gap(start, path, name):
    service = start(name)
    service.add(230)
    service.faults = [
        (503, "<html>"),
        None,
        HANG_UP,
        None,
        None,
        (200, "<html>"),
        (200, {"data": 5}),
    ]
    assert service.collect().failed == []
    assert len(column(path)) == 230
    with Store(path) as store:
        assert (gaps := health.gaps(store))
    assert all(gap["stop"] for gap in gaps)


@each_service
def test_credentials_reach_no_message_log_or_store(start, path, name, caplog):
    caplog.set_level(logging.INFO)
    service = start(name)
    service.add(150)
    said = service.collect().said
    echo = f"The token {TOKEN} is bad"
    service.faults = [
        HANG_UP,
        (401, {"error": echo if name == "mastodon" else {"message": echo}, "detail": echo}),
    ]
    watcher = service.collect()
    assert watcher.failed == [service.source]
    assert "[secret]" in watcher.said[-1]
    written = b"".join(file.read_bytes() for file in path.parent.iterdir())
    assert "t0ken" not in f"{said} {watcher.said} {caplog.text} {written}"


@pytest.mark.parametrize("name", ["facebook", "x", "youtube"])
def test_missing_credentials_are_refused_before_a_store_is_made(start, path, monkeypatch, name):
    service = start(name)
    monkeypatch.delenv(variable := SOURCES[name][2])
    with pytest.raises(HubbubError, match=variable):
        service.collect()
    assert not path.exists()


@pytest.mark.parametrize("status", [200, 429])
@pytest.mark.parametrize("name", ["x", "mastodon"])
def test_no_request_is_made_until_a_spent_limit_is_reset(start, path, name, status):
    service, reset = start(name), time.time() + 0.5
    service.add(20)
    spent = {
        "x": {"x-rate-limit-remaining": "0", "x-rate-limit-reset": str(reset)},
        "mastodon": {
            "X-RateLimit-Remaining": "0",
            "X-RateLimit-Reset": datetime.fromtimestamp(reset, UTC).isoformat(),
        },
    }
    service.faults = [(status, {"meta": {}} if name == "x" else [], spent[name])]
    with watching(path, service.source, x_cap=100):
        until(lambda: len(column(path)) == 20)
    assert service.requests[1].time >= reset


def test_one_failing_source_stops_no_other(start, path):
    facebook, mastodon = start("facebook"), start("mastodon")
    facebook.faults = [facebook.error(190)]
    with watching(path, facebook.source, mastodon.source) as watcher:
        until(lambda: watcher.failed)
        mastodon.add(3)
        until(lambda: len(column(path)) == 3)
        assert states(path)[facebook.source] == "failed"
    assert len(facebook.requests) == 1
    assert "Put a new token in FACEBOOK_TOKEN" in watcher.said[0]


def test_once_gives_up_on_a_service_that_stays_down(start):
    service = start("mastodon")
    service.faults = [(502, "")] * 20
    assert service.collect().failed == [service.source]
    assert len(service.requests) == 5


def test_facebook_edits_and_deletions_are_applied_while_watching(start, path):
    facebook = start("facebook")
    facebook.add(3)
    with watching(path, facebook.source):
        until(lambda: len(column(path)) == 3)
        first, _, last = facebook.posts["1_10"]
        facebook.posts["1_10"] = [first | {"message": "changed"}, last]
        until(lambda: column(path) == ["changed", "comment 2"])
    assert set(column(path, "thread_id || thread_title")) == {"1_10Our news"}


def test_facebook_comments_without_ids_are_kept_once(start, path):
    facebook = start("facebook")
    facebook.add(5)
    for comment in facebook.posts["1_10"]:
        del comment["id"]
    assert [facebook.collect().changes.total() for _ in range(2)] == [5, 0]


def test_an_empty_list_from_facebook_does_not_empty_the_store(start):
    facebook = start("facebook")
    facebook.add(20)
    facebook.collect()
    facebook.posts["1_10"] = []
    assert facebook.collect().changes == {}


def test_a_facebook_page_is_followed_post_by_post(start, path):
    facebook = start("facebook")
    facebook.add(2)
    collect(path, "facebook-page:1")
    facebook.add(3, post="1_20")
    facebook.faults = [None, facebook.error(100)]  # The first post has just been deleted.
    collect(path, "facebook-page:1")
    assert sorted(column(path, "thread_id")) == ["1_10"] * 2 + ["1_20"] * 3


@pytest.mark.parametrize(
    ("code", "goes_on"), [(2, True), (4, True), (80001, True), (10, False), (190, False)]
)
def test_facebook_errors_are_judged_by_their_code(start, path, code, goes_on):
    facebook = start("facebook")
    facebook.add(1)
    facebook.faults = [facebook.error(code)]
    assert (facebook.collect().failed == [], len(column(path))) == (goes_on, goes_on)


def test_facebook_says_in_minutes_when_to_come_back(start):
    facebook = start("facebook")
    usage = json.dumps({"1": [{"call_count": 100, "estimated_time_to_regain_access": 20}]})
    facebook.faults = [facebook.error(80001, {"X-Business-Use-Case-Usage": usage})]
    assert "rate limit" in facebook.collect().said[0]
    assert len(facebook.requests) == 1


def test_x_needs_a_cap_and_keeps_to_it_across_runs_and_sources(start, path):
    x = start("x")
    with pytest.raises(HubbubError, match="--x-cap"):
        watcher_of(path, x.source)
    x.add(500)
    for _ in range(2):
        said = collect(path, x.source, "x:rival", x_cap=125).said
    assert 115 < x.billed <= 125
    assert "cap of 125" in said[0]


def test_x_pays_for_no_page_twice_and_misses_none_that_came_meanwhile(start, path):
    x = start("x")
    x.add(250)
    x.faults = [
        None,
        (429, {"type": "https://api.x.com/2/problems/usage-capped", "detail": "Capped"}),
    ]
    assert x.collect().failed
    x.add(5)
    x.collect()
    x.collect()
    assert x.billed == len(column(path)) == 255


def test_ids_that_end_in_zeros_are_not_taken_for_rounded_ones(start, path):
    x = start("x")
    x.add(101)
    x.posts = x.posts[::100]
    x.collect()
    assert column(path, "id") == [post["id"] for post in x.posts]


def test_x_starts_again_from_a_stale_page_or_a_week_old_post(start, path, store):
    x = start("x")
    x.add(12)
    for stale in ({"next_token": "stale"}, {"since_id": str(10**19), "since_time": 0}):
        store.write("DELETE FROM posts")
        store.write(
            "INSERT OR REPLACE INTO sources (name, checkpoint) VALUES (?, ?)",
            x.source,
            json.dumps(stale),
        )
        assert x.collect().changes == {"added": 12}


def test_x_edits_have_new_ids_and_deletions_come_from_a_compliance_job(start, path):
    x = start("x")
    x.add(3)
    x.collect()
    x.add(1, edit_of=x.posts[0]["id"])
    x.gone = {x.posts[1]["id"]}
    assert x.collect().changes == {"edited": 1, "deleted": 1}
    assert column(path) == ["post 3", "post 2"]
    assert set(column(path, "author")) == {"flyer"}


def test_youtube_reads_all_replies_and_applies_edits_and_deletions(start, path):
    youtube = start("youtube")
    youtube.add(3)
    youtube.add(110, parent="c0")
    assert youtube.collect().changes == {"added": 113}
    youtube.add(1, parent="c1")
    youtube.comments["c50"]["snippet"]["textOriginal"] = "changed"
    del youtube.comments["c2"], youtube.comments["c60"]
    assert youtube.collect().changes == {"added": 1, "edited": 1, "deleted": 2}
    assert set(column(path, "thread_id")) == {"abc"}


def test_youtube_restarts_a_listing_and_waits_out_its_quota(start, path):
    youtube = start("youtube")
    youtube.add(150)
    youtube.faults = [
        None,
        youtube.error(400, "invalidPageToken"),
        youtube.error(400, "processingFailure"),
    ]
    assert youtube.collect().changes == {"added": 150}
    youtube.faults = [youtube.error(403, "quotaExceeded")]
    with watching(path, youtube.source) as watcher:
        until(lambda: states(path)[youtube.source] == "waiting")
    assert "quota" in watcher.said[0]
    youtube.faults = [youtube.error(403, "commentsDisabled")]
    assert "comments are on" in youtube.collect().said[0]


def test_mastodon_deletes_only_what_the_server_says_is_gone(start, path):
    mastodon = start("mastodon")
    mastodon.add(4)
    mastodon.collect()
    mastodon.statuses[2]["content"] = "<p>changed &amp; cut \ud83d</p>"
    del mastodon.statuses[3]
    mastodon.access = "disabled"
    mastodon.collect()
    assert column(path) == ["toot 1", "changed & cut \ufffd", "toot 4"]


def test_mastodon_says_when_hashtags_are_switched_off(start):
    mastodon = start("mastodon")
    assert mastodon.collect().failed == []
    mastodon.access = "disabled"
    assert "timelines off" in mastodon.collect().said[0]


def test_a_mastodon_token_is_not_offered_to_another_server(start, path):
    start("mastodon")
    (feed,) = watcher_of(path, "mastodon:#acme@example.org").feeds
    assert (feed.address, feed.credentials()) == ("https://example.org", {})
