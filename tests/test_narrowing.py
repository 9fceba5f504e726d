import polars as pl
import pytest

from hubbub import HubbubError
from hubbub.files import Account, as_posts
from hubbub.narrowing import Narrowing, Repeats

POSTS = as_posts(
    pl.DataFrame(
        [
            ("LATE again", "2026-03-01T23:30:00Z", "ann"),
            ("Free chocolate, can’t complain", "2026-03-02T12:00:00Z", "@AcmeAir"),
            ("RT @bo: lost\nmy bag #delayed", "2026-03-03T00:00:00Z", None),
            ("배송이 늦어요 (c++)", None, "cy"),
            (None, "2026-03-04T00:00:00Z", "di"),
        ],
        schema=["text", "created_at", "author"],
        orient="row",
    )
).with_row_index()


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"match": ["late"]}, [0]),
        ({"match": ["late,lost my bag"]}, [0, 2]),
        ({"match": ["delay*", "can't"]}, [1, 2]),
        ({"match": ["배송"]}, [3]),
        ({"match": ["(c++)"]}, [3]),
        ({"exclude": ["late", "bag"]}, [1, 3, 4]),
        ({"since": "2026-03-02"}, [1, 2, 4]),
        ({"until": "2026-03-02"}, [0, 1]),
        ({"until": "2026-03-02 12:00"}, [0]),
        ({"since": "2 March 2026", "until": "2026-03-02", "timezone": "Europe/Paris"}, [0, 1]),
        ({"no_reposts": True}, [0, 1, 3, 4]),
        ({"exclude_author": ["acmeair", "@Ann"]}, [2, 3, 4]),
    ],
)
def test_posts_are_narrowed_and_the_rest_counted(options, kept):
    account = Account()
    posts = Narrowing(**options).before_labels(POSTS, account)
    assert posts.equals(POSTS[kept])
    assert account.left_out.total() == len(POSTS) - len(kept)


@pytest.mark.parametrize(
    "options",
    [{"since": "soon"}, {"since": "2026-03-05", "until": "2026-03-01"}, {"match": [" "]}],
)
def test_options_that_make_no_sense_are_refused(options):
    with pytest.raises(HubbubError, match="--"):
        Narrowing(**options).before_labels(POSTS, Account())


LONG, DAY = "1790000000000000001", "2026-03-01"


@pytest.mark.parametrize(
    ("one", "other", "posts"),
    [
        ([(LONG, "a", DAY), (LONG, "a", DAY)], [(LONG, "a", None)], 1),
        ([(LONG, "a", DAY)], [(LONG, "a, edited", DAY)], 1),
        ([("1", "a", DAY)], [("1", "a", DAY), ("1", "another export's first row", DAY)], 2),
        ([(None, "a", DAY)] * 2, [(None, "a", DAY)] * 3, 3),
        ([(None, "a", None)], [(None, "a", None)], 2),
        ([(LONG, "a", DAY)], [("1790000000000000002", "a", DAY)], 2),
    ],
)
def test_a_post_in_overlapping_exports_counts_once(one, other, posts):
    repeats = Repeats()
    for source, rows in enumerate((one, other)):
        schema = dict.fromkeys(("id", "text", "created_at"), pl.String)
        repeats.note(as_posts(pl.DataFrame(rows, schema, orient="row")), source=source)
    assert repeats.is_first().sum() == posts
