"""The manual agrees with the code, and its examples run."""

import re
import shlex
import zipfile
from pathlib import Path

import openpyxl
import polars as pl
import pytest
import typer
from typer.testing import CliRunner

import hubbub
from hubbub.cli import app
from hubbub.demo import made_up_posts
from tests import made_up_ahead
from tests.docs import reference

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(
    r"^```(?P<language>python|toml)\n(?P<block>.*?)^```"
    r"|^(?: {4}|\$ )?hubbub (?P<command>(?:\\\n|[^\n])+)",
    re.MULTILINE | re.DOTALL,
)
# These need a service or never end, so they are only parsed. They have tests of their own.
NEEDS_A_SERVICE = re.compile(r"^(watch|serve)|--live|--spark|hubbub\.spark|httpx|\.hubbub\b")


def test_the_reference_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "run `make reference`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.fixture(scope="module")
def tables():
    """What the examples name, as files and as variables."""
    negative, calls = made_up_ahead.weeks(30)
    rivals = pl.Series(["My iPhone beats Android.", "", "Pixel over iOS.", "", ""] * 60)
    posts = made_up_posts().gather_every(7).head(300).rename({"airline": "brand"})
    posts = posts.with_columns(
        text=pl.col("text") + " " + rivals,
        created_at=negative["created_at"].gather_every(len(negative) // 300).head(300),
    )
    labelled = hubbub.label(posts, model="fast")
    faces = pl.col("sentiment").replace({"negative": " :(", "neutral": "", "positive": " :)"})
    return {
        "posts": posts,
        "labelled": labelled,
        "checked": labelled.select(
            "text", mood="sentiment", second_rater="sentiment", label="kind"
        ),
        "tweets": labelled.select(pl.col("text") + faces),
        "news": labelled.filter(sentiment="neutral").select("text"),
        "words": pl.DataFrame({"word": ["late", "great"], "polarity": [-1, 1]}),
        "comments": made_up_ahead.threads(12),
        "calls": calls,
    }


@pytest.fixture
def desk(tables, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    copies = {"mentions": "posts", "today": "comments", "past": "comments"}
    for name in [*tables, *copies]:
        tables[copies.get(name, name)].write_csv(f"{name}.csv")
    hubbub.write(tables["calls"], "calls.xlsx")
    complaints = tables["calls"].select(
        pl.col("date").dt.date().alias("Date received"), Company=pl.lit("BANK OF AMERICA")
    )
    with zipfile.ZipFile("complaints.csv.zip", "w") as packed:
        packed.writestr("complaints.csv", complaints.write_csv())
    return {"hubbub": hubbub, **tables}


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))],
    ids=lambda p: p.stem,
)
def test_examples_run(page, desk):
    for example in EXAMPLE.finditer(page.read_text("utf-8")):
        if example["command"]:
            run(example["command"].replace("\\\n", " "))
        elif example["language"] == "toml":
            Path(f"{page.stem}.toml").write_text(example["block"], encoding="utf-8")
        else:
            program = compile(example["block"], page.name, "exec")
            if not NEEDS_A_SERVICE.search(example["block"]):
                exec(program, desk)


def run(line):
    name, *arguments = shlex.split(line, comments=True)
    if NEEDS_A_SERVICE.search(line):
        assert typer.main.get_command(app).commands[name].make_context(name, arguments).params
        return
    assert CliRunner().invoke(app, [name, *arguments], catch_exceptions=False).exit_code == 0
    if name == "sample":  # The reader's part.
        workbook = openpyxl.load_workbook(arguments[-1])
        for (cell,) in workbook.active["B2:B41"]:
            cell.value = "negative"
        workbook.save(arguments[-1])
