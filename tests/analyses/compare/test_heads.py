"""The default method, which rests on the shipped model's target and preference heads."""

import pytest

import hubbub

TOPICS = ["iPhone,iOS", "Android,Galaxy,Pixel"]


@pytest.mark.parametrize(
    ("text", "prefers"),
    [
        ("dropped my iPhone for a Pixel and never looked back", "Android"),
        ("dropped my Pixel for an iPhone and never looked back", "iPhone"),
        ("The iPhone takes much better photos than the Galaxy", "iPhone"),
        ("The iPhone takes much worse photos than the Galaxy", "Android"),
        ("I love my Pixel, my old iPhone was garbage", "Android"),
        ("Does this case fit both the iPhone and the Pixel?", "neither"),
        ("The app is out today on iOS and Android", "neither"),
    ],
)
def test_a_post_counts_for_the_right_side(text, prefers):
    assert hubbub.compare(text, TOPICS)["prefers"].item() == prefers


def test_one_post_can_praise_one_brand_and_attack_another():
    found = hubbub.compare("The Pixel is wonderful but the iPhone is terrible", TOPICS)
    assert found.select("sentiment_Android", "sentiment_iPhone").row(0) == ("positive", "negative")


def test_each_side_can_win_its_own_aspect():
    texts = ["The Pixel camera is amazing, but the iPhone has a far better battery than the Pixel"]
    table = hubbub.compare(texts, TOPICS, table="aspects").filter(positive=1)
    assert set(table.select("aspect", "topic").rows()) == {
        ("camera", "Android"),
        ("battery", "iPhone"),
    }


def test_a_complaint_sent_to_a_brand_counts_against_it():
    texts = ["@Pixel still waiting to hear back, third week now", "@iPhone thank you so much!"]
    found = hubbub.compare(texts, TOPICS)
    assert found["sentiment_Android"][0] == "negative"
    assert found["sentiment_iPhone"][1] == "positive"
    assert hubbub.label(texts, target="Pixel")["target_sentiment"].to_list() == ["negative", None]
