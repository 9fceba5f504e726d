import resource
import subprocess
import sys

import polars as pl
import pytest
from typer.testing import CliRunner

import hubbub
from hubbub.cli import app, inputs
from hubbub.cli.options import Inputs
from hubbub.files import excel
from hubbub.models import Labeller

CSV = (
    "Post ID,Posted,User,Message\n"
    "1790000000000000001,2026-03-14 10:00,ann,@acme I love this wonderful airline!\n"
    "1790000000000000002,2026-03-15 10:00,bob,[deleted]\n"
    'not,"a row\n'
    "1790000000000000003,2026-03-16 10:00,cy,Worst flight of my life. Call 555-010-4477\n"
)


@pytest.fixture(autouse=True)
def posts_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "posts.csv").write_text(CSV)


def label(*arguments):
    return CliRunner().invoke(app, ["label", *arguments, "--model", "fast"], catch_exceptions=False)


def program(*arguments, **options):
    command = [sys.executable, "-m", "hubbub", *arguments]
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.mark.parametrize("kind", ["csv", "xlsx", "jsonl", "parquet"])
def test_every_post_is_written_and_every_record_accounted_for(kind):
    result = label("posts.csv", "-o", f"out.{kind}", "--timezone", "Asia/Seoul")
    posts = hubbub.read(f"out.{kind}", timezone="Asia/Seoul")
    assert posts["sentiment"].to_list() == ["positive", None, "negative"]
    assert posts["skipped"].to_list() == [None, "deleted", None]
    assert posts["text"][0].startswith("@acme")
    assert posts["created_at"][0].hour == 1
    assert posts["p_negative"].dtype == pl.Float32
    for said in ("3 posts", "text from 'Message'", "Asia/Seoul", "1 broken record (line 4)"):
        assert said in result.stderr


def test_without_a_file_there_is_a_summary():
    shown = label("posts.csv", "--exclude-author", "ann").stdout
    assert "2 posts (not labelled: 1 deleted)" in shown
    assert "Call [number]" in shown


def test_narrowing_to_nothing_writes_a_header():
    label("posts.csv", "--match", "zebra", "--kind", "fact", "-o", "out.parquet")
    assert pl.read_parquet("out.parquet").select("text", "sentiment").is_empty()


def test_pseudonyms_are_given_after_narrowing():
    label("posts.csv", "--match", "@acme", "--pseudonymise", "-o", "out.jsonl")
    written = pl.read_ndjson("out.jsonl")
    assert len(written) == 1
    assert not {"acme", "ann"} & set(
        written.write_csv().replace(",", " ").replace("@", " ").split()
    )


def test_too_many_rows_for_excel_are_refused_before_labelling(monkeypatch):
    monkeypatch.setattr(excel, "MAX_ROWS", 2)
    monkeypatch.delattr(Labeller, "__call__")
    with pytest.raises(hubbub.HubbubError, match="more rows"):
        label("posts.csv", "-o", "out.xlsx")


def test_a_long_job_is_announced(monkeypatch, capsys):
    monkeypatch.setattr(inputs, "_FEW_POSTS", 1)
    monkeypatch.setattr(inputs, "_LONG_JOB_SECONDS", 0)
    inputs.load(Inputs(paths=["posts.csv"]), Labeller())
    assert "With --model fast it would take" in capsys.readouterr().err


def test_analyses_get_each_post_once(tmp_path):
    (tmp_path / "again.csv").write_text(CSV)
    posts, account = inputs.load(Inputs(paths=["*.csv"]), columns=["id"])
    assert (posts.shape, account.posts, account.left_out.total()) == ((3, 1), 6, 3)


def test_standard_input():
    result = program("label", "-", "--model", "fast", input="I love this wonderful airline!\n")
    assert (result.returncode, "positive" in result.stdout) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["missing.csv"], "No such file"),
        (["posts.csv", "-o", "posts.csv"], "also an input"),
        (["posts.csv", "-o", "out.docx"], ".xlsx"),
        (["posts.csv", "--text", "Body", "-o", "out.csv"], "Message"),
        (["posts.csv", "--timezone", "Mars"], "not a time zone"),
        (["posts.csv", "--colour"], "--help"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, arguments, said):
    result = program("label", *arguments, "--model", "fast")
    assert result.returncode != 0
    assert len(result.stderr.splitlines()) == 1
    assert said in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["posts.csv"]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_full_disk_leaves_nothing(tmp_path, kind):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    label("posts.csv")  # So that the model's compiled code is already on disk.
    (tmp_path / "posts.csv").write_text("text\n" + "I love this wonderful airline!\n" * 1000)
    result = program(
        "label", "posts.csv", "--model", "fast", "-o", f"out.{kind}", preexec_fn=fill_disk
    )
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "Could not write" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["posts.csv"]


def test_help_imports_nothing_heavy():
    code = "import sys, hubbub.cli; print({'polars', 'numpy', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
