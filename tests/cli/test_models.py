import polars as pl
import pytest
from typer.testing import CliRunner

from hubbub.cli import app


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


@pytest.fixture
def labelled(tmp_path):
    things = ["soup", "bus", "film", "hotel", "phone", "bank", "app", "shop", "gym", "park"]
    rows = [f"I love this {thing},Pos\nI hate this {thing},neg" for thing in things]
    path = tmp_path / "labelled.csv"
    path.write_text("\n".join(["text,mood", *rows]))
    return path


def test_train_then_evaluate(labelled, tmp_path):
    printed = run("train", labelled, "--label", "mood", "-o", tmp_path / "model")
    assert "Scores on 20 held-out posts" in printed
    assert "does not clearly beat the shipped model" in printed
    scores = tmp_path / "scores.csv"
    run("evaluate", labelled, "--label", "mood", "--model", tmp_path / "model", "-o", scores)
    assert pl.read_csv(scores).filter(measure="accuracy")["value"].item() == 1


def test_evaluate_prints_every_score(labelled):
    printed = run("evaluate", labelled, "--label", "mood", "--model", "fast")
    assert "1.000 (0.839 to 1.000)" in printed
    for part in ("kappa", "precision", "recall", "f1", "true \\ labelled", "sphere distance"):
        assert part in printed


def test_explain_marks_the_words():
    assert "the soup was [revolting]" in run("explain", "the soup was revolting")


def test_methods_side_by_side(labelled, tmp_path):
    (words := tmp_path / "words.csv").write_text("word,polarity\nlove,-1\nhate,1\n")
    options = ["--method", "maxent,lexicon", "--folds", 5, "--lexicon", f"{words}=2"]
    run("evaluate", labelled, "--label", "mood", *options, "-o", tmp_path / "scores.csv")
    scores = pl.read_csv(tmp_path / "scores.csv")
    assert scores.select("method", "accuracy").rows() == [("maxent", 1), ("lexicon", 0.5)]


def test_a_published_method_is_trained_and_used(labelled, tmp_path):
    printed = run("train", labelled, "--label", "mood", "--method", "svm", "-o", tmp_path / "svm")
    assert "The search chose" in printed
    run("label", labelled, "--model", tmp_path / "svm", "--features", "-o", tmp_path / "out.csv")
    posts = pl.read_csv(tmp_path / "out.csv")
    assert posts["mood"].to_list() == ["positive", "negative"] * 10
    assert posts.select(pl.col("^feature_.*$")).width == 9
