from collections import Counter

import pytest

import hubbub
from hubbub.analyses.compare.crowd import Crowd, Tally, targets
from tests.analyses.compare.test_patterns import WORDS, reading

X, Y = reading("").post.topics
CROWD = [
    *["X camera is good"] * 2,
    "Y camera is bad",
    "Y camera is good",
    *["Y battery is removable"] * 3,
    "X battery is sealed",
    *["X arrived"] * 2,
]


def judged(text, method, **options):
    table = hubbub.compare([text, *CROWD], ["X", "Y"], method=method, lexicon=WORDS, **options)
    return table.drop("text").row(0)


def test_blame_for_one_counts_for_the_other_and_plain_mentions_count_too():
    readings = [*map(reading, CROWD), *[reading("X and Y camera is bad")] * 5]
    assert Crowd(readings).table(X, Y) == {"camera": 3 / 4 - 1 / 4, "battery": 1 / 4 - 3 / 4}
    assert Crowd(readings).table(Y, X) == {"camera": -0.5, "battery": 0.5}
    assert Crowd(readings, neutral_mentions=False).table(X, Y) == {"camera": 0.5}


def test_being_talked_about_more_is_no_preference():
    readings = map(reading, [*["X battery is sealed"] * 9, "Y battery is sealed"])
    assert Crowd(readings).table(X, Y) == {"battery": 0}


def test_targets_are_common_with_one_topic_and_rare_with_the_other():
    first = Tally(100, Counter(shared=10, own=20, **{f"rare{at}": 1 for at in range(60)}))
    found = targets(first, Tally(100, Counter(shared=10)))
    assert found[:2] == ["own", "shared"]
    assert len(found) == 50


@pytest.mark.parametrize(
    ("text", "social", "by_targets", "personal"),
    [
        ("X or Y, it comes down to the camera", "X", "X", "neither"),
        ("X or Y, it comes down to the battery", "Y", "neither", "neither"),
        ("Y is better than X on camera", "Y", "X", "Y"),
        ("I own X and Y", "neither", "neither", "neither"),
    ],
)
def test_the_three_methods_weigh_author_and_crowd(text, social, by_targets, personal):
    found = [judged(text, method)[0] for method in ("social", "targets", "personal")]
    assert found == [social, by_targets, personal]


def test_a_slight_lean_is_neutral():
    text = "X or Y, it comes down to the camera"
    assert judged(text, "social", crowd_weight=0.15)[0] == "neither"
    assert judged(text, "social", crowd_weight=0.25)[0] == "X"


def test_a_post_on_one_topic_gets_a_polarity_and_no_preference():
    assert judged("X is bad", "social") == ("neither", "negative", None)
    assert judged("look at the camera on X", "social") == ("neither", "positive", None)
    assert judged("look at the camera on X", "personal") == ("neither", "neutral", None)
