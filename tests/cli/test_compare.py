from pathlib import Path

import polars as pl
import pytest
from typer.testing import CliRunner

from hubbub import HubbubError
from hubbub.cli import app

TOPICS = "--topic Plum --topic Quill"


@pytest.fixture
def compare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = [f"@plum has a better camera than Quill, ring 020 7946 09{at}0" for at in range(9)]
    pl.DataFrame({"text": [*texts, "Quill is zesty"]}).write_csv("posts.csv")

    def run(line):
        arguments = ["compare", "posts.csv", "--method", "personal", *line.split()]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).output

    return run


def test_the_summary_gives_voice_preference_and_aspects(compare):
    said = " ".join(compare(TOPICS).split())
    assert "9 name more than one, and 9 of those prefer one" in said
    assert "Plum 9 47% 100% of 9 (70–100%)" in said
    assert "camera 100% of 9 (70–100%) * 0% of 9" in said


def test_one_run_writes_three_tables_and_pseudonyms_lose_no_mention(compare):
    compare(f"{TOPICS} -o out.csv --totals totals.csv --aspects aspects.csv --pseudonymise")
    assert pl.read_csv("out.csv")["prefers"].to_list() == ["Plum"] * 9 + ["neither"]
    assert pl.read_csv("totals.csv")["posts"].to_list() == [9, 10]
    assert pl.read_csv("aspects.csv")["aspect"][0] == "camera"
    assert not any("7946" in Path(name).read_text() for name in ("out.csv", "aspects.csv"))


def test_a_users_word_list_takes_the_place_of_ours(compare):
    Path("words.csv").write_text("word,polarity\nZesty,2\nbetter,Negative\n")
    compare(f"{TOPICS} --lexicon words.csv -o out.parquet")
    found = pl.read_parquet("out.parquet")
    assert (found["prefers"][0], found["sentiment_Quill"][-1]) == ("Quill", "positive")


def test_a_post_comes_out_once_for_each_of_its_pairs(compare):
    pairs = {"a": ["Plum", "Quill", "Plum"], "b": ["Quill", "Plum", "Quill"]}
    pl.DataFrame(pairs).with_columns(id=1, text=pl.lit("Plum is better than Quill")).write_csv(
        "posts.csv"
    )
    compare("--pair-columns a b -o out.csv")
    assert pl.read_csv("out.csv")["prefers"].to_list() == ["Plum"] * 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "two or more"),
        (f"{TOPICS} -o out.csv --totals out.csv", "its own file"),
        (f"{TOPICS} -o out.csv --every 1d", "add --totals"),
        (f"{TOPICS} --lexicon posts.csv", "word and polarity"),
    ],
)
def test_mistakes_are_explained(compare, line, message):
    with pytest.raises(HubbubError, match=message):
        compare(line)
