"""Jetstream, over a real WebSocket and by both of its protocols."""

import json
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlsplit

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from hubbub.live import health
from hubbub.live.feeds import bluesky
from tests.live.made_up import collect, column, until, watching

POSTS = "app.bsky.feed.post"
SOURCE = "bluesky:acme air"


class Jetstream:
    def __init__(self, version):
        self.version, self.events, self.cursors, self.refusals, self.cut_after = (
            version,
            [],
            [],
            [],
            [],
        )
        self._clock = int((time.time() - 600) * 1e6)

    def add(self, kind, did, details):
        self._clock += 1_000_000
        seen = datetime.fromtimestamp(self._clock / 1e6, UTC).isoformat()
        event = {"did": did, "time_us": self._clock, "kind": kind, kind: details}
        if self.version == 2:
            own = {
                "$type": f"network.bsky.jetstream.subscribeEvents#{kind}",
                "seq": len(self.events),
            }
            own |= {"did": did, "time": seen} | (details if kind == "commit" else {kind: details})
            event = {"$type": "message", "payload": own}
        self.events.append((self._clock, json.dumps(event)))

    def post(
        self, rkey, text=None, operation="create", did="did:plc:a", written="2999-01-01T00:00:00Z"
    ):
        record = {} if text is None else {"record": {"text": text, "createdAt": written}}
        self.add(
            "commit", did, {"operation": operation, "collection": POSTS, "rkey": rkey} | record
        )

    def screen(self, connection, request):
        query = dict(parse_qsl(urlsplit(request.path).query))
        if query.get("wantedCollections" if self.version == 1 else "collections") != POSTS:
            return connection.respond(400, "")
        if self.refusals:
            return connection.respond(self.refusals.pop(0), "")
        self.cursors.append(int(query["cursor"]))
        return None

    def stream(self, connection):
        cursor, cut, sent = self.cursors[-1], self.cut_after.pop() if self.cut_after else None, 0
        with suppress(ConnectionClosed):
            while sent != cut:
                if due := [text for seen, text in self.events if seen >= cursor][sent:]:
                    connection.send(due[0])
                    sent += 1
                else:
                    with suppress(TimeoutError):
                        connection.recv(0.02)
            connection.close(1011)


@pytest.fixture(params=[1, 2])
def jetstream(request, monkeypatch):
    stream = Jetstream(request.param)
    with serve(stream.stream, "127.0.0.1", 0, process_request=stream.screen) as server:
        threading.Thread(target=server.serve_forever).start()
        route = "subscribe" if request.param == 1 else "xrpc/network.bsky.jetstream.subscribeEvents"
        monkeypatch.setenv(
            "BLUESKY_URL", f"ws://127.0.0.1:{server.socket.getsockname()[1]}/{route}"
        )
        monkeypatch.setattr(bluesky, "_QUIET_SECONDS", 1)
        yield stream


def test_it_keeps_what_matches_and_applies_edits_and_deletions(jetstream, path):
    for rkey in "1234":
        jetstream.post(rkey, f"ACME  Air {rkey}")
    jetstream.post("5", "acme airlines is another name")
    jetstream.post("6", "acme air, from a leaver", did="did:plc:b")
    with watching(path, SOURCE):
        until(lambda: len(column(path)) == 5)
        jetstream.post("1", "acme air, changed", "update")
        jetstream.post("2", None, "delete")
        jetstream.post("3", "about something else now", "update")
        jetstream.add("account", "did:plc:a", {"active": False, "status": "throttled"})
        jetstream.add("account", "did:plc:b", {"active": False, "status": "deleted"})
        until(lambda: column(path) == ["acme air, changed", "ACME  Air 4"])
    assert max(column(path, "created_at")) < time.time() * 1e6


def test_it_comes_back_after_faults_from_where_it_was(jetstream, path, store):
    for at in range(30):
        jetstream.post(str(at), f"acme air {at}")
    jetstream.refusals, jetstream.cut_after = [503, 429], [10, 10]
    with watching(path, SOURCE):
        until(lambda: len(column(path)) == 30)
    assert jetstream.cursors == sorted(set(jetstream.cursors))
    assert health.gaps(store)[-1]["cause"] == "Bluesky has a fault (503)."
    jetstream.post("30", "acme air 30")
    with watching(path, SOURCE) as watcher:
        until(lambda: len(column(path)) == 31)
    assert watcher.changes == {"added": 1}
    assert jetstream.cursors[-1] > jetstream.events[20][0]


def test_once_reads_past_whatever_strangers_send(jetstream, path):
    jetstream.post("1", "acme air, cut \ud83d", written="03/04/2026")
    jetstream.post("2", {"not": "text"})
    jetstream.events += [
        (10**18, frame) for frame in ("{broken", "[1]", '{"commit": 3}', "[" * 5_000)
    ]
    jetstream.post("3", "acme air again", written=None)
    assert collect(path, SOURCE).failed == []
    assert column(path) == ["acme air, cut \ufffd", "acme air again"]


def test_a_refusal_is_not_tried_again(jetstream, path):
    jetstream.refusals = [403, 403]
    assert collect(path, SOURCE).failed == [SOURCE]
    assert jetstream.refusals == [403]
