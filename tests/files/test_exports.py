import json
from datetime import UTC, datetime

import polars as pl
import pytest

from hubbub.files import Reader


def test_every_real_export_reads_as_expected(shared):
    folder = shared / "exports"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        reader = Reader(folder / name)
        posts = pl.concat(reader, how="diagonal_relaxed")
        assert len(posts) == expected["posts"], name
        assert reader.account.broken == expected.get("unparsable_lines", 0), name
        assert (posts["text"].fill_null("") == "").sum() == expected["empty_texts"], name
        if expected["first_id"]:
            assert posts["id"][0] == expected["first_id"], name
            assert posts["id"].n_unique() == expected["distinct_ids"], name
        if expected["first_time_utc"]:
            assert f"{posts['created_at'][0]:%FT%TZ}" == expected["first_time_utc"], name
        longest = expected.get("longest_with_retweets_expanded", expected["longest_text_chars"])
        if name not in ("twarc.csv", "sentiment140_latin1.csv"):  # Their longest have escapes.
            assert posts["text"].str.len_chars().max() == longest, name


def test_meltwater(read):
    rows = [
        "Date\tHeadline\tURL\tOpening Text\tHit Sentence\tInfluencer\tTweet Id\tTwitter Bio"
        "\tTwitter Followers",
        '25-Mar-2025 01:01PM\t\thttps://x.example/1\t\tLost my bag\t@ann\t"""1790000000000000001"""'
        "\tFlyer\t120",
        "26-Mar-2025 12:05AM\tA title\thttps://news.example/2\tIt opens\tFares rise\tDesk\t\t\t",
    ]
    posts, account = read("\r\n".join(rows).encode("utf-16"), timezone="Europe/Paris")
    assert account.files[0].platform == "Meltwater"
    assert posts.select("id", "text", "author", "author_bio", "author_followers").rows() == [
        ("1790000000000000001", "Lost my bag", "@ann", "Flyer", 120),
        ("https://news.example/2", "Fares rise", "Desk", None, None),
    ]
    assert posts["created_at"].to_list() == [
        datetime(2025, 3, 25, 12, 1, tzinfo=UTC),
        datetime(2025, 3, 25, 23, 5, tzinfo=UTC),
    ]


@pytest.mark.parametrize("gap", ["", "\n"])
def test_brandwatch(read, gap):
    posts, account = read(
        "Report:,Bulk Mentions Download\nBrand:,Acme\nFrom:,Mon Mar 02 00:00:00 UTC 2026\n"
        f"To:,Tue Mar 03 00:00:00 UTC 2026\nLabel:,\n{gap}"
        "Query Id,Query Name,Date,Title,Snippet,Url,Author,Full Text,Thread Entry Type\n"
        "7,Acme,2026-03-02 10:00:00.0,So,So late,https://x.example/1,ann,So late again,share\n"
    )
    assert posts.select("text", "author", "is_repost").rows() == [("So late again", "ann", True)]
    assert posts["created_at"][0] == datetime(2026, 3, 2, 10, tzinfo=UTC)
    assert account.files[0].not_posts == {"title rows": 5}


def test_twarc_csv_has_its_line_breaks_and_entities_back(read):
    posts, _ = read("id,conversation_id,text,author.username\n1,1,one\\ntwo &amp;amp; three,ann\n")
    assert posts["text"].to_list() == ["one\ntwo &amp; three"]


def test_sentiment140_has_no_header(read):
    posts, _ = read('"4","21","Tue Jun 16 05:02:08 PDT 2009","NO_QUERY","ann","&quot;hi&quot;"\n')
    assert posts.select("id", "text", "author", "created_at").rows() == [
        ("21", '"hi"', "ann", datetime(2009, 6, 16, 12, 2, 8, tzinfo=UTC))
    ]
