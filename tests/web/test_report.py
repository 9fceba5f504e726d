import re
from datetime import timedelta

import polars as pl
import pytest

import hubbub
from hubbub.web.findings import findings
from hubbub.web.quotes import highlight
from hubbub.web.study import Study
from tests.made_up import MONDAY, guessed, labelled, month_with_lost_bags, spread

MARKUP = "</script><img src=x onerror=alert(1)><b id=mine>'\"%{y}"


@pytest.fixture(scope="module")
def month():
    brand = pl.when(subject="bags").then(pl.lit("Tumble")).otherwise(pl.lit("Plover"))
    return month_with_lost_bags().with_columns(brand=brand, reason="subject")


@pytest.fixture(scope="module")
def report(month, tmp_path_factory):
    return hubbub.report(month, tmp_path_factory.mktemp("page") / "report.html", by="brand")


def words(posts, folder, **options):
    page = hubbub.report(posts, folder / "report.html", **options).read_text(encoding="utf-8")
    return " ".join(re.sub(r"(?s)<(script|style)>.*?</\1>|<[^>]*>", "", page).split())


def test_the_findings_tell_the_story(month):
    assert [finding.headline for finding in findings(Study(month, by=["brand"]))][1:] == [
        "The negative share rose in the last 7 days.",
        "Negative posts jumped on Wed 25 Mar 2026.",
        "Posts are more negative for Tumble than for Plover.",
        "The largest reason for complaint is “Bags”.",
    ]


def test_the_findings_make_nothing_of_noise():
    posts = guessed(600).with_columns(
        created_at=pl.Series(spread(600, days=28)), brand=pl.int_range(600) % 9
    )
    assert [finding.headline for finding in findings(Study(posts, by=["brand"]))][1:3] == [
        "The negative share did not clearly change in the last 7 days.",
        "No brand is clearly more negative than another.",
    ]


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_draws_offline_and_fits_the_screen(report, visit, width):
    page = visit(report, width)
    assert page.locator(".chart").count() == page.locator(".chart .cartesianlayer").count() == 3
    assert page.locator("#findings .js-fill").count() == 2  # The intervals.
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert "990 counted" in page.inner_text(".tile.negative")
    assert page.locator("blockquote mark").count() > 0


def test_a_row_opens_to_its_posts_and_every_link_has_a_target(report, visit):
    page = visit(report)
    row = page.locator("#groups details", has_text="Tumble")
    assert not row.locator("blockquote").is_visible()
    row.locator("summary").click()
    assert row.locator("blockquote").is_visible()
    for link in page.locator("a").all():
        assert page.locator(link.get_attribute("href")).count() == 1


def test_users_text_stays_text_everywhere(month, visit, tmp_path):
    posts = month.with_columns(pl.col("text", "reason") + MARKUP, pl.lit(MARKUP).alias(MARKUP))
    page = visit(hubbub.report(posts, tmp_path / "report.html", by=MARKUP, title=MARKUP))
    chart = page.locator("#reasons .chart")
    chart.hover()
    assert "<img src=x" in chart.locator(".hoverlayer .legendtext").first.text_content()
    assert page.locator("#mine, img").count() == 0
    for place in ("h1", "#groups summary", "#reasons summary", "#posts blockquote"):
        assert "<img src=x" in page.inner_text(place)


def test_personal_details_are_masked_in_quotes_and_group_names(tmp_path):
    text = "Awful. Ring 202-555-0147 or ann@example.com about card 4111 1111 1111 1111"
    shown = words(labelled(["negative"], text=[text], who=["bob@example.com"]), tmp_path, by="who")
    assert "Awful" in shown
    assert not re.search("555|example.com|4111", shown)


def test_pseudonymising_hides_authors_and_handles(tmp_path):
    posts = labelled(["negative"], text=["@annsmith you were so rude to me"], author=["bobjones"])
    shown = words(posts, tmp_path, by="author", pseudonymise=True)
    assert "so rude" in shown
    assert not re.search("annsmith|bobjones", shown)


@pytest.mark.parametrize(
    ("posts", "says"),
    [
        (guessed(50), "no times"),
        (labelled(["negative"], reason=[404]), "404 1 post"),
        (labelled(["positive"], created_at=[MONDAY]), "With 1 post,"),
        (labelled([None, None], created_at=[MONDAY, None]), "Skipped 2: in another language"),
        (labelled(["neutral"] * 3, created_at=[MONDAY, MONDAY + timedelta(3), None]), "Left off"),
    ],
)
def test_thin_inputs_still_get_a_page_that_says_so(posts, says, tmp_path):
    assert says in words(posts, tmp_path)


def test_thousands_of_groups_and_huge_posts_make_a_small_page(tmp_path):
    posts = labelled(["neutral"] * 5_000, created_at=spread(5_000, days=900)).with_columns(
        who=pl.int_range(5_000).cast(pl.String) + "x" * 2_000, text=pl.lit("word " * 2_000)
    )
    assert "20 largest of 5,000 groups" in words(posts, tmp_path, by="who")
    assert (tmp_path / "report.html").stat().st_size < 6_000_000


def test_days_are_the_time_zones(month, tmp_path):
    assert "1 Mar 2026 to 29 Mar 2026 (America/Denver)" in words(
        month, tmp_path, timezone="America/Denver"
    )


def test_highlighting_escapes_both_sides_of_a_mark():
    assert (
        highlight("<a> 😡 <b>", [(6, 9), (4, 5)])
        == "&lt;a&gt; <mark>😡</mark> <mark>&lt;b&gt;</mark>"
    )
