import json
from datetime import UTC, datetime

import pytest

from hubbub.files import platforms

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
ISO, EPOCH, OLD_STYLE = "2026-03-02T12:00:00.000Z", 1772452800, "Mon Mar 02 12:00:00 +0000 2026"


def listing(*children):
    return {"kind": "Listing", "data": {"children": list(children)}}


def comment(name, parent, body, replies=""):
    data = {"name": name, "parent_id": parent, "link_id": "t3_a", "created_utc": EPOCH}
    return {"kind": "t1", "data": data | {"body": body, "replies": replies}}


def status(number, content, **more):
    account = {"acct": "ann@m.example", "note": "<p>Flyer</p>", "followers_count": 7}
    return {"id": number, "created_at": ISO, "content": content, "account": account} | more


def sky_record(text):
    return {"text": text, "createdAt": ISO}


def x_page(posts, references, note):
    return {
        "data": [
            {"id": "3", "text": "RT @bo: cut…", "author_id": "9", "created_at": ISO}
            | {references: [{"type": "retweeted", "id": "1"}]},
            {"id": "4", "text": "cut…", note: {"text": "long &lt;3"}, "created_at": ISO}
            | {references: [{"type": "replied_to", "id": "2"}]},
        ],
        "includes": {
            "users": [{"id": "9", "username": "ann", "public_metrics": {"followers_count": 7}}],
            posts: [{"id": "1", "text": "cut…", note: {"text": "the whole original"}}],
        },
    }


