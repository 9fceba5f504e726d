import polars as pl

from hubbub.analyses import two_models
from tests.made_up import labelled

TEXTS = pl.DataFrame({"text": ["I love this so much", "this is awful", None] * 20})


def test_few_posts_get_the_accurate_model_alone():
    assert two_models.sample_size(two_models.complete(TEXTS)) == 0


def test_many_posts_get_second_opinions_unless_a_model_was_chosen(monkeypatch):
    monkeypatch.setattr(two_models, "LARGE", 10)
    assert two_models.sample_size(two_models.complete(TEXTS)) == 40
    assert two_models.sample_size(two_models.complete(TEXTS, model="fast")) == 0


def test_the_sample_is_the_same_every_time():
    posts = two_models.complete(TEXTS, rough=True)
    first, again = (two_models.add_second_opinions(posts, size=7) for _ in range(2))
    assert two_models.sample_size(first) == 7
    assert first.equals(again)


def test_labelled_posts_keep_their_labels_beside_posts_that_need_them():
    mixed = pl.concat([labelled(["neutral", None]), TEXTS.head(2)], how="diagonal")
    found = two_models.complete(mixed)["sentiment"].to_list()
    assert found == ["neutral", None, "positive", "negative"]
