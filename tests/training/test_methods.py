import json
import subprocess
import sys
from itertools import product

import numpy as np
import polars as pl
import pytest
import torch

import hubbub
from hubbub.models.scorers.scorer import Scorer
from hubbub.training.methods import METHODS, cnn, two_branch
from hubbub.training.methods.baselines import Bag, single_words
from hubbub.training.selection import Selection
from hubbub.training.word_vectors import skip_gram

THINGS = ["soup", "bus", "film", "hotel", "phone", "bank", "app", "shop", "gym", "park"]
SAYINGS = {
    "positive": ["I love this {}", "what a great {}"],
    "negative": ["I hate this {}", "what an awful {}"],
    "neutral": ["the {} opens at 9", "the {} closes on Sunday"],
}
POSTS = pl.DataFrame(
    [(s.format(t), mood) for mood in SAYINGS for s, t in product(SAYINGS[mood], THINGS)],
    ["text", "mood"],
    orient="row",
).with_columns(kind=pl.when(mood="neutral").then(pl.lit("fact")).otherwise(pl.lit("opinion")))
NEW = ["I love this lamp", "what an awful lamp", "the lamp closes on Sunday"]
WORDS = {"love": 1, "great": 1, "hate": -1, "awful": -1}
FOR_KINDS = ["two-branch", "opinionfinder", "sentistrength", "svm:both", "logistic"]
FOR_MOODS = ["naive-bayes", "svm", "lexicon", "cnn", "maxent", "hierarchical"]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    folder = tmp_path_factory.mktemp("methods")
    for name in FOR_MOODS + FOR_KINDS:
        label = "kind" if name in FOR_KINDS else "mood"
        hubbub.train(POSTS, label=label, method=name, lexicon=WORDS, output=folder / name)
    return folder


@pytest.mark.parametrize("name", FOR_MOODS)
def test_a_saved_method_gives_sentiments(folders, name):
    labelled = hubbub.label([*NEW, "", None], model=folders / name)
    assert labelled["mood"].to_list() == [*SAYINGS, None, None]
    assert labelled["sentiment"].equals(labelled["mood"])


@pytest.mark.parametrize("name", FOR_KINDS)
def test_a_saved_method_gives_kinds(folders, name):
    assert hubbub.label(NEW, model=folders / name)["kind"].to_list() == ["opinion"] * 2 + ["fact"]


@pytest.mark.parametrize("name", FOR_MOODS + FOR_KINDS)
def test_labels_do_not_depend_on_the_batch(folders, name):
    texts = ["not", "love", "🦄", *NEW, "but", "great " * 900]
    alone = pl.concat(hubbub.label(text, model=folders / name) for text in texts)
    assert hubbub.label(texts, model=folders / name).equals(alone)


def test_prediction_needs_no_extra(folders):
    program = (
        "import sys, hubbub; [hubbub.label('a', model=folder) for folder in sys.argv[1:]];"
        "print(sorted({'torch', 'gensim', 'xgboost', 'sklearn'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", program, *folders.iterdir()]
    assert subprocess.check_output(command, text=True) == "[]\n"


