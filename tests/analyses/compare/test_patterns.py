import pytest

from hubbub.analyses.compare.crowd import Reading
from hubbub.analyses.compare.languages import language
from hubbub.models.lexicons import shipped_lexicon
from hubbub.models.mentions import Mentions

WORDS = {"good": 1, "better": 1, "superior": 1, "love": 1, "bad": -1, "worse": -1, "hate": -1}


def reading(text, code="en"):
    post = Mentions.of(text, ("X", "아이폰"), ("Y", "갤럭시"))
    lexicon = WORDS if code == "en" else shipped_lexicon(code)
    return Reading.of(post, language(code).read(post), lexicon)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("X and Y are good, but X’s lens is better", "en"),
        ("아이폰이랑 갤럭시는 좋지만 아이폰의 렌즈가 더 좋다", "ko"),
    ],
)
def test_the_papers_worked_example_is_two_thirds_against_one_third(text, code):
    found = reading(text, code)
    assert found.said == {(0, 1): 2, (1, 1): 1}
    assert (1 + found.personal(0, 1)) / 2 == pytest.approx(2 / 3)
    assert (1 + found.personal(1, 0)) / 2 == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("The weight and portability of X are good.", 1, 0),
        ("X is not very good", -1, 0),
        ("X isn't bad", 1, 0),
        ("X is good not bad", 1, 0),
        ("X is better than my old Y", 1, -1),
        ("X is worse than Y", -1, 1),
        ("X is no better than Y", -1, 1),
        ("X is superior to Y", 1, -1),
        ("anything is better than Y", 0, -1),
        ("X is good and Y is bad", 1, -1),
        ("I love X but hate Y", 1, -1),
        ("Is X good?", 0, 0),
        ("Is X better than Y?", 0, 0),
        ("X is good. Who wants one?", 1, 0),
    ],
)
def test_english_patterns(text, x, y):
    assert [reading(text).polarity(topic) for topic in (0, 1)] == [x, y]


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("아이폰은 갤럭시보다 카메라가 좋다", 1, -1),
        ("갤럭시보다 아이폰이 낫지", 1, -1),
        ("아이폰에 비해 갤럭시가 느려요", 1, -1),
        ("갤럭시 배터리가 아이폰 배터리보다 좋다", -1, 1),
        ("아이폰15보다 갤럭시S24가 더 좋아요", -1, 1),
        ("아이폰은 별로고 갤럭시가 최고", -1, 1),
        ("아이폰 안 좋아", -1, 0),
        ("아이폰 별로 안 좋아요", -1, 0),
        ("아이폰은 불편하지 않다", 1, 0),
        ("아이폰이 갤럭시보다 좋나요?", 0, 0),
        ("아이폰 좋아?", 0, 0),
        ("어제 아이폰을 샀다", 0, 0),
    ],
)
def test_korean_patterns(text, x, y):
    assert [reading(text, "ko").polarity(topic) for topic in (0, 1)] == [x, y]


@pytest.mark.parametrize(("between", "polarity"), [(9, 1), (10, 0)])
def test_a_sentiment_word_reaches_ten_words_not_counting_adverbs(between, polarity):
    assert reading(f"X {'box ' * between} really very good").polarity(0) == polarity


@pytest.mark.parametrize(
    ("text", "code", "candidates"),
    [
        ("X's resolution and speed are good", "en", ["resolution", "speed"]),
        ("X price, resolution and speed are good", "en", ["resolution", "speed"]),
        ("The price is low for X. The screen is big", "en", []),
        ("아이폰의 해상도와 속도가 아주 좋다", "ko", ["해상도", "속도"]),
    ],
)
def test_targets_are_the_two_nouns_between_a_topic_and_a_verb(text, code, candidates):
    assert reading(text, code).candidates == candidates
