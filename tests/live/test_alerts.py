import re
from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub.errors import HubbubError
from hubbub.live.alerts import incidents
from hubbub.live.alerts.delivery import Courier, undelivered
from hubbub.live.alerts.incidents import Lookout
from hubbub.live.alerts.messages import plain
from hubbub.live.alerts.rules import Rule
from hubbub.live.store import Store
from tests.live.made_up import MODEL, ready
from tests.live.services import Webhook
from tests.made_up import MONDAY, complaints


class Hours:
    """Adds an hour of posts at a time, and checks as a watcher would."""

    def __init__(self, store, *rules, **options):
        self.store, self.hour = store, 0
        rules = [Rule.parse(rule) if isinstance(rule, str) else rule for rule in rules]
        self.lookout = Lookout(store=store, rules=rules, model=MODEL, **options)

    def add(self, negative, positive, *, hours=1, **columns):
        moods = np.random.default_rng(0).permutation(
            ["negative"] * negative + ["positive"] * positive
        )
        for hour in range(self.hour, self.hour + hours):
            start, apart = MONDAY + timedelta(hours=hour), 3_600 / len(moods)
            posts = ready(
                moods.tolist(),
                first=1_000 * hour,
                start=start,
                apart=apart,
                **{"text": "so so"} | columns,
            )
            self.store.commit("a", posts)
        self.hour += hours
        return self

    def told(self):
        self.lookout.check()
        return [incident["headline"] for incident in incidents.latest(self.store, 99)][::-1]


def test_an_incident_gets_one_message_however_long_it_lasts_and_the_next_its_own(store):
    hours = Hours(store, "share>60%")
    assert hours.add(5, 15, hours=3).told() == []
    for negative in (18, 18, 5, 18):  # A short lull does not end it.
        (first,) = hours.add(negative, 20 - negative).told()
    assert re.fullmatch(r"6\d% of 2\d posts in 1h are negative, above the limit of 60%", first)
    assert [hours.add(18, 2, hours=15).told() for _ in range(2)] == [[first]] * 2
    assert Hours(store, "share>60%").told() == [first]  # As after a restart.
    assert len(hours.add(5, 15, hours=5).add(18, 2).told()) == 2


def test_two_rules_that_see_one_incident_tell_of_it_once_unless_one_has_a_name(store):
    pager = Rule(when="share", above=0.7, name="Page the duty manager")
    hours = Hours(store, "share>60%", "volume>50", pager)
    assert len(hours.add(5, 15, hours=3).add(90, 10).told()) == 2


def test_volume_can_be_watched_for_a_topic_and_for_silence(store):
    hours = Hours(store, Rule(when="volume", above=30, topic="A", sentiment="negative"), "volume<5")
    assert hours.add(40, 0, topics="\nB\n").add(20, 20, hours=2, topics="\nA\n").told() == []
    assert hours.add(40, 0, topics="\nA\n").told() == [
        "31 negative posts about A in 1h, above the limit of 30"
    ]
    assert hours.add(1, 0, hours=2).told()[1] == "4 posts in 1h, below the limit of 5"


def test_a_jump_is_told_with_its_theme_and_examples(store):
    with Webhook() as hook:
        courier = Courier([hook.url], print)
        hours = Hours(store, "jump", destinations=courier.destinations, link="https://example.org")
        usual, lost = (complaints(about, 30)["text"].to_list() for about in ("hold", "bags"))
        assert hours.add(7, 8, hours=20, text=usual[:15]).told() == []
        (headline,) = hours.add(60, 0, text=lost * 2).told()
        courier.deliver(store)
    assert headline.startswith("Negative posts jumped: 60 of 60 in 1h, where about")
    (message,) = hook.messages
    assert "Likely theme: " in message["message"]
    assert any(text in message["message"] for text in lost)
    assert not any(text in message["message"] for text in usual)
    assert "https://example.org/posts?since=2026-03-02T20" in message["message"]


def test_a_change_of_model_is_no_change_of_mood(store):
    hours = Hours(store, "jump")
    assert hours.add(2, 28, hours=20, model="kinder@1").add(20, 10, hours=2).told() == []


def test_quick_labels_raise_no_alert_until_the_model_has_labelled_enough(store):
    hours = Hours(store, "jump", "share>60%")
    hours.add(5, 25, hours=20).add(900, 0, model="quick@1", waiting=True)
    for count, told in ((20, 0), (300, 1)):
        labels = ready(["negative"]).drop("text")
        store.relabel(store.waiting(count).select("number", "text").join(labels, how="cross"))
        assert len(hours.told()) == told


def test_only_a_replay_tells_of_the_past(store):
    hours = Hours(store, "share>60%").add(18, 2).add(2, 18, hours=30)
    assert hours.told() == []
    assert len(Hours(store, "share>60%", is_replay=True).told()) == 1


@pytest.mark.parametrize(
    ("rule", "negative", "headline"),
    [
        ("crossing", 21, None),
        ("crossing>0", 21, "Negative has overtaken"),
        ("crossing", 30, "Negative has overtaken positive in a thread: 60% against 40%"),
        ("forecast>30%", 0, None),
        ("forecast>30%", 20, "A thread is forecast to turn negative"),
    ],
)
def test_a_thread_that_turns_is_told_of_once(store, rule, negative, headline):
    store.commit(
        "a", ready(["positive"] * 20 + ["negative"] * negative, thread_id="t", text="so so")
    )
    hours = Hours(store, rule)
    hours.told()
    assert [told.startswith(headline) for told in hours.told()] == [True] * bool(headline)


def test_delivery_is_retried_for_each_destination_and_survives_a_restart(path, monkeypatch):
    with Webhook() as sound, Webhook() as flaky:
        monkeypatch.setenv("FLAKY", f"{flaky.url}/s3cret")
        flaky.faults, said = [(500, "")], []
        with Store(path, create=True) as store:
            courier = Courier([sound.url, "$FLAKY"], said.append)
            Hours(store, "share>60%", destinations=courier.destinations).add(18, 2).told()
            courier.deliver(store)
            assert (len(sound.messages), flaky.messages, undelivered(store)) == (1, [], 1)
        assert "s3cret" not in f"{path.read_bytes()} {said}"
        with Store(path) as store:
            for _ in range(2):
                Courier([sound.url, "$FLAKY"], said.append).deliver(store, at_once=True)
    assert flaky.messages == sound.messages


def test_a_bad_address_is_refused_without_being_repeated():
    with pytest.raises(HubbubError, match="Address 1") as refusal:
        Courier(["nothing://s3cret"], print)
    assert "s3cret" not in str(refusal.value)


PIECES = [
    "@everyone",
    "<!channel>",
    "<@U1>",
    "[a](b)",
    "https://a.example",
    "a.example",
    "\n",
    "`",
    "*",
    "&lt;",
    " ",
    "x",
]


@given(st.lists(st.sampled_from(PIECES), max_size=80).map("".join))
def test_a_quoted_post_pings_nobody_and_has_no_markup(text):
    assert not re.search(r"@\w|[<>\[\]`*&\n]|://|\w\.\w", plain(text))


def test_a_quoted_post_stays_readable_but_for_personal_details():
    assert plain("Call 202-555-0147, it's late!") == "Call (number), it's late!"


@pytest.mark.parametrize(
    "typed", ["share", "share>40", "jump>3", "volume>9/1s", "volume>9/2w", "panic", ""]
)
def test_a_rule_that_makes_no_sense_is_refused(typed):
    with pytest.raises(HubbubError, match="is not an alert"):
        Rule.parse(typed)
