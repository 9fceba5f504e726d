import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub.models.alphabet import build_alphabet
from hubbub.models.features import FAMILY_BITS, MAX_FEATURES, extract_all
from hubbub.models.pieces import PIECE_BYTES, Pieces

ALPHABET = build_alphabet()
tricky = st.text("@#_.:/'!aA1 \n한❤\u200d") | st.text()


def hashes(*texts):
    """The last text's features."""
    pieces = Pieces.of(pl.Series(texts))
    features, offsets = extract_all(pieces.bounds, pieces.data, ALPHABET)
    return (features[offsets[pieces.firsts[-1]] :] >> FAMILY_BITS).tolist()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("i don’t like it", "i don't like it"),
        ("sooo good", "soooooooo good"),
        ("@united lost it", "@_delta.bsky.social lost it"),
        ("@a @b @c hello", "@a hello"),
        ("see https://a.example/terrible", "see www.b.example/wonderful"),
        ("❤️ 👍🏽", "❤ 👍"),
        ("𝐛𝐨𝐥𝐝 ｗｉｄｅ", "bold wide"),
        ("one\n\ttwo", "one two"),
    ],
)
def test_spellings_that_mean_the_same(one, other):
    assert hashes(one) == hashes(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("good", "GOOD"), ("good", "goooood"), (":)", ":("), ("100", "1000"), ("😍", "😡")],
)
def test_spellings_that_differ(one, other):
    assert hashes(one) != hashes(other)


def test_negation_reaches_to_the_next_punctuation():
    def marked(before):
        return set(hashes(f"{before} very good")) - set(hashes(f"{before} very"))

    assert marked("not") > marked("is")
    assert marked("not.") == marked("is")


@pytest.mark.parametrize("hashtag", ["#WorstAirlineEver", "#theworstairline"])
def test_a_hashtag_shares_features_with_its_words(hashtag):
    assert set(hashes(hashtag)) & set(hashes("a worst b"))


@given(tricky, tricky)
def test_features_do_not_depend_on_the_text_before(before, text):
    assert hashes(before, text) == hashes(text)


@given(tricky.filter(bool))
def test_a_full_piece_fits_the_buffer(text):
    piece = (text * PIECE_BYTES).encode()[:PIECE_BYTES].decode(errors="ignore")
    assert len(hashes(piece)) < MAX_FEATURES
