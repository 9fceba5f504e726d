"""The API and its guard, over real HTTP."""

import io
import json

import httpx
import polars as pl
import pytest

import hubbub
from hubbub.errors import HubbubError
from hubbub.live import health
from hubbub.live.store import Store
from hubbub.web.dashboard import Access, Server, api, guard
from tests.live.made_up import ready, serving

TOKEN = "a-token-of-ample-length"
JSON = {"Content-Type": "application/json"}


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "acme.hubbub", create=True) as store:
        yield store


@pytest.fixture
def client(store):
    with (
        serving(store) as address,
        httpx.Client(base_url=address, timeout=120, trust_env=False) as client,
    ):
        yield client


@pytest.fixture
def guarded(store):
    access = Access(TOKEN, frozenset({"hubbub.example"}))
    with (
        serving(store, access) as address,
        httpx.Client(base_url=address, trust_env=False) as client,
    ):
        yield client


@pytest.mark.parametrize("model", ["fast", "accurate"])
def test_texts_get_the_labels_that_the_library_gives(client, model):
    texts = ["I love it", "", "you lost my bag"]
    labels = client.post("/api/label", json={"texts": texts, "model": model}).json()
    wanted = hubbub.label(texts, model=model)
    assert [(each["sentiment"], each["p_negative"]) for each in labels] == wanted[
        "sentiment", "p_negative"
    ].rows()
    assert client.post("/api/label", json={"texts": [], "model": model}).json() == []


def test_posts_are_added_edited_and_deleted_by_id(client):
    def add(*posts, **more):
        return tuple(client.post("/api/posts", json={"posts": posts} | more).json().values())

    first = {"id": 1, "text": "one", "created_at": "2026-03-02T10:00:00+01:00", "likes": 3}
    assert add(first, {"id": "2", "text": "two"}, {"text": "no id"}, {"text": "no id"}) == (4, 0, 0)
    assert add(first) == (0, 0, 0)
    assert add(first | {"text": "changed"}, deleted=["2"]) == (0, 1, 1)
    assert add(deleted=["1"], source="another") == (0, 0, 0)
    page = client.get("/api/posts?limit=2").json()
    (last,) = client.get("/api/posts", params={"after": page["after"]}).json()["posts"]
    assert (last["text"], last["created_at"], last["likes"]) == (
        "changed",
        "2026-03-02T09:00:00Z",
        3,
    )
    assert last["model"].startswith("fast@")


def test_every_query_answers_for_an_empty_store_and_for_a_full_one(client, store):
    paths = client.get("/openapi.json").json()["paths"]
    queries = [path for path, methods in paths.items() if "get" in methods]
    assert {"/api/shares", "/api/themes", "/api/threads", "/api/forecast"} < set(queries)
    for _ in range(2):
        for ending in ("", "?every=1h&by=topic&q=post", "?sentiment=neutral&last=1h&thread=t"):
            assert {client.get(path + ending).status_code for path in queries} == {200}
        store.commit("a", ready(["negative", "positive", None] * 9, thread_id="t", topics="\nA\n"))
        health.report(store, "a", health.RETRYING, "It is down.")


def test_shares_and_reasons_are_counted(client, store):
    store.commit(
        "a",
        ready(["negative"] * 3 + ["positive"], apart=1_800, reason=["late", "late", "crew", None]),
    )
    negative, *_ = client.get("/api/shares").json()
    assert negative["low"] < negative["share"] == 0.75 < negative["high"]
    hourly = client.get("/api/shares?every=1h&by=source").json()
    assert [each["count"] for each in hourly] == [2, 0, 0, 1, 0, 1]
    assert (hourly[-1]["group"], hourly[-1]["period"]) == ("a", "2026-03-02T01:00:00Z")
    assert [(each["reason"], each["posts"]) for each in client.get("/api/reasons").json()] == [
        ("late", 2),
        ("crew", 1),
    ]


