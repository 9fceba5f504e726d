import unicodedata
from datetime import timedelta

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hubbub
from hubbub import HubbubError
from hubbub.analyses.compare import Judge, compare, languages
from hubbub.analyses.compare.methods import CROWD_WEIGHTS
from tests.made_up import MONDAY

TOPICS = ["Plum,PlumOS", "Quill"]
PLAIN = {"method": "personal", "lexicon": {"great": 1, "better": 1, "awful": -1}}
VOCABULARY = "Plum Quill Rook camera is not better than great awful and but ? , 좋다 보다"


@pytest.mark.parametrize("method", CROWD_WEIGHTS)
@given(st.lists(st.lists(st.sampled_from(VOCABULARY.split())).map(" ".join), max_size=6))
def test_the_order_of_the_topics_changes_nothing(method, texts):
    texts = [*texts, "I have Plum, Quill and Rook"]
    one = hubbub.compare(texts, ["Plum", "Quill", "Rook"], method=method)
    other = hubbub.compare(texts, ["Rook", "Quill", "Plum"], method=method)
    assert one.equals(other.select(one.columns))


def test_every_post_comes_out_in_order():
    texts = ["#PlumOS is better than @quill", None, "", "rain today", "Quill is awful"]
    assert hubbub.compare(texts, TOPICS, **PLAIN).to_dict(as_series=False) == {
        "text": texts,
        "prefers": ["Plum", *["neither"] * 4],
        "sentiment_Plum": ["positive", None, None, None, None],
        "sentiment_Quill": ["negative", None, None, None, "negative"],
    }


def test_of_three_topics_only_a_sole_winner_is_preferred():
    texts = ["Rook is better than Plum and Quill", "Plum and Quill are better than Rook"]
    assert list(hubbub.compare(texts, [*TOPICS, "Rook"], **PLAIN)["prefers"]) == ["Rook", "neither"]


def test_pair_columns_give_each_row_its_own_spelling_and_keep_the_frame():
    pairs = [("Plum", "Quill"), ("quill", "plum"), ("Plum", "Rook"), ("Plum", "plum"), (None, "x")]
    frame = pd.DataFrame(pairs, list("vwxyz"), ["a", "b"]).assign(
        text="Plum is better than Quill", prefers="mine"
    )
    found = hubbub.compare(frame, pair_columns=("a", "b"), **PLAIN)
    assert found["prefers"].to_dict() == dict(
        zip("vwxyz", ["Plum", "plum", *["neither"] * 3], strict=True)
    )
    assert set(found["prefers_input"]) == {"mine"}
    totals = hubbub.compare(frame, pair_columns=("a", "b"), table="totals", **PLAIN)
    assert totals[["topic", "preferred"]].values.tolist() == [["Plum", 2], ["Quill", 0]]


@pytest.mark.parametrize("table", ["posts", "totals", "aspects"])
@pytest.mark.parametrize("text", ["rain today", "The Plum camera is great"])
def test_a_pair_that_is_not_in_its_post_is_no_error(table, text):
    frame = pl.DataFrame({"text": [text], "a": ["Plum"], "b": ["Quill"]})
    found = hubbub.compare(frame, pair_columns=("a", "b"), table=table, **PLAIN)
    assert len(found) == (table == "posts" or "Plum" in text)


def test_totals_count_voice_preference_and_approval_in_every_period():
    texts = [*["Plum is better than Quill"] * 3, "Quill is better than Plum", *["Plum is here"] * 2]
    posts = pl.DataFrame({"text": texts, "created_at": [MONDAY] * 5 + [MONDAY + timedelta(2)]})
    plum, quill = hubbub.compare(posts, TOPICS, table="totals", **PLAIN).to_dicts()
    assert (plum["voice"], plum["share"], quill["share"]) == (0.6, 0.75, 0.25)
    assert (plum["low"], plum["high"]) == pytest.approx((0.301, 0.954), abs=0.001)
    assert (plum["negative"], plum["neutral"], plum["positive"]) == (1, 2, 3)
    daily = hubbub.compare(posts, TOPICS, table="totals", every="1d", **PLAIN).filter(topic="Plum")
    assert daily.select("posts", "share").rows() == [(5, 0.75), (0, None), (1, None)]


def test_aspects_merge_synonyms_and_follow_their_own_clause():
    texts = [
        *["The Plum camera is great but the battery is awful"] * 6,
        *["Plum photos are great, ask me at ann@example.com"] * 6,
        *["Quill pictures are awful. The battery is great"] * 8,
        "Quill has a better screen than Plum",
    ]
    table = hubbub.compare(texts, TOPICS, table="aspects", **PLAIN)
    assert table.select("aspect", "topic", "positive", "negative", "leads").rows() == [
        ("camera", "Plum", 12, 0, True),
        ("camera", "Quill", 0, 8, False),
        ("battery", "Plum", 0, 6, False),
        ("battery", "Quill", 8, 0, True),
        ("screen", "Plum", 0, 1, False),
        ("screen", "Quill", 1, 0, False),
    ]
    assert list(table["words"][0]) == ["camera", "photo", "picture"]
    assert len(table["praise"][0]) == 2
    assert "example.com" not in str(table["praise"].to_list())


