"""The commands that give totals, run as a user runs them."""

import openpyxl
import polars as pl
import pytest
from typer.testing import CliRunner

import hubbub
from hubbub.cli import app
from hubbub.demo import made_up_posts
from hubbub.models import Labeller
from tests.made_up import guessed, month_with_lost_bags


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False).output


def test_shares_says_what_its_intervals_do_not_cover(run):
    guessed(90).with_columns(brand=pl.int_range(90) % 2).write_csv("posts.csv")
    said = run("shares posts.csv --by brand -o shares.csv")
    assert "do not cover the model's bias" in said
    assert "hubbub sample" in said
    assert pl.read_csv("shares.csv")["count"].sum() == 90


@pytest.mark.parametrize("way", ["--checked check.xlsx", "check.xlsx --checked checked"])
def test_a_filled_sheet_goes_straight_back_in(run, way):
    posts = guessed(2_000, bias=(0, 0, 6)).with_columns(text="=" + pl.col("text"))
    truth = dict(posts.select("text", "truth").rows())
    posts.drop("truth").write_parquet("posts.parquet")
    run("sample posts.parquet -n 300 -o check.xlsx")

    book = openpyxl.load_workbook("check.xlsx")
    (drop_down,) = book.active.data_validations.dataValidation
    assert (str(drop_down.sqref), drop_down.formula1) == ("B2:B301", '"negative,neutral,positive"')
    for text, checked, _ in book.active.iter_rows(min_row=2, max_row=251):
        assert text.data_type == "s"
        checked.value = truth[text.value].title()
    book.save("check.xlsx")

    assert "250 checked posts" in run(f"shares posts.parquet {way} -o shares.csv")
    positive = pl.read_csv("shares.csv").row(2, named=True)
    assert positive["posts"] == 2_000
    assert positive["low"] < (posts["truth"] == "positive").mean() < positive["high"]
    assert positive["high"] < positive["count"] / 2_000


def test_narrowing_by_kind_waits_for_the_labels(run):
    month_with_lost_bags().write_parquet("posts.parquet")
    assert "Kept the 1,830 posts" in run("shares posts.parquet --kind opinion")
    with pytest.raises(hubbub.HubbubError, match="Leave out --kind"):
        run("shares posts.parquet --kind fact")


def test_themes_and_spikes_write_tables_with_masked_examples(run):
    month_with_lost_bags().with_columns(pl.col("text") + " ann@example.com").write_csv("posts.csv")
    for command in ("themes", "spikes"):
        assert "uggage" in run(f"{command} posts.csv")
        run(f"{command} posts.csv -o found.csv")
        examples = pl.read_csv("found.csv")["examples"][0]
        assert "luggage" in examples
        assert "example.com" not in examples


def test_the_report_accounts_for_what_was_read_without_naming_folders(run, tmp_path):
    (tmp_path / "client").mkdir()
    pl.DataFrame({"text": ["I love it", "[deleted]"]}).write_csv("client/posts.csv")
    (tmp_path / "client/notes.pdf").write_text("notes")
    run("report client")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Read 2 posts from posts.csv" in page
    assert "Skipped 1: deleted" in page
    assert "notes.pdf" in page
    assert "client/" not in page


def test_a_report_is_not_written_under_a_tables_name(run):
    with pytest.raises(hubbub.HubbubError, match="web page"):
        run("report posts.csv -o report.csv")


def test_the_demo_says_it_is_made_up_and_finds_the_planted_incident(run, tmp_path):
    run("demo --no-open")
    page = (tmp_path / "hubbub-demo.html").read_text(encoding="utf-8")
    assert "are made up" in page
    assert "jumped from Wed 25 Mar" in page
    assert made_up_posts().equals(made_up_posts())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("shares --by airlne", "no column 'airlne'"),
        ("report --every 1d", "No post has a time"),
        ("forecast", "which thread"),
        ("risk --outcome events.csv", "No post has a time"),
    ],
)
def test_what_is_missing_is_refused_before_any_post_is_labelled(run, monkeypatch, line, message):
    def only_of_nothing(labeller, posts, labels=Labeller.labels):
        assert posts.is_empty()
        return labels(labeller, posts)

    monkeypatch.setattr(Labeller, "labels", only_of_nothing)
    made_up_posts().select("text", "airline").write_csv("posts.csv")
    made_up_posts().select("created_at").write_csv("events.csv")
    with pytest.raises(hubbub.HubbubError, match=message):
        run(f"{line} posts.csv")
