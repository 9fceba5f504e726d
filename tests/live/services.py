"""Loopback servers that answer as each service's documentation says, and fail on request."""

import json
import threading
import time
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlencode, urlsplit

TOKEN = "s3cret/t0ken+value"
HANG_UP = object()
RECENTLY = int(time.time()) - 86_400


def stamp(seconds, form="%Y-%m-%dT%H:%M:%S.000Z"):
    return datetime.fromtimestamp(RECENTLY + seconds, UTC).strftime(form)


class Service:
    """`faults` are given in place of the next answers: (status, body, headers), or None to pass."""

    def __init__(self):
        self.requests, self.faults, self.headers = [], [], {}
        service = self

        class Handler(BaseHTTPRequestHandler):
            def handle_any(self):
                address = urlsplit(self.path)
                request = SimpleNamespace(
                    path=address.path,
                    query=dict(parse_qsl(address.query)),
                    headers=self.headers,
                    body=self.rfile.read(int(self.headers.get("Content-Length", 0))),
                    time=time.time(),
                )
                service.requests.append(request)
                fault = service.faults.pop(0) if service.faults else None
                if fault is HANG_UP:
                    return
                status, body, headers = (*(fault or service.answer(request)), {})[:3]
                is_text = isinstance(body, str)
                content = (body if is_text else json.dumps(body, indent=1)).encode()
                self.send_response(status)
                kind = {"Content-Type": "text/plain" if is_text else "application/json"}
                for name, value in (kind | service.headers | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_POST = do_PUT = handle_any  # noqa: N815

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class Webhook(Service):
    def __init__(self):
        super().__init__()
        self.messages, self.url = [], self.address.replace("http", "json") + "/hook"

    def answer(self, request):
        self.messages.append(json.loads(request.body))
        return 200, {}


class Facebook(Service):
    def __init__(self):
        super().__init__()
        self.posts = {"1_10": []}

    def add(self, count, post="1_10"):
        comments = self.posts.setdefault(post, [])
        for at in range(len(comments), len(comments) + count):
            written = stamp(100 * at, "%Y-%m-%dT%H:%M:%S+0000")
            comments.append(
                {"id": f"{post}{at}", "message": f"comment {at}", "created_time": written}
            )

    def answer(self, request):
        if request.query.get("access_token") != TOKEN:
            return self.error(190)
        name, _, edge = request.path[1:].partition("/")
        begun = stamp(-60, "%Y-%m-%dT%H:%M:%S+0000")
        posts = [{"id": post, "message": "Our news", "created_time": begun} for post in self.posts]
        if edge == "feed":
            return 200, {"data": posts}
        if name not in self.posts:
            return self.error(100)
        if not edge:
            return 200, next(post for post in posts if post["id"] == name)
        assert (request.query["filter"], request.query["order"]) == ("stream", "chronological")
        since, at = int(request.query.get("since", 0)), int(request.query.get("after", -1))
        listed = [
            comment
            for comment in self.posts[name]
            if datetime.fromisoformat(comment["created_time"]).timestamp() >= since
        ]
        # The first page is empty, as any page may be.
        stop = 0 if at < 0 else at + int(request.query["limit"])
        link = f"{self.address}{request.path}?{urlencode(request.query | {'after': stop})}"
        paging = {"next": link} if stop < len(listed) else {}
        return 200, {"data": listed[max(at, 0) : stop], "paging": paging}

    @staticmethod
    def error(code, headers=None):
        error = {"message": f"Something about {TOKEN}", "type": "OAuthException", "code": code}
        error |= {"error_subcode": 33} if code == 100 else {}
        return 400, {"error": error}, headers or {}


class X(Service):
    def __init__(self):
        super().__init__()
        self.posts, self.gone, self.billed, self._uploaded = [], set(), 0, []

    def add(self, count, *, edit_of=None):
        for _ in range(count):
            own = str(10**18 + (at := len(self.posts)))
            history = [*filter(None, [edit_of]), own]
            post = {"id": own, "text": f"post {at}", "created_at": stamp(at), "author_id": "7"}
            self.posts.append(post | {"edit_history_post_ids": history})

    def answer(self, request):
        if request.path == "/upload":
            assert "Authorization" not in request.headers
            self._uploaded = request.body.decode().split()
            return 200, ""
        if request.path == "/download":
            lines = ({"id": own, "action": "delete"} for own in self._uploaded if own in self.gone)
            return 200, "".join(f"{json.dumps(line)}\n" for line in lines)
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"title": "Unauthorized", "type": "about:blank", "detail": "Unauthorized"}
        if request.path.startswith("/2/compliance/jobs"):
            links = {f"{way}_url": f"{self.address}/{way}" for way in ("upload", "download")}
            return 200, {
                "data": {"id": "5", "status": "created" if request.body else "complete"} | links
            }
        size, query = int(request.query["max_results"]), request.query
        if not (10 <= size <= 100 and query.get("next_token", "0").isdigit()):
            return 400, {"errors": [{"message": "A parameter is not valid"}]}
        since, before = int(query.get("since_id", 0)), int(query.get("next_token", 10**19))
        listed = [post for post in self.posts[::-1] if since < int(post["id"]) < before]
        if not (page := listed[:size]):
            return 200, {"meta": {"result_count": 0}}
        self.billed += len(page)
        meta = {"newest_id": page[0]["id"]} | (
            {"next_token": page[-1]["id"]} if listed[size:] else {}
        )
        return 200, {
            "data": page,
            "includes": {"users": [{"id": "7", "username": "flyer"}]},
            "meta": meta,
        }


