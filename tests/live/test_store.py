import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hubbub
from hubbub.errors import HubbubError
from hubbub.live import review, rollups
from hubbub.live.database import StoreError
from hubbub.live.store import Store
from hubbub.posts import SENTIMENTS
from tests.live.made_up import column, ready
from tests.made_up import MONDAY

STEPS = st.lists(
    st.tuples(
        st.sampled_from(["put", "delete", "relabel"]),
        st.integers(0, 3),
        st.sampled_from([*SENTIMENTS, None]),
    ),
    max_size=8,
)


@settings(max_examples=25)
@given(STEPS)
def test_totals_agree_with_the_posts_after_any_edits_deletions_and_new_labels(steps):
    expected = {}
    with TemporaryDirectory() as folder, Store(Path(folder, "s"), create=True) as store:
        for action, first, sentiment in steps:
            posts = ready([sentiment] * 2, first=first, apart=50_000, text=sentiment, thread_id="t")
            if action == "put":
                store.commit("a", posts)
                expected |= dict.fromkeys(posts["key"], sentiment)
            elif action == "delete":
                store.commit("a", posts.clear(), deleted=[f"key{first}"])
                expected.pop(f"key{first}", None)
            else:
                store.label_again()
                labels = posts.head(1).drop("text", "key")
                store.relabel(store.waiting(2).select("number", "text").join(labels, how="cross"))
        assert dict(store.rows("SELECT key, text FROM posts")) == expected
        for size in rollups.SIZES:
            counted = f"""SELECT created_at / 1000000 / {size} * {size}, ifnull(sentiment, ''),
                ifnull(waiting, 0), count(*) FROM posts GROUP BY 1, 2, 3"""
            kept = "SELECT start, sentiment, waiting, posts FROM totals WHERE size = ?"
            assert sorted(store.rows(kept, size)) == store.rows(counted)
        comments = store.rows("SELECT count(sentiment), total(p_negative) FROM posts")
        assert store.rows("SELECT total(comments), total(negative) FROM thread_sums") == comments
        assert store.value("SELECT total(comments) FROM threads") == comments[0][0]


def test_a_batch_and_its_checkpoint_commit_together_or_not_at_all(store):
    store.commit("a", ready(["neutral"]), checkpoint={"at": 1})
    with pytest.raises(TypeError):
        store.commit("a", ready(["neutral"] * 600, first=1), checkpoint={"at": object()})
    assert (len(column(store.path)), store.checkpoint("a")) == (1, {"at": 1})


def test_a_full_disk_gets_one_line_and_loses_nothing(store):
    store.commit("a", ready(["neutral"]))
    store.write("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="full"):
        store.commit("a", ready(["neutral"] * 2_000, first=1))
    assert len(column(store.path)) == 1


def test_seeing_a_post_again_keeps_its_correction_and_an_edit_drops_it(store):
    post = ready(["neutral"], key="a\0😀")
    store.commit("a", post)
    review.correct(store, 1, {"sentiment": "positive"})
    assert store.commit("b", post.with_columns(likes=7)) == (0, 0, 0)
    assert store.rows("SELECT source, likes, corrected FROM posts") == [("a", 7, "positive")]
    assert store.commit("a", post.with_columns(text=pl.lit("changed"))) == (0, 1, 0)
    assert store.rows("SELECT number, text, corrected FROM posts") == [(1, "changed", None)]


def test_labels_made_for_a_text_that_has_since_changed_are_not_kept(store):
    store.commit("a", ready(["neutral"] * 2, waiting=True))
    late = store.waiting(2).select("number", "text").hstack(ready(["positive"] * 2).drop("text"))
    store.commit("a", ready(["negative"], text="changed", waiting=True))
    store.relabel(late)
    assert store.rows("SELECT sentiment, waiting FROM posts") == [
        ("negative", 1),
        ("positive", None),
    ]


def test_a_deleted_post_leaves_no_trace_in_the_file(path):
    with Store(path, create=True) as store:
        store.commit("a", ready(["neutral"] * 2, text=["a private remark", "another"]))
        store.commit("a", pl.DataFrame(), deleted=["key0"])
    assert list(path.parent.iterdir()) == [path]
    assert b"private" not in path.read_bytes()


def test_only_a_store_of_this_format_is_opened_and_nothing_else_is_touched(path, tmp_path):
    with pytest.raises(HubbubError, match="There is no store"):
        Store(path)
    (text := tmp_path / "posts.csv").write_text("text\nhello there\n" * 20)
    with closing(sqlite3.connect(other := tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE mine (a)")
    for file in (text, other):
        before = file.read_bytes()
        with pytest.raises(HubbubError, match="not a Hubbub store"):
            Store(file, create=True)
        assert file.read_bytes() == before
    with Store(path, create=True) as store:
        store.write("PRAGMA user_version = 2")
    with pytest.raises(HubbubError, match="format 2, and this Hubbub reads format 1"):
        hubbub.read(path)


def test_a_store_reads_back_with_its_own_columns_while_a_writer_holds_it(store):
    store.commit(
        "a", ready(["negative", None], brand=["Acme", None], is_repost=True, topics="\nA\nB\n")
    )
    with store.writing() as db:
        db.execute("DELETE FROM posts")
        posts = hubbub.read(store.path)
    first = posts.select(
        "id", "created_at", "sentiment", "p_negative", "brand", "is_repost", "topics"
    )
    assert first.row(0) == ("id0", MONDAY, "negative", 1, "Acme", True, "A, B")
    assert posts["sentiment"][1] is None
