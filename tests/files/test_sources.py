import bz2
import gzip
import io
import json
import lzma
import random
import zipfile
from itertools import product

import polars as pl
import pytest
import xlsxwriter

import hubbub
from hubbub import HubbubError
from hubbub.files import Reader, limits
from hubbub.files.sources import zstd

CSV = b"id,text\n1,one\n2,two\n"


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def workbook(**sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return out.getvalue()


def parquet():
    out = io.BytesIO()
    pl.read_csv(CSV).write_parquet(out)
    return out.getvalue()


PACKERS = [gzip.compress, zstd.compress, bz2.compress, lzma.compress, lambda b: zipped({"a": b})]
TABLES = [CSV, parquet(), workbook(Posts=[["id", "text"], [1, "one"], [2, "two"]])]


@pytest.mark.parametrize(
    ("pack", "table"),
    [*product(PACKERS, TABLES[:2]), *product([bytes, PACKERS[-1]], TABLES)],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_format_and_packing_are_told_by_content(read, pack, table):
    assert read(pack(table), "download")[0].rows() == [("1", "one"), ("2", "two")]


@pytest.mark.parametrize("pack", [gzip.compress, zstd.compress])
def test_a_cut_off_download_is_read_as_far_as_it_goes(read, pack):
    numbers = random.Random(0)
    texts = [f"post {numbers.random()}" for _ in range(30_000)]
    packed = pack("\n".join(["text", *texts]).encode())
    posts, account = read(packed[: len(packed) * 3 // 4])
    assert len(posts) > 15_000
    assert posts["text"].to_list() == texts[: len(posts)]
    assert account.broken == 1


@pytest.mark.parametrize("content", [table[:-30] for table in (*TABLES[1:], zipped({"a": CSV}))])
def test_a_cut_off_file_that_cannot_be_read_in_part_is_refused(read, content):
    with pytest.raises(HubbubError, match="cut off"):
        read(content)


@pytest.mark.parametrize("pack", [gzip.compress, zstd.compress, PACKERS[-1]])
def test_a_bomb_is_refused_before_any_post_is_given(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "INFLATION_GRACE_BYTES", 4 << 20)
    (tmp_path / "bomb").write_bytes(pack(b"a\n" * (4 << 20)))
    with pytest.raises(HubbubError, match="250 times"):
        next(iter(Reader(tmp_path / "bomb")))


def test_folders_and_globs_of_different_formats(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "a [1].csv").write_bytes(CSV)
    (tmp_path / "deep/b.jsonl").write_text('{"Body": "three", "stars": 5}\n')
    (tmp_path / "deep/prices.csv").write_text("day,price\n1,2\n")
    (tmp_path / "logo.png").write_bytes(b"\x89PNG")
    (tmp_path / ".hidden.csv").write_bytes(CSV)
    with pytest.warns(UserWarning, match="Passed over") as passed_over:
        posts = hubbub.read([tmp_path, tmp_path / "a [1].csv"])
    assert posts.select("text", "stars").rows() == [("one", None), ("two", None), ("three", 5)]
    assert len(passed_over) == 2
    assert hubbub.read(f"{tmp_path}/**/*.jsonl")["text"].to_list() == ["three"]
    with pytest.raises(HubbubError, match="No such file"):
        hubbub.read(tmp_path / "*.tsv")
    with pytest.raises(HubbubError, match=r"prices\.csv"):
        hubbub.read([tmp_path / "a [1].csv", tmp_path / "deep/prices.csv"])


def test_a_twitter_archive_gives_its_posts_and_not_its_private_messages(read):
    def part(name, record):
        return f"window.YTD.{name}.part0 = {json.dumps([record])}"

    archive = {
        "data/tweets.js": part("tweets", {"tweet": {"id_str": "1", "full_text": "public"}}),
        "data/direct-messages.js": part("direct_messages", {"text": "private"}),
    }
    assert read(zipped(archive), "archive.zip")[0]["text"].to_list() == ["public"]


def test_every_sheet_of_posts_is_read(read):
    book = workbook(
        About=[["Exported for the board of Acme"]],
        March=[["Mentions"], [], ["Date", "Comment"], ["2026-03-14", "one"]],
        April=[["Comment"], ["two"]],
    )
    posts, account = read(book, "book.xlsx")
    assert posts["text"].to_list() == ["one", "two"]
    assert "About" in account.warnings()[0]
    assert read(book, "book.xlsx", sheet="april")[0]["text"].to_list() == ["two"]
    with pytest.raises(HubbubError, match="About, March, April"):
        read(book, "book.xlsx", sheet="May")