class YouTube(Service):
    def __init__(self):
        super().__init__()
        self.comments, self._made = {}, 0

    def add(self, count, parent=None):
        for at in range(self._made, self._made + count):
            snippet = {
                "textOriginal": f"comment {at}",
                "publishedAt": stamp(at),
                "parentId": parent,
            }
            self.comments[f"c{at}"] = {"id": f"c{at}", "snippet": snippet}
        self._made += count

    def answer(self, request):
        query = request.query
        if query.get("key") != TOKEN:
            return self.error(403, "forbidden")
        if "id" in query:
            ids = query["id"].split(",")
            assert len(ids) <= 50
            if not all(own in self.comments for own in ids):
                return self.error(404, "commentNotFound")
            return 200, {"items": [self.comments[own] for own in ids]}
        if not query.get("pageToken", "0").isdigit():
            return self.error(400, "invalidPageToken")
        listed = self._under(query.get("parentId"))
        if request.path == "/commentThreads":
            listed = [self._thread(top, query["videoId"]) for top in listed[::-1]]
        at = int(query.get("pageToken", 0))
        stop = at + int(query["maxResults"])
        return 200, {"items": listed[at:stop]} | (
            {"nextPageToken": str(stop)} if listed[stop:] else {}
        )

    def _under(self, parent):
        return [each for each in self.comments.values() if each["snippet"]["parentId"] == parent]

    def _thread(self, top, video):
        replies = self._under(top["id"])
        snippet = {"topLevelComment": top, "totalReplyCount": len(replies), "videoId": video}
        return {"id": top["id"], "snippet": snippet, "replies": {"comments": replies[:5]}}

    @staticmethod
    def error(status, reason):
        return status, {
            "error": {"code": status, "message": reason, "errors": [{"reason": reason}]}
        }


class Mastodon(Service):
    def __init__(self):
        super().__init__()
        self.statuses, self.access = {}, "public"

    def add(self, count):
        for at in range(first := max(self.statuses, default=0) + 1, first + count):
            status = {"id": str(at), "uri": f"https://example.org/{at}", "created_at": stamp(at)}
            self.statuses[at] = status | {"content": f"<p>toot {at}</p>", "account": {"acct": "a"}}

    def answer(self, request):
        if request.path == "/api/v2/instance":
            feeds = {"hashtag_feeds": {"local": self.access, "remote": self.access}}
            return 200, {"configuration": {"timelines_access": feeds}}
        if request.path.startswith("/api/v1/statuses/"):
            status = self.statuses.get(int(request.path.rpartition("/")[2]))
            return (200, status) if status else (404, {"error": "Record not found"})
        assert request.path == "/api/v1/timelines/tag/acme"
        size, query = min(int(request.query["limit"]), 40), request.query
        low, high = int(query.get("min_id", 0)), int(query.get("max_id", 10**9))
        listed = [status for at, status in self.statuses.items() if low < at < high]
        page = listed[:size] if "min_id" in query else listed[-size:]
        return 200, page[::-1] if self.access == "public" else []