X_POSTS = {
    "text": ["the whole original", "long <3"],
    "author": ["ann", None],
    "author_followers": [7, None],
    "parent_id": [None, "2"],
    "is_repost": [True, False],
}
CASES = {
    "Twitter v1.1": (
        {
            "id": 1790000000000000001,
            "id_str": "1790000000000000001",
            "created_at": OLD_STYLE,
            "text": "RT @bo: cut…",
            "user": {"screen_name": "ann", "description": "Flyer"},
            "retweeted_status": {"id_str": "1", "extended_tweet": {"full_text": "tea &amp; cake"}},
        },
        {"id": ["1790000000000000001"], "text": ["tea & cake"], "is_repost": [True]},
    ),
    "X v2": (x_page("tweets", "referenced_tweets", "note_tweet"), X_POSTS),
    "X v2, newer names": (x_page("posts", "referenced_posts", "note_post"), X_POSTS),
    "snscrape": (
        {"id": 1790000000000000001, "date": ISO, "rawContent": "hi", "renderedContent": "hi"}
        | {"user": {"username": "ann"}, "conversationId": 5, "retweetedTweet": None},
        {"id": ["1790000000000000001"], "text": ["hi"], "thread_id": ["5"], "is_repost": [False]},
    ),
    "Zeeschuimer": (
        {
            "source_platform": "twitter.com",
            "data": {
                "rest_id": "1",
                "legacy": {"full_text": "cut…", "created_at": OLD_STYLE},
                "note_tweet": {"note_tweet_results": {"result": {"text": "all of it"}}},
                "core": {"user_results": {"result": {"core": {"screen_name": "ann"}}}},
            },
        },
        {"text": ["all of it"], "author": ["ann"]},
    ),
    "Reddit": (
        listing(
            {
                "kind": "t3",
                "data": {"name": "t3_a", "title": "Hi", "selftext": "all", "created_utc": EPOCH},
            },
            comment("t1_b", "t3_a", "one", listing(comment("t1_c", "t1_b", "[deleted]"))),
            {"kind": "more", "data": {"count": 3}},
        ),
        {
            "text": ["Hi\n\nall", "one", "[deleted]"],
            "parent_id": [None, "t3_a", "t1_b"],
            "thread_id": ["t3_a"] * 3,
            "thread_created_at": [NOON] * 3,
        },
    ),
    "Reddit dump": (
        {"id": "c", "body": "&gt; no", "created_utc": str(EPOCH), "author": "[deleted]"}
        | {"link_id": "t3_a", "parent_id": "t1_b"},
        {"id": ["c"], "text": ["> no"], "author": [None], "parent_id": ["b"], "thread_id": ["a"]},
    ),
    "Facebook Graph": (
        {
            "data": [
                {
                    "created_time": "2026-03-02T12:00:00+0000",
                    "message": "Me too",
                    "permalink_url": "https://fb.example/1/posts/2/?comment_id=3&reply_comment_id=4",
                }
            ]
        },
        {"id": ["4"], "text": ["Me too"], "parent_id": ["3"], "thread_id": ["2"]},
    ),
    "YouTube": (
        {
            "items": [
                {
                    "snippet": {
                        "videoId": "v",
                        "topLevelComment": {
                            "id": "a",
                            "snippet": {"textOriginal": "<3", "publishedAt": ISO},
                        },
                    },
                    "replies": {
                        "comments": [
                            {
                                "id": "a.b",
                                "snippet": {"textDisplay": "it&#39;s<br>ok", "publishedAt": ISO}
                                | {"parentId": "a"},
                            }
                        ]
                    },
                }
            ]
        },
        {"text": ["<3", "it's\nok"], "parent_id": [None, "a"], "thread_id": ["v", "v"]},
    ),
    "yt-dlp": (
        {"id": "v", "extractor": "youtube", "webpage_url": "https://video.example/v"}
        | {"comments": [{"id": "a", "parent": "root", "text": "hi", "timestamp": EPOCH}]},
        {"id": ["a"], "parent_id": [None], "thread_id": ["v"]},
    ),
    "Mastodon": (
        status(
            "2", "", reblog=status("1", "<p>a <a>#<span>b</span></a></p><p>&lt;c&gt;<br />d</p>")
        ),
        {"id": ["2"], "text": ["a #b\n\n<c>\nd"], "author_bio": ["Flyer"], "is_repost": [True]},
    ),
    "Bluesky, Jetstream v2": (
        {
            "payload": {"seq": 1, "did": "did:plc:a", "operation": "create", "rkey": "k"}
            | {"collection": "app.bsky.feed.post", "record": sky_record("hi")}
        },
        {"id": ["at://did:plc:a/app.bsky.feed.post/k"], "text": ["hi"], "author": ["did:plc:a"]},
    ),
    "Bluesky, a thread": (
        {
            "thread": {
                "post": {"uri": "at://a/p/2", "record": sky_record("asked for")},
                "parent": {"post": {"uri": "at://a/p/1", "record": sky_record("parent")}},
                "replies": [
                    {"notFound": True},
                    {"post": {"uri": "at://a/p/3", "record": sky_record("reply")}},
                ],
            }
        },
        {"text": ["asked for", "reply", "parent"]},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_files_and_feeds_share_one_mapping(case, read):
    value, expected = CASES[case]
    platform = platforms.recognise([value])
    assert platform.name == case.partition(",")[0]
    posts = platform.posts([value])
    assert posts.select(expected.keys()).to_dict(as_series=False) == expected
    assert set(posts["created_at"]) == {NOON}
    assert read(json.dumps(value, indent=2), "file")[0].equals(posts)
    # Past the first block, lines are decoded with only the fields that the mapping reads.
    padded = json.dumps(value) + " " * (1 << 20) + "\n"
    assert read(padded * 3, "file")[0].tail(len(posts)).equals(posts)


def test_a_page_with_no_posts_is_an_empty_table():
    posts = platforms.twitter.V2.posts([{"meta": {"result_count": 0}}])
    assert posts.is_empty()
    assert "created_at" in posts.columns


def test_records_that_are_not_posts_are_counted(read):
    tweet = CASES["Twitter v1.1"][0]
    lines = [{"limit": {"track": 3}}, tweet, {"delete": {"status": {"id": 1}}}, 7]
    posts, account = read("\n".join(map(json.dumps, lines)), "stream")
    assert len(posts) == 1
    assert account.files[0].not_posts.total() + account.broken == 3


def test_more_fields_can_be_kept(read):
    record = CASES["Reddit dump"][0] | {"label": "neg", "meta": {"coder": "x"}}
    posts, _ = read(record, "dump.json", keep=["label", "meta.coder", "absent"])
    assert posts.select("label", "meta.coder").rows() == [("neg", "x")]
    assert "absent" not in posts.columns
