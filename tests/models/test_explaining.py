import pytest

import hubbub
from hubbub.models.explaining import MAX_WORDS


@pytest.mark.parametrize("model", ["fast", "accurate"])
@pytest.mark.parametrize(
    ("text", "word"),
    [("The café on Elm Street was disgusting", "disgusting"), ("어제 본 영화 최악", "최악")],
)
def test_the_telling_word_weighs_most(model, text, word):
    top = hubbub.explain(text, model=model).sort("weight").row(-1, named=True)
    assert top["word"] == text[top["start"] : top["end"]] == word
    assert top["driving"]


def test_a_long_text_is_explained_up_to_a_limit():
    assert len(hubbub.explain("one more word " * 10_000, model="fast")) == MAX_WORDS


def test_a_skipped_post_has_nothing_to_explain():
    with pytest.raises(hubbub.HubbubError, match="skipped: language"):
        hubbub.explain("Le train est encore en retard ce matin")
