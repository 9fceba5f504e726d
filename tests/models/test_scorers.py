from collections import Counter

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hubbub
from hubbub import lists
from hubbub.models.cues import Cues
from hubbub.models.scorers.bags import Grams
from hubbub.models.scorers.scorer import Scorer
from hubbub.models.scorers.word_lists import AverageScore


def prepared(*texts):
    return Scorer.prepare(pl.DataFrame({"text": texts}))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("@Acme see https://a.example/1", "theusernametoken see theurladdresstoken"),
        ("Call (555) 010-9999", "call thephonenumbertoken"),
        ("$1,200.50 for 2 bags", "themoneytoken for othernumbertoken bags"),
        ("ok:) ;-D xd", "ok thehappyfacetoken thehappyfacetoken thehappyfacetoken"),
        ("don’t :-( TT", "don't theunhappyfacetoken theunhappyfacetoken"),
        ("很好!", "很 好 !"),
    ],
)
def test_tokens_replace_what_varies(text, words):
    assert prepared(text)["words"].to_list() == [words.split()]


@given(st.lists(st.lists(st.sampled_from("abcd"), max_size=6), min_size=1, max_size=5))
def test_grams_count_every_run_within_a_post(posts):
    words = pl.Series(posts, dtype=pl.List(pl.String))
    counts = Grams.of(words, longest=3).counts(words)
    for row, post in zip(counts, posts, strict=True):
        runs = Counter(tuple(post[a : a + n]) for n in (1, 2, 3) for a in range(len(post) - n + 1))
        assert sorted(row.data) == sorted(runs.values())


@pytest.mark.parametrize(
    ("text", "average"),
    [
        ("good good bad", 1 / 3),
        ("it isn't good, or good", -1),
        ("not bad. good", 1),
        ("although bad, good", 1),
        ("even if bad, good", 1),
        ("good. good but bad", -1 / 3),
        ("not good but fine", 1),
        ("plain", 0),
    ],
)
def test_the_three_negation_rules(text, average):
    found = AverageScore({"good": 1, "bad": -1}).averages(prepared("not", text, "but"))
    assert found[1] == pytest.approx(average)


def test_word_lists_are_scaled_and_weighted(tmp_path):
    (tmp_path / "a.csv").write_text("Word;Score\nGood;4\nbad;-2\n")
    (tmp_path / "b.csv").write_text("text,label\ngood,positive\nodd,NEG\nthe,neutral\n")
    blended = lists.lexicon([f"{tmp_path}/a.csv=3", tmp_path / "b.csv"])
    assert blended == {"good": 1, "bad": -0.375, "odd": -0.25}


def cues_in(post, **options):
    row = hubbub.label([post], model="fast", features=True, **options).row(0, named=True)
    return {name[8:] for name, value in row.items() if name.startswith("feature_") and value}


@pytest.mark.parametrize(
    ("post", "cues"),
    [
        ({"text": "a plain post"}, set()),
        ({"text": None, "author_bio": None}, set()),
        ({"text": "Storm Closes Three Airports"}, {"title_case"}),
        ({"text": "see https://www.a.example/AAA1"}, {"url"}),
        ({"text": "hello", "author_bio": "Reporter at BBC News"}, {"news_author"}),
        ({"text": "hello", "author_followers": 501}, {"many_followers"}),
        ({"text": "RT @japantimes: heads meet"}, {"news_mention"}),
        ({"text": "$1000 raised"}, {"number"}),
        ({"text": "so scarrryy"}, {"repeated_characters"}),
        ({"text": "I said NO"}, {"upper_case"}),
        ({"text": "idk, a lollipop"}, {"slang"}),
    ],
)
def test_each_cue(post, cues):
    assert cues_in(post) == cues


def test_the_lists_of_cues_can_be_replaced(tmp_path):
    (tmp_path / "outlets.txt").write_text("Daily Bugle\r\nThe Planet\r\n")
    post = {"text": "@DailyBugle and CNN, innit"}
    found = cues_in(post, outlets=tmp_path / "outlets.txt", slang=["innit"])
    assert found == {"news_mention", "upper_case", "slang"}
    assert "news_mention" not in cues_in({"text": "on cnn"}, outlets=["Daily Bugle"])
    assert len(Cues.of().outlets) >= 300
    assert len(Cues.of().slang) >= 100
