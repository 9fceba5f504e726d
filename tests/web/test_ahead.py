import numpy as np
import polars as pl
import pytest

import hubbub
from hubbub.analyses.forecast import forecast
from hubbub.web.threads import ThreadsView, describe
from tests.made_up_ahead import comments, threads, weeks

MARKUP = "</script><img src=x onerror=alert(1)><b id=mine>'\"%{y}"


@pytest.mark.parametrize(
    ("curve", "words"),
    [
        ([0.3] * 8, "Stays near 30% throughout."),
        ([0.6, 0.4, 0.3, *[0.3] * 5], "Starts at 60%, falls until period 3 and settles near 30%."),
        ([0.1, 0.5, 0.4, *[0.4] * 5], "Starts at 10%, peaks at 50% in period 2 and ends at 40%."),
        (np.linspace(0.2, 0.4, 8), "Starts at 20% and rises gradually to 40%."),
    ],
)
def test_patterns_in_words(curve, words):
    assert describe(np.array(curve)) == words


def test_a_thread_that_fits_no_pattern_is_pointed_out():
    odd = comments([("odd", 150 * at, 0.99, 0.0) for at in range(50)])
    posts = pl.concat([threads(40, size=200), odd])
    view = ThreadsView(forecast(posts, history=threads(99, size=200, seed=1), observed=5), posts)
    assert view.unusual["thread_id"][0] == "odd"
    assert len(view.unusual) < 5


def check(page, charts):
    assert page.locator(".chart .main-svg .scatterlayer .trace").count() >= charts
    assert page.locator("#mine").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize("options", [{"backtest": True}, {"method": "nearest"}])
def test_the_forecasts_page(visit, tmp_path, options):
    posts = threads(40).with_columns(thread_title=pl.lit(MARKUP))
    hubbub.forecast(posts, observed=5, page=tmp_path / "page.html", **options)
    page = visit(tmp_path / "page.html", width=390)
    check(page, charts=8)
    assert "turn negative" in page.inner_text(".findings")
    assert "<b id=mine>" in page.inner_text("figcaption")


def test_the_risks_page(visit, tmp_path):
    posts, complaints = weeks(link=0.8)
    counts = complaints.group_by(pl.col("date").dt.truncate("1w")).len(MARKUP)
    hubbub.risk(posts.with_columns(reason=pl.lit(MARKUP)), counts, page=tmp_path / "page.html")
    page = visit(tmp_path / "page.html", width=390)
    check(page, charts=3)
    assert "2 weeks later" in page.inner_text(".findings")


def test_the_report_has_each_section_only_when_the_data_allows(tmp_path):
    def sections(posts, **options):
        page = hubbub.report(posts, tmp_path / "report.html", **options).read_text(encoding="utf-8")
        return [name for name in ("threads", "risk") if f'<section id="{name}">' in page]

    posts, complaints = weeks(10)
    assert sections(posts, outcome=complaints) == ["risk"]
    assert sections(threads(3)) == ["threads"]
    assert sections(threads(3, size=2)) == []
