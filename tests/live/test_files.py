"""Growing files and folders, standard input and replays."""

import csv
import gzip
import io
import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hubbub
from hubbub.errors import HubbubError
from hubbub.live.feeds import Setup, feed_for
from hubbub.live.store import Store
from tests.live.made_up import collect, column, until, watcher_of, watching
from tests.made_up import spread

TEXTS = st.lists(st.text('ab ,"\né😀', max_size=8).map("said {}.".format), min_size=1, max_size=6)


def append(file, text):
    with file.open("ab") as opened:
        opened.write(text if isinstance(text, bytes) else text.encode())


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def as_csv(texts):
    csv.writer(written := io.StringIO()).writerows(
        [("brand", "text"), *(("a", text) for text in texts)]
    )
    return written.getvalue()


@settings(max_examples=25)
@given(TEXTS, st.sampled_from(["csv", "jsonl"]), st.lists(st.integers(0, 150), max_size=4))
def test_a_file_cut_anywhere_and_resumed_gives_each_post_once(texts, kind, cuts):
    content = (
        as_csv(texts) if kind == "csv" else lines(*({"text": text} for text in texts))
    ).encode()
    kept, checkpoint = {}, {}
    with TemporaryDirectory() as folder, Store(Path(folder, "s.hubbub"), create=True) as store:
        file = Path(folder, f"posts.{kind}")
        for cut in (*sorted(cuts), len(content)):
            file.write_bytes(content[:cut])
            for batch in feed_for(str(file), Setup()).poll(checkpoint, store):
                assert kept.keys().isdisjoint(batch.posts["key"])
                kept |= dict(batch.posts.select("key", "text").rows()) if len(batch.posts) else {}
                checkpoint = json.loads(json.dumps(batch.checkpoint))
    assert list(kept.values()) == texts


def test_lookalikes_are_two_posts_and_a_copy_of_the_file_adds_none(path, tmp_path):
    for name in ("a.txt", "copy.txt"):
        append(tmp_path / name, "great trip\ngreat trip\n")
        collect(path, tmp_path / name)
    assert column(path) == ["great trip"] * 2


def test_row_numbers_of_two_exports_do_not_clash_but_real_ids_merge(path, tmp_path):
    (folder := tmp_path / "in").mkdir()
    append(folder / "a.csv", "id,text\n1,first of a\n1234567890123,in both\n")
    append(folder / "b.csv", "id,text\n1,first of b\n1234567890123,in both\n")
    collect(path, folder)
    assert sorted(column(path)) == ["first of a", "first of b", "in both"]


def test_overlapping_exports_without_ids_merge_by_time_author_and_text(path, tmp_path):
    rows = [f"2026-03-02 10:0{at},ann,said thing {at}\n" for at in range(3)]
    for name, some in (("a.csv", rows[:2]), ("b.csv", rows[1:])):
        append(tmp_path / name, "".join(["date,author,text\n", *some]))
        collect(path, tmp_path / name)
    assert len(column(path)) == 3


def test_a_later_record_edits_or_deletes(path, tmp_path):
    append(file := tmp_path / "in.jsonl", lines({"id": 1, "text": "one"}, {"id": 2, "text": "two"}))
    collect(path, file)
    append(file, lines({"id": 1, "text": "changed"}, {"id": 2, "deleted": True}) + "{broken\n")
    watcher = collect(path, file)
    assert (column(path), watcher.changes) == (["changed"], {"edited": 1, "deleted": 1})
    assert "Skipped 1 broken record" in watcher.said[0]


def test_a_last_line_with_no_end_is_replaced_when_it_grows(path, tmp_path):
    file = tmp_path / "in.txt"
    for piece in ("a whole line\nhalf a", " line", "\nthe last"):
        append(file, piece)
        collect(path, file)
    assert column(path) == ["a whole line", "half a line", "the last"]


def test_a_file_that_goes_and_is_replaced_is_read_from_its_start(path, tmp_path):
    append(file := tmp_path / "in.txt", "the old file\n")
    with watching(path, file) as watcher:
        until(lambda: column(path))
        file.unlink()
        until(lambda: watcher.said)
        append(file, "a new and much longer file\n")
        until(lambda: len(column(path)) == 2)
    assert column(path) == ["the old file", "a new and much longer file"]


def test_a_folder_takes_any_format_and_passes_over_a_bad_file_once(tmp_path):
    path = tmp_path / "store"  # In the folder itself, under a name that a text file could have.
    pl.DataFrame({"text": ["from parquet"], "key": ["own"]}).write_parquet(tmp_path / "a.parquet")
    append(tmp_path / "b.csv", "1,2\n3,4\n")
    append(tmp_path / "c.json", json.dumps([{"text": "from a list"}], indent=1))
    append(tmp_path / "d.csv.gz", gzip.compress(b"text\nfrom gzip\n"))
    append(tmp_path / "e.csv", "text\nfrom wide letters\n".encode("utf-16"))
    assert [len(collect(path, tmp_path).said) for _ in range(2)] == [1, 0]
    assert column(path) == ["from parquet", "from a list", "from gzip", "from wide letters"]
    assert hubbub.read(path)["key_input"][0] == "own"


def test_a_file_that_needs_an_option_fails_and_says_which(path, tmp_path):
    append(file := tmp_path / "in.csv", "one,two\nsome words are here,other words are here\n")
    watcher = collect(path, file, text="three")
    assert watcher.failed
    assert "--text" in watcher.said[0]
    assert collect(path, file, text="two").changes == {"added": 1}


@pytest.mark.parametrize(
    "source", ["twitter:acme", "bluesky:", "nowhere.csv", "youtube:a/b", "replay:no.csv"]
)
def test_a_source_that_cannot_be_is_refused_up_front(path, source):
    with pytest.raises(HubbubError):
        watcher_of(path, source)


@pytest.fixture
def pipe(monkeypatch):
    def pipe():
        reading, writing = os.pipe()
        ends.append(os.fdopen(reading))
        monkeypatch.setattr("sys.stdin", ends[-1])
        return os.fdopen(writing, "wb", buffering=0)

    ends = []
    yield pipe
    for end in ends:
        end.close()


def test_standard_input_is_kept_as_it_arrives(path, pipe):
    with pipe() as sending, watching(path, "-"):
        sending.write(b'id,text\n1,"first\n')
        sending.write(b'post"\n2,half')
        until(lambda: column(path) == ["first\npost"])
        sending.write(b" a post")
        sending.close()
        until(lambda: column(path) == ["first\npost", "half a post"])


@pytest.mark.parametrize(
    "content",
    [b"so good\nso good", b'[{"text": "a"},\n{"text": "b"}]', gzip.compress(b"a\nb\n", mtime=0)],
)
def test_the_same_input_piped_again_adds_nothing(path, pipe, content):
    for added in (2, 0):
        with pipe() as sending:
            sending.write(content)
        assert collect(path, "-").changes.total() == added


def test_a_replay_goes_in_order_of_time_and_resumes(path, tmp_path):
    texts = [f"post {at}" for at in range(4)]
    pl.DataFrame({"text": texts, "created_at": spread(4, days=4)}).reverse().write_csv(
        file := tmp_path / "in.csv"
    )
    for played in (1, 2):
        with watching(path, f"replay:{file}", speed=2):
            until(lambda: len(column(path)) == played)  # noqa: B023
        assert column(path) == texts[:played]
    watcher = watcher_of(path, f"replay:{file}", speed=1e6)
    watcher.run()
    assert (column(path), watcher.changes) == (texts, {"added": 2})
