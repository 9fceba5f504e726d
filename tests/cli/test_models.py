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
