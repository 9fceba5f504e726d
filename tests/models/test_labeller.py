import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import hubbub
from hubbub.models import Labeller
from hubbub.models.compiling import interpret_first
from hubbub.posts import LABEL_COLUMNS, PROBABILITIES

MODELS = pytest.mark.parametrize("model", ["fast", "accurate"])
SOME = ["I love this", "my bag is lost, this is awful", "The shop opens at noon. " * 40, "최고예요"]
SPOKEN = {
    "en": "They lost my suitcase again and nobody answers the phone",
    "es": "Han vuelto a perder mi maleta y nadie contesta al teléfono",
    "pt": "Perderam a minha mala outra vez e ninguém atende o telefone",
    "de": "Mein Koffer ist schon wieder weg und niemand geht ans Telefon",
    "fr": "Ils ont encore perdu ma valise et personne ne répond au téléphone",
    "nl": "Mijn koffer is alweer kwijt en niemand neemt de telefoon op",
    "ro": "Mi-au pierdut din nou bagajul și nimeni nu răspunde la telefon",
    "sv": "De har tappat bort min väska igen och ingen svarar i telefon",
    "fa": "دوباره چمدان من را گم کردند و هیچ کس به تلفن جواب نمی‌دهد",
}


def posts(*texts, **columns):
    return pl.DataFrame({"text": pl.Series(texts, dtype=pl.String), **columns})


@MODELS
@pytest.mark.parametrize(
    ("text", "sentiment", "kind"),
    [
        ("What a wonderful crew, thank you!", "positive", "opinion"),
        ("this update is not good", "negative", "opinion"),
        ("Acme shares plunge 14% after profit warning", "negative", "fact"),
        ("The council meets on Tuesday at the town hall.", "neutral", "fact"),
        ("😡😡", "negative", "opinion"),
        ("ABSOLUTELY DISGUSTING SERVICE", "negative", "opinion"),
    ],
)
def test_plain_cases(model, text, sentiment, kind):
    assert hubbub.label(text, model=model).select("sentiment", "kind").row(0) == (sentiment, kind)


@MODELS
def test_unlabelled_posts_say_why(model):
    foreign = "El vuelo salió tarde otra vez y nadie nos dio explicaciones"
    result = hubbub.label([None, " \n", " [deleted] ", foreign, "fine"], model=model)
    assert result["skipped"].to_list() == ["empty", "empty", "deleted", "language", None]
    assert result["lang"].to_list() == ["und", "und", "und", "es", "en"]
    for name in ("sentiment", *PROBABILITIES, "kind", "p_opinion"):
        assert result[name].is_null().to_list() == [True] * 4 + [False]


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Der Zug hatte schon wieder Verspätung https://example.com/the-latest-news", "de"),
        ("Поезд снова опоздал", "ru"),
        ("电池一点都不耐用", "zh"),
        ("Mijn pakket is nog steeds niet bezorgd", "nl"),
        ("iPhone 배터리가 별로예요", "ko"),
        ("MEH", "en"),
        ("awful \x00\x1b\ufffe service", "en"),
        ("👍 10/10", "und"),
    ],
)
def test_languages(text, lang):
    assert hubbub.label(text, model="fast")["lang"].item() == lang


@MODELS
def test_korean_gets_sentiment_and_nothing_unvalidated(model):
    texts = [
        "정말 친절하고 너무 좋았어요",
        "서비스가 최악이고 짜증나요",
        "회의는 오후 세 시에 시작합니다",
    ]
    result = hubbub.label(texts, model=model, reasons="airline")
    assert result["sentiment"].to_list() == ["positive", "negative", "neutral"]
    assert result.select("kind", "reason", "skipped").rows() == [(None, None, None)] * 3


@MODELS
@settings(max_examples=15)
@given(texts=st.lists(st.none() | st.text() | st.sampled_from(SOME), min_size=1, max_size=6))
def test_a_posts_labels_depend_on_it_alone(model, texts):
    labeller = Labeller(model, reasons="airline")
    together = labeller(posts(*texts, *SOME)).head(len(texts))
    alone = pl.concat(labeller(posts(text)) for text in texts)
    assert_frame_equal(together, alone, check_exact=True)
    totals = together.drop_nulls(PROBABILITIES).select(pl.sum_horizontal(PROBABILITIES))
    assert totals.to_series().to_list() == pytest.approx([1] * len(totals), abs=1e-5)


def test_rows_keep_their_order_across_threads():
    result = hubbub.label(SOME[:2] * 40_000, model="fast")
    assert result["sentiment"].to_list() == ["positive", "negative"] * 40_000


@MODELS
def test_handles_and_links_do_not_set_the_sentiment(model):
    texts = ["@love is here https://great.example/happy", "@hate is here http://bad.example/awful"]
    assert hubbub.label(texts, model=model).drop("text").n_unique() == 1


@MODELS
def test_the_end_of_a_long_text_counts(model):
    text = "The bus leaves at ten and stops at the library. " * 2000 + "\nWhat a horrible trip!"
    assert hubbub.label(text, model=model)["sentiment"].item() == "negative"


@MODELS
def test_no_posts(model):
    assert Labeller(model)(posts()).schema == {"text": pl.String, **LABEL_COLUMNS}


def test_input_columns_of_a_labels_name_are_kept():
    result = Labeller("fast")(posts("great", sentiment=["mine"], sentiment_input=["older"]))
    kept = result.select("sentiment", "sentiment_input_input", "sentiment_input")
    assert kept.row(0) == ("positive", "mine", "older")


def test_analyses_keep_labels_unless_a_model_is_named():
    labelled = posts("great, my bag is lost", p_negative=["0.8"], p_neutral=[0.2], p_positive=[0])
    kept = Labeller(reasons="airline").complete(labelled)
    assert kept.select("sentiment", "p_positive", "reason").row(0) == (
        "negative",
        0,
        "lost_luggage",
    )
    assert Labeller("fast").complete(labelled)["p_positive"].item() > 0


@MODELS
def test_airline_reasons_come_only_when_asked_and_only_for_complaints(model):
    texts = ["You lost my suitcase again", "Our flight is delayed three hours, ugh", "Lovely crew!"]
    assert "reason" not in hubbub.label(texts, model=model).columns
    reasons = hubbub.label(texts, model=model, reasons="airline")["reason"]
    assert reasons.to_list() == ["lost_luggage", "late", None]


def test_one_post_can_praise_one_name_and_attack_another():
    text = "Acme Air was wonderful but Zenith was a nightmare"
    result = hubbub.label(
        posts(text, text, text, brand=["acme air", "Zenith", "Other"]), target_column="brand"
    )
    assert result["target_sentiment"].to_list() == ["positive", "negative", None]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "quick"}, "'quick' is not a model"),
        ({"reasons": "railway"}, "Give --reasons airline, app, bank"),
        ({"all_posts": True}, "add --reasons"),
        ({"target": "a", "target_column": "b"}, "not both"),
        ({"target_column": "brand"}, "no column 'brand'"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(hubbub.HubbubError, match=message):
        hubbub.label("hello", **options)


@settings(max_examples=25)
@given(st.lists(st.text() | st.sampled_from([*SPOKEN.values(), *SOME]), max_size=4))
def test_interpreted_kernels_give_the_same_bits(texts):
    compiled = hubbub.label(texts, model="fast")
    interpret_first(1_000)
    try:
        assert hubbub.label(texts, model="fast").equals(compiled)
    finally:
        interpret_first(0)


def test_languages_are_named_with_or_without_votes_of_their_own():
    assert hubbub.label(list(SPOKEN.values()), model="fast")["lang"].to_list() == list(SPOKEN)
