import polars as pl
import pytest

import hubbub
from hubbub.analyses.compare import Judge, compare
from hubbub.web.rivals import Rivals
from hubbub.web.study import Study
from tests.made_up import labelled, spread

TOPICS = ["아이폰", "갤럭시"]


def posts(first, second):
    texts = ["아이폰이 갤럭시보다 카메라가 좋아요"] * first + ["갤럭시가 아이폰보다 낫다"] * second
    return labelled(["positive"] * len(texts), text=texts, created_at=spread(len(texts), days=6))


@pytest.mark.parametrize(
    ("first", "second", "start"), [(30, 10, "아이폰 is preferred"), (22, 18, "No rival is clearly")]
)
def test_the_finding_makes_nothing_of_noise(first, second, start):
    table = posts(first, second)
    comparison = compare(table, topics=TOPICS, judge=Judge(method="personal"))
    finding = Rivals(comparison, Study(table)).finding()
    assert finding.headline.startswith(start)
    assert "아이폰 leads on 카메라." in finding.detail


@pytest.mark.parametrize("width", [1280, 360])
def test_the_section_shows_hangul_charts_and_masked_examples(tmp_path, visit, width):
    risky = " <img src=x onerror=alert(1)> 010-1234-5678"
    table = posts(30, 10).with_columns(pl.col("text") + risky)
    topics = [*TOPICS, "<b id=mine>,onerror"]
    page = visit(hubbub.report(table, tmp_path / "report.html", topics=topics), width)
    section = page.locator("#rivals")
    assert section.locator(".chart .cartesianlayer").count() == 2
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator("#mine").count() == 0
    row = section.locator("details", has_text="leads")
    row.locator("summary").click()
    assert "카메라가 좋아요 <img" in row.inner_text()
    assert "5678" not in section.text_content()