def test_aspects_are_also_found_and_merged_among_nouns_that_no_list_holds():
    texts = ["Plum hinges are awful", "Quill has a great hinge", "Plum is a great thing"] * 2
    texts += ["The Plum sofa is great", "The Quill sofa is awful", "The Quill couch is awful"]
    table = hubbub.compare(texts, TOPICS, table="aspects", **PLAIN).filter(topic="Quill")
    assert table.select("aspect", "posts").rows() == [("hinge", 2), ("sofa", 2)]


def test_korean_goes_to_the_papers_method_and_shares_aspects_with_english():
    texts = [
        unicodedata.normalize("NFD", "갤럭시보다 아이폰이 배터리가 좋아요"),
        "iPhone은 배터리가 최고",
        "The Galaxy battery is awful",
    ]
    topics = {"아이폰": ["iPhone"], "갤럭시": "Galaxy"}
    assert hubbub.compare(texts, topics)["prefers"][0] == "아이폰"
    table = hubbub.compare(texts, topics, table="aspects", method="personal")
    assert table.select("aspect", "positive", "negative").rows() == [
        ("배터리", 2, 0),
        ("배터리", 0, 2),
    ]


def test_a_korean_word_list_may_hold_inflected_words():
    found = hubbub.compare(["Plum은 Quill보다 크다"], TOPICS, lexicon={"커요": "negative"})
    assert found["prefers"].item() == "Quill"


def test_a_missing_tagger_stops_a_korean_file_but_not_a_stray_korean_post(monkeypatch):
    monkeypatch.setitem(languages.TAGGERS, "ko", languages.TAGGERS["ko"]._replace(module="absent"))
    with pytest.raises(HubbubError, match=r"hubbub\[korean\]"):
        hubbub.compare(["Plum은 Quill보다 좋다"], TOPICS)
    posts = pl.DataFrame({"text": ["Plum은 좋다", "Plum is here", "Quill is here"]})
    assert "hubbub[korean]" in list(compare(posts, topics=TOPICS).notes())[1]


def test_other_languages_are_counted_and_not_judged():
    texts = ["Plum es mucho mejor que Quill para sacar fotos de noche", "I have Plum and Quill"]
    found = compare(pl.DataFrame({"text": texts}), topics=TOPICS, judge=Judge(method="social"))
    assert found.per_post().drop("text").row(0) == ("neither", None, None)
    assert list(found.notes())[1].startswith("1 more")


def test_names_match_however_an_export_spells_their_punctuation():
    found = hubbub.compare(["AT&amp;T is better than Moe’s"], ["AT&T", "Moe's"], **PLAIN)
    assert found["prefers"].item() == "AT&T"


def test_a_longer_handle_is_pointed_out():
    posts = pl.DataFrame({"text": ["@PlumHelp hello"] * 9 + ["Plum and Quill"]})
    (advice,) = compare(posts, topics=TOPICS).advice()
    assert '--topic "Plum,PlumOS,@PlumHelp"' in advice


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topics": ["Plum", "Qiull"]}, r"No post names 'Qiull'.* Quill \(1\)"),
        ({"topics": ["Plum", "Zebra"]}, "nearest names that do appear: Plum"),
        ({"topics": "Plum,Quill"}, "two or more"),
        ({"topics": ["Plum", " , "]}, "two or more"),
        ({"topics": ["Plum", "Quill,#plum"]}, "in two topics"),
        ({"topics": ["Plum", "neither"]}, "Rename"),
        ({"topics": TOPICS, "pair_columns": ("a", "b")}, "no --topic"),
        ({"pair_columns": ("text", "b")}, "no column 'b'"),
        ({"topics": TOPICS, "method": "best"}, "no method"),
        ({"topics": TOPICS, "crowd_weight": 2}, "from 0 to 1"),
        ({"topics": TOPICS, "table": "all"}, "totals"),
        ({"topics": TOPICS, "table": "totals", "every": "1d"}, "--time"),
        ({"topics": TOPICS, "lexicon": {"fine": "so-so"}}, "so-so"),
        ({"topics": TOPICS, "lexicon": {"fine": 0}}, "no positive or negative"),
    ],
)
def test_mistakes_are_explained(options, message):
    with pytest.raises(HubbubError, match=message):
        hubbub.compare(["Plum is better than Quill"], **options)
