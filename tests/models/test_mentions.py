import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub.models.mentions import Mentions


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("iPhone", "my IPHONE's case"),
        ("Virgin America", "@VirginAmerica hello"),
        ("Pixel", "#pixel"),
        ("@united", "United again"),
        ("C++", "in C++, yes"),
        ("아이폰", "아이폰은 좋다"),
        ("아이폰", "아이폰보다는 낫다"),
        ("아이폰", "아이폰이랑 비교"),
        ("갤럭시", "갤럭시S24 샀다"),
        ("iPhone", "iPhone에서도 된다"),
    ],
)
def test_a_name_is_found_as_a_word_a_handle_or_a_hashtag(name, text):
    assert Mentions.of(text, (name,)).named == [0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("iOS", "studios and scenarios"),
        ("Pixel", "pixelated"),
        ("United", "@unitedhealth"),
        ("Android", "see https://example.com/android"),
        ("애플", "애플리케이션 설치"),
        ("애플", "파인애플은 맛있다"),
        ("", "anything at all"),
    ],
)
def test_part_of_a_word_or_of_a_link_is_no_mention(name, text):
    assert Mentions.of(text, (name,)).named == []


def test_the_longer_of_two_overlapping_names_wins():
    assert Mentions.of("the Pixel 9", ("Pixel",), ("Pixel 9",)).named == [1]
    both = Mentions.of("Pixel 9 or Pixel", ("Pixel",), ("Pixel 9",))
    assert both.as_rivals(0, 1).split() == [
        "⟫",
        "or",
        "⟪",
    ]


def test_every_alias_is_marked():
    post = Mentions.of("#iOS {0} iPhone Pixel", ("iPhone", "iOS"), ("Pixel",))
    assert " ".join(post.as_target(0).split()) == "⟦ iOS ⟧ {0} ⟦ iPhone ⟧ Pixel"


@given(st.text(), st.text(max_size=5))
def test_a_post_cannot_forge_marks(text, name):
    marked = Mentions.of(f"⟦ {text} ⟧", (name,)).as_target(0)
    assert (marked is None) == (not Mentions.of(text, (name,)).found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@Acme where is my bag", True),
        (".@ann @acme where is my bag", True),
        ("@ann Acme lost my bag", False),
        ("Acme lost my bag", False),
        ("@Acme you are worse than Zenith", False),
    ],
)
def test_a_post_is_addressed_to_the_one_topic_that_it_opens_with(text, expected):
    assert Mentions.of(text, ("Acme",), ("Zenith",)).is_addressed_to(0) == expected
