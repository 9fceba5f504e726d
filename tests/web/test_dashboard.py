"""The dashboard, in a real browser."""

import re
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest

from hubbub.live import health
from hubbub.live.store import Store
from hubbub.web.dashboard import Access
from tests.live.made_up import ready, serving, until
from tests.made_up import complaints

HOSTILE = '<img src=x onerror="alert(1)"></script>{{ 7 * 7 }}'
MOODS = ["positive"] * 12 + ["negative"] * 24 + ["neutral"] * 4


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "acme.hubbub", create=True) as store:
        yield store


@pytest.fixture
def full(store):
    texts = ["lovely"] * 12 + complaints("bags", 24)["text"].to_list() + [HOSTILE] * 4
    reasons = ["lost_luggage" if mood == "negative" else None for mood in MOODS]
    own = {
        "author": HOSTILE,
        "url": "javascript:alert(1)",
        "thread_id": "t",
        "thread_title": HOSTILE,
    }
    store.commit(HOSTILE, ready(MOODS, text=texts, reason=reasons, topics=f"\n{HOSTILE}\n", **own))
    return store


@pytest.fixture
def look(browser, store):
    """Open a page. The test fails if it errs, opens a dialog or turns to another server."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    faults = []

    def look(path="/", width=1280, access=None):
        look.address = stack.enter_context(serving(store, access))
        page = stack.enter_context(browser.new_page(viewport={"width": width, "height": 900}))
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on(
            "request", lambda sent: sent.url.startswith(look.address) or faults.append(sent.url)
        )
        page.goto(look.address + path)
        page.sees = lambda selector, text: expect(page.locator(selector).first).to_contain_text(
            text
        )
        return page

    with ExitStack() as stack:
        yield look
    assert faults == []


def test_it_starts_empty_and_shows_posts_backlog_and_gaps_as_they_come(look, store):
    page = look()
    page.sees(".state", "No posts yet")
    start = datetime.now(UTC) - timedelta(minutes=10)
    store.save_settings({"model": "accurate@1", "follows_clock": True})
    health.report(store, "bluesky:acme", health.RETRYING, "Bluesky has a fault (503).")
    store.commit("bluesky:acme", ready(["negative"] * 30, start=start, apart=1, waiting=True))
    page.sees("#total", "30 with quick labels")
    page.sees("#backlog", "30 posts have quick labels for now, and wait for the watcher's accurate")
    page.sees("#sources", re.compile("retrying.*fault.*still open", re.S))
    page.wait_for_selector(".chart .shapelayer path", state="attached")
    store.commit("bluesky:acme", ready(["positive"] * 10, first=30, start=start, text="brand new"))
    page.sees("#latest", "brand new")
    page.sees(".tile.negative", "75%")


def test_a_number_leads_to_its_posts_and_filters_live_in_the_address(look, full):
    page = look("/?every=15m")
    bar = page.locator(".chart").nth(1).locator(".bars .point").first
    bar.hover(force=True)
    bar.click(force=True)
    page.sees("h2#total", "15 posts")
    page.goto(look.address)
    page.click("#reasons .line")
    page.sees("h2#total", "24 posts")
    page.fill("[name=q]", "suitcase")
    page.select_option("[name=sentiment]", "negative")
    page.wait_for_url("**/posts?q=suitcase&sentiment=negative&reason=lost_luggage")
    page.reload()
    page.sees("h2#total", "8 posts")
    with page.expect_download() as download:
        page.click("text=JSON Lines")
    assert len(download.value.path().read_text().splitlines()) == 8
    page.goto(f"{look.address}/posts?q=zeppelin")
    page.sees(".state", "No posts match")


def test_every_page_fits_a_phone_and_keeps_text_as_text(look, full):
    page = look(width=375)
    for path in ("/", "/threads", "/posts", "/review", "/sample"):
        page.goto(look.address + path)
        page.wait_for_selector("[aria-busy=true]", state="detached")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert page.locator("img, .failure, [href^=javascript]").count() == 0
        page.sees("main", "<img src=x")


def test_a_thread_shows_its_crossing_and_its_forecast(look, full):
    page = look("/threads")
    page.sees("figure", "Has turned negative")
    page.sees("figure", "last crossed on 2 Mar 2026, 00:24")
    traces = page.evaluate("document.querySelector('.chart').figure.data")
    assert traces[-1]["x"] == [0.4]
    assert (
        sum(trace.get("line", {}).get("dash") == "dot" and len(trace["x"]) > 9 for trace in traces)
        == 2
    )


def test_review_from_the_keyboard_is_kept_beside_the_models_labels(look, full):
    page = look("/review")
    page.wait_for_selector(".post:focus")
    for key in ("o", "3", "Enter", "1", "k", "0", *"j" * 7, "2"):
        page.keyboard.press(key)
    page.wait_for_selector("[data-number='30']:focus")  # The next page came by itself.
    labels = "sentiment, corrected, corrected_kind, checked"
    query = f"SELECT number, {labels} FROM posts WHERE corrected NOT NULL"
    until(lambda: [row[0] for row in full.rows(query)] == [31, 39, 40])
    assert full.rows(query) == [
        (31, "negative", "neutral", None, None),
        (39, "neutral", "neutral", None, None),
        (40, "neutral", "positive", "opinion", None),
    ]


def test_the_random_sample_hides_the_models_labels_and_fills_checked(look, full):
    page = look("/sample")
    page.wait_for_selector(".post:focus")
    assert page.locator(".post .pill, .post.negative, .post.positive").count() == 0
    for _ in range(10):
        page.keyboard.press("1")
    page.sees("#checked", "10 posts checked")
    page.wait_for_selector(".post:focus")
    assert full.value("SELECT count(*) FROM posts WHERE checked = 'negative'") == 10


def test_loading_and_failure_are_shown_and_it_recovers(look, full):
    page, held = look("/posts?since=whenever"), []
    page.sees(".state", "is not a time")
    page.route("**/panels/*", lambda route: held.append(route))
    page.goto(f"{look.address}/posts")
    page.sees(".skeleton", "Loading")
    page.sees("#pulse", "Live")
    held[0].fulfill(status=503, json={"detail": "The disk is full."})
    page.sees(".failure", "The disk is full.")
    page.unroute("**/panels/*")
    page.sees("h2#total", "40 posts")
    page.context.set_offline(True)
    page.sees("#trouble", "cannot be reached")
    page.context.set_offline(False)
    page.sees("#pulse", "Live")


def test_a_server_that_falls_silent_is_not_shown_as_live(look, full):
    page, held = look("/posts"), []
    page.sees("#pulse", "Live")
    page.route("**/api/changes*", lambda route: held.append(route))
    page.sees("#pulse", "Offline")


def test_a_link_leads_on_to_its_page_after_signing_in(look, full):
    page = look("/posts?sentiment=neutral", access=Access("a-token-of-ample-length"))
    for token, shown in (("wrong", "not the token"), ("a-token-of-ample-length", "4 posts")):
        page.fill("[name=token]", token)
        page.keyboard.press("Enter")
        page.sees("main", shown)
    assert "token" not in f"{page.url} {page.context.cookies()}"
