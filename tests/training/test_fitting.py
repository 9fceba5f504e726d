import json
import shutil
from itertools import product

import polars as pl
import pytest

import hubbub
from hubbub.training.examples import Examples, duplicate_key

OPENINGS = ["hoy", "ayer", "otra vez", "esta mañana", "anoche", "el lunes"]
TOPICS = {
    "envío": ["el paquete no ha llegado", "el repartidor perdió mi paquete"],
    "pago": ["me cobraron dos veces", "la factura trae un cobro de más"],
    "acceso": ["no puedo entrar con mi contraseña", "la contraseña no funciona"],
}


def table(classes, column="topic"):
    rows = [
        (f"{opening} {text}", name)
        for name, texts in classes.items()
        for opening, text in product(OPENINGS, texts)
    ]
    return pl.DataFrame(rows, ["text", column], orient="row")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "topics"
    hubbub.train(table(TOPICS), label="topic", output=folder)
    return folder


def test_a_model_labels_any_language_in_its_own_column(folder):
    posts = pl.DataFrame({"text": ["mi paquete sigue sin llegar", ""], "topic": ["mine", None]})
    result = hubbub.label(posts, model=folder).select("topic", "topic_input", "skipped")
    assert result.rows() == [("envío", "mine", None), (None, None, "empty")]


def test_a_model_gives_reasons(folder):
    result = hubbub.label("wrong contraseña again", reasons=folder, all_posts=True)
    assert result["reason"].item() == "acceso"


def test_a_folder_holds_arrays_json_and_a_card(folder):
    assert {file.name for file in folder.iterdir()} == {
        "arrays.safetensors",
        "model.json",
        "README.md",
    }
    assert json.loads((folder / "model.json").read_bytes())["format"] == 1


def test_a_sentiment_model_stands_in_for_the_shipped_one(tmp_path):
    moods = {"POS": ["todo fue genial", "me encantó"], "neg": ["todo fue fatal", "lo odié"]}
    training = hubbub.train(table(moods, "mood"), label="mood", output=tmp_path)
    assert training.scores.counts.sum() == 24
    assert "the shipped model" in training.verdict
    post = hubbub.label("el hotel fue fatal", model=tmp_path).row(0, named=True)
    assert (post["mood"], post["sentiment"], post["p_neutral"]) == ("negative", "negative", 0)


def test_duplicates_share_a_fold():
    texts = ["one fine day", "RT @a: One fine day! https://t.example/x", "two", "three", "four"]
    posts = pl.DataFrame({"text": texts}).with_columns(group=duplicate_key(pl.col("text")))
    folds = Examples(posts, pl.Series(["a"] * 5)).folds(5)
    assert folds[0] == folds[1]
    assert len(set(folds)) == 4


@pytest.mark.parametrize(
    ("posts", "message"),
    [
        (table(TOPICS).with_columns(topic=pl.lit("one")), "only one class"),
        (table(TOPICS).gather_every(4), "Too few rows: 9"),
        (table(TOPICS).extend(table({"typo": ["x"]})[:1]), r"Too few different posts of 'typo'"),
        (table(TOPICS).drop("topic"), "no column 'topic'"),
        (table(TOPICS).with_columns(topic=None), "is empty"),
    ],
)
def test_unusable_labels_are_explained(tmp_path, posts, message):
    with pytest.raises(hubbub.HubbubError, match=message):
        hubbub.train(posts, label="topic", output=tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_only_a_model_is_ever_replaced(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(hubbub.HubbubError, match="not just a model"):
        hubbub.train(table(TOPICS), label="topic", output=tmp_path)
    assert (tmp_path / "README.md").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.json", '{"format": 99}', "format 99"),
        ("model.json", "{", "damaged"),
        ("arrays.safetensors", "cut", "damaged"),
    ],
)
def test_a_folder_that_cannot_be_read_is_explained(folder, tmp_path, name, content, message):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / name).write_text(content)
    with pytest.raises(hubbub.HubbubError, match=message):
        hubbub.label("hello", model=copy)
