import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hubbub import HubbubError
from hubbub.files import limits, sources

RECORDS = [{"id": n, "text": f"post {n}", "user": {"id": 9, "name": "ann"}} for n in range(1, 5)]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    records=st.lists(
        st.fixed_dictionaries(
            {"id": st.integers(1, 10**22).map(lambda n: 10 * n + 1), "text": st.text()}
        ),
        min_size=1,
        max_size=8,
    ),
    save=st.sampled_from(
        [
            json.dumps,
            lambda records: json.dumps(records, indent=1, ensure_ascii=False),
            lambda records: json.dumps({"count": 1, "reviews": records}),
            lambda records: "\n".join(map(json.dumps, records)),
        ]
    ),
    chunk=st.integers(50, 200),
)
def test_any_records_read_back(read, monkeypatch, records, save, chunk):
    monkeypatch.setattr(sources, "_CHUNK_BYTES", chunk)
    posts, account = read(save(records), "posts.json", encoding="utf-8")
    assert posts.select("id", "text").rows() == [(str(r["id"]), r["text"]) for r in records]
    assert not account.warnings()


@pytest.mark.parametrize("at", range(4))
def test_a_broken_line_is_located(read, at):
    lines = list(map(json.dumps, RECORDS))
    lines[at] = lines[at][:20]
    posts, account = read("\n".join(lines), "posts.jsonl")
    assert posts["id"].to_list() == [str(n + 1) for n in range(4) if n != at]
    assert account.files[0].broken.places == [f"line {at + 1}"]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("wrap", [lambda records: records, lambda records: {"data": records}])
def test_a_document_is_read_around_its_damage(read, wrap, indent):
    whole = json.dumps(wrap(RECORDS), indent=indent)
    posts, account = read(whole[: whole.index("post 4")], "posts.json")
    assert (posts["id"].to_list(), account.broken) == (["1", "2", "3"], 1)
    posts, account = read(whole.replace('"post 2"', "post 2"), "posts.json")
    assert (posts["id"].to_list(), account.broken) == (["1", "3", "4"], 1)


@pytest.mark.parametrize("shape", ["%s\n%s\n", "[%s, %s]"])
def test_what_python_and_twitter_really_write(read, shape):
    posts, _ = read(shape % ('{"text": "half \\ud83d"}', '{"text": "ok", "likes": NaN}'), "p.json")
    assert posts.select("text", "likes").rows() == [("half �", None), ("ok", None)]


def test_own_fields_ride_along(read):
    posts, _ = read([RECORDS[0] | {"tags": ["a"], "stars": 4.5}], "posts.json")
    assert posts.select("author", "tags", "stars").rows() == [("ann", '["a"]', 4.5)]


@pytest.mark.parametrize(
    "value", [["one", "two"], {"text": ["one", "two"]}, {"body": {"0": "one", "1": "two"}}]
)
def test_a_list_of_strings_or_of_columns(read, value):
    assert read(value, "posts.json")[0]["text"].to_list() == ["one", "two"]


@pytest.mark.parametrize("value", [[], {"data": []}, {"error": {"message": "Token has expired"}}])
def test_a_failed_export_has_no_posts(read, value):
    with pytest.raises(HubbubError, match="no posts"):
        read(value, "posts.json")


def test_a_capture_leaves_its_session_tokens_behind(read):
    capture = {"source_platform": "a.example", "source_url": "?token=s3", "data": {"text": "hi"}}
    assert read(capture, "capture.ndjson")[0].columns == ["text"]


@pytest.mark.parametrize("shape", ['{"text": "a"}\n{"text": %s}\n', '[{"text": %s}]', "%s"])
def test_deep_nesting_is_refused(read, shape):
    with pytest.raises(HubbubError, match="nested deeper"):
        read(shape % ("[" * 200_000 + "]" * 200_000), "posts.json")


@pytest.mark.parametrize("shape", ['{"text": "a"}\n{"text": "%s"}\n', '[{"text": "%s"}]', "%s"])
def test_a_huge_record_is_refused(read, monkeypatch, shape):
    monkeypatch.setattr(limits, "RECORD_BYTES", 1 << 20)
    with pytest.raises(HubbubError, match="over the limit of 1 MB"):
        read(shape % ("a" * (4 << 20)), "posts.json")


def test_a_huge_wrapping_is_read_a_record_at_a_time(read, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 1 << 20)
    posts, account = read({"data": [{"text": "a" * 50_000}] * 80, "count": 80}, "posts.json")
    assert (len(posts), account.broken) == (80, 0)