def test_a_missing_extra_gives_its_install_command(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(hubbub.HubbubError, match=r'pip install "hubbub\[train\]"'):
        hubbub.train(POSTS, label="mood", method="cnn", output=tmp_path)


def test_cards_give_the_search_and_the_learning_curves(folders):
    assert "The search chose min_df" in (folders / "svm" / "README.md").read_text()
    assert "epoch,training_loss" in (folders / "cnn" / "README.md").read_text()
    assert json.loads((folders / "cnn" / "model.json").read_bytes())["method"] == "cnn"


def test_the_saved_networks_compute_what_was_trained():
    examples, _ = Selection(label="kind").examples(POSTS)
    examples = type(examples)(Scorer.prepare(examples.posts), examples.labels)
    posts, bags = examples.posts, [Bag(single_words(examples))] * 2
    vectors = skip_gram(posts["text"].head(25))  # The later posts have unknown words.
    for network in (cnn.Network(posts["words"], vectors, 2), two_branch.Network(bags, posts)):
        with torch.no_grad():
            trained = network.eval()(np.arange(len(posts))).numpy()
        assert network.scorer().logits(posts) == pytest.approx(trained, abs=1e-5)


def test_methods_are_cross_validated_side_by_side():
    names = [name for name in METHODS if ":" in name]
    table = hubbub.evaluate(POSTS, label="kind", method=",".join(names), folds=2)
    accuracy = dict(table.select("method", "accuracy").rows())
    assert list(accuracy) == names
    assert accuracy["logistic:words"] == 1
    assert accuracy["logistic:features"] == pytest.approx(5 / 6)  # Only "9" gives a fact away.
    assert table["chance"][0] == pytest.approx(5 / 9)


def test_cross_validation_cannot_learn_from_duplicates():
    random = np.random.default_rng(0)
    texts = ["".join(random.choice(list("abcdefgh"), 9)) for _ in range(100)]
    posts = pl.DataFrame({"text": texts, "coin": random.choice(["heads", "tails"], 100)})
    copies = pl.concat([posts, posts.with_columns(text="RT @a: " + pl.col("text"))] * 2)
    assert hubbub.evaluate(copies, label="coin", method="maxent")["accuracy"].item() < 0.7


def test_distant_labels_come_from_faces_that_are_then_removed():
    faces = pl.col("mood").replace({"positive": " :-)", "negative": " 😡", "neutral": ""})
    others = ["RT @a: fine :)", "so so :) :(", "me encanta este hotel tan bonito :)"]
    posts = pl.concat([POSTS.select(pl.col("text") + faces)] * 2 + [pl.DataFrame({"text": others})])
    examples, left_out = Selection(distant=True, lang="en").examples(posts)
    polar = POSTS.filter(kind="opinion")
    assert examples.posts["text"].to_list() == polar["text"].to_list()
    assert examples.labels.to_list() == polar["mood"].to_list()
    assert left_out["that are reposts"] == left_out["not in the language en"] == 1
    assert left_out["that are duplicates"] == 40


@pytest.mark.parametrize("facts", [POSTS.filter(kind="fact"), None])
def test_a_hierarchy_learns_neutral_from_facts(tmp_path, facts):
    faces = pl.col("mood").replace({"positive": " :D", "negative": " :("})
    news = [f"Shares of the {thing} fell 3% on Monday, Reuters reports" for thing in THINGS]
    posts = POSTS.filter(kind="opinion").select(pl.col("text") + faces)
    posts = pl.concat([posts, pl.DataFrame({"text": news})])
    hubbub.train(posts, distant=True, method="hierarchical", facts=facts, output=tmp_path)
    fact = "Shares of the lamp fell 3% on Monday" if facts is None else NEW[2]
    assert hubbub.label([*NEW[:2], fact], model=tmp_path)["sentiment"].to_list() == list(SAYINGS)


def test_the_filters_keep_distinct_english_posts_of_three_words():
    texts = [
        "a fine day",
        "A fine day!",
        "fine day",
        "https://a.example/b/c",
        "hoy es un buen día amigos",
    ]
    posts = pl.DataFrame({"text": texts, "mood": "a"})
    assert Selection(label="mood", filter=True).labelled(posts)[0]["text"].to_list() == texts[:1]


def test_blank_labels_can_be_a_class():
    posts = POSTS.with_columns(pl.col("mood").replace("neutral", " "))
    examples, _ = Selection(label="mood", blank="none").examples(posts)
    assert examples.classes == ["negative", "none", "positive"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "mood", "method": "bert"}, "no method 'bert'"),
        ({"label": "mood", "method": "xgboost"}, "cannot be saved"),
        ({"label": "mood", "method": "two-branch"}, "two classes apart"),
        ({"label": "kind", "method": "lexicon"}, "learns negative, neutral, positive"),
        ({"label": "mood", "distant": True}, "either --label"),
        ({"distant": True}, "60 with no happy or sad face"),
        ({"label": "mood", "lexicon": "words.csv=heavy"}, "no weight"),
    ],
)
def test_what_cannot_be_trained_is_explained(tmp_path, options, message):
    with pytest.raises(hubbub.HubbubError, match=message):
        hubbub.train(POSTS, output=tmp_path / "model", **options)