def test_an_export_is_filtered_bounded_and_safe_in_a_spreadsheet(client, store, monkeypatch):
    store.commit("a", ready(["negative", "positive"], text=["=1+1", "fine"], author="ann"))
    reply = client.get("/api/export?sentiment=negative")
    assert "attachment" in reply.headers["content-disposition"]
    assert pl.read_csv(io.BytesIO(reply.content))["text", "author"].rows() == [("'=1+1", "ann")]
    assert ",ann," not in client.get("/api/export?pseudonymise=true").text
    monkeypatch.setattr(api, "MOST_EXPORTED", 1)
    assert "Narrow the filters" in client.get("/api/export").json()["detail"]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("label", "{broken", 422),
        ("label", '{"texts": ["a"], "model": "/some/folder"}', 422),
        ("label", '{"texts": ["\\ud83d"]}', 422),
        pytest.param("label", "[" * 100_000, 400, id="deep"),
        pytest.param("label", json.dumps({"texts": ["a"] * 10_001}), 422, id="many"),
        pytest.param("label", json.dumps({"texts": ["a" * 90_000] * 6}), 413, id="slow"),
        ("posts", '{"posts": [{"text": "a", "created_at": "0001-01-01T00:00:00+05:00"}]}', 422),
        ("posts", '{"posts": [{"text": "a"}, {"txet": "b"}]}', 422),
    ],
)
def test_a_bad_request_gets_one_short_line_and_changes_nothing(client, path, body, status):
    reply = client.post(f"/api/{path}", content=body, headers=JSON)
    assert (reply.status_code, len(reply.json()["detail"]) < 200) == (status, True)
    assert client.get("/api/status").json()["posts"] == 0


def test_a_large_request_is_refused_whether_or_not_it_says_so(client, monkeypatch):
    monkeypatch.setattr(guard, "MOST_BYTES", 1_000)
    for content in (b" " * 2_000, iter([b" " * 600] * 2)):
        assert client.post("/api/label", content=content, headers=JSON).status_code == 413


def test_too_many_requests_are_refused(client, monkeypatch):
    monkeypatch.setattr(guard, "REQUESTS_A_SECOND", 0.01)
    monkeypatch.setattr(guard, "BURST", 2)
    assert [client.get("/api/alerts").status_code for _ in range(4)] == [200, 200, 200, 429]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]"}, 200),
        ({"Host": "localhost.example.org"}, 400),
        ({"Host": "192.0.2.1"}, 400),
        ({"Origin": "https://example.org"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_other_names_and_other_sites_are_refused(client, headers, status):
    assert client.get("/api/alerts", headers=headers).status_code == status


def test_any_other_address_needs_a_token(monkeypatch):
    monkeypatch.delenv("HUBBUB_TOKEN", raising=False)
    assert Access.for_address("127.0.0.1") == Access()
    for token, host, names in (
        ("", "0.0.0.0", ()),
        ("", "::1", ["hubbub.example"]),
        ("short", "::", ()),
    ):
        monkeypatch.setenv("HUBBUB_TOKEN", token)
        with pytest.raises(HubbubError, match="HUBBUB_TOKEN"):
            Access.for_address(host, names)


def test_with_a_token_nothing_is_served_without_it(guarded):
    right = {"Authorization": f"Bearer {TOKEN}"}
    for path in ("/", "/api/posts", "/panels/posts", "/openapi.json", "/api/export"):
        assert guarded.get(path).status_code == 401
        assert guarded.get(path, headers={"Authorization": "Bearer wrong"}).status_code == 401
        assert guarded.get(path, headers=right | {"Host": "hubbub.example"}).status_code == 200
    assert guarded.get("/", headers=right | {"Host": "other.example"}).status_code == 400


def test_a_port_in_use_gets_one_line():
    with Server("127.0.0.1", 0) as first, pytest.raises(HubbubError, match="another --port"):
        Server("127.0.0.1", int(first.address.rpartition(":")[2]))
