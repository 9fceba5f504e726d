import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub import privacy


def masked(text):
    return pl.select(privacy.mask(pl.lit(text, pl.String))).item()


@pytest.mark.parametrize(
    "number",
    [
        *("4111 1111 1111 1111", "4111-1111-1111-1111", "378282246310005", "12345678"),
        *("GB29 NWBK 6016 1331 9268 19", "DE89370400440532013000", "078-05-1120"),
        *("+44 20 7946 0958", "(555) 010-4477", "+1 (555) 010-4477", "555.010.4477", "555-0104"),
        *("010-1234-5678", "06 12 34 56 78", "2019 2020 2021 2022"),
    ],
)
def test_numbers_are_masked(number):
    assert masked(f"Mine is {number}, so help me.") == "Mine is [number], so help me."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to ann.o'neil+x@mail.example.org.", "Write to [email]."),
        ("ann [at] example.org", "[email]"),
        ("my card ending in 4321", "my card ending in [number]"),
        ("Account no. 123456, sort code 12-34-56", "Account no. [number], sort code [number]"),
        ("번호는 010-1234-5678입니다", "번호는 [number]입니다"),
    ],
)
def test_details_are_masked(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        None,
        "@acme flight UA1234 left at 10:45 from gate 12, 3 hours late",
        "On 2026-03-14 10:30, or 14/03/2026 10:30, in 2019-2020",
        "It cost $1,250,000.50, €1.000.000.000 or 1,000,000 miles",
        "my card was declined 3 times",
    ],
)
def test_other_numbers_stay(text):
    assert masked(text) == text


@given(st.text("ab ,!", max_size=9), st.from_regex(r"([0-9]{4}[ -]?){3}[0-9]{4}", fullmatch=True))
def test_no_card_number_gets_through(around, card):
    assert not any(map(str.isdigit, masked(f"{around}{card}{around}")))


def test_pseudonyms_leave_no_trace_in_any_column(monkeypatch):
    monkeypatch.setenv(privacy.KEY_VARIABLE, "seed")
    text = [
        "@Bobby see https://ann.example/x or call 555-010-4477",
        "Thanks u/annie, ann@a.example",
    ]
    posts = pl.DataFrame(
        {
            "id": ["1790000000000000001", "at://did:plc:bobby/post/1"],
            "tweet_id": ["1790000000000000001", None],
            "text": text,
            "Message": text,
            "author": ["annie", "bobby"],
            "column_5": ["annie", "bobby"],
            "user.displayName": ["Annie A", "Bobby B"],
            "Profile ID": [5550104477, 5550104478],
            "author_bio": ["Annie from Leeds", None],
            "url": ["https://x.example/annie/1", None],
            "entities": [{"name": "annie"}, None],
            "airline_name": ["Acme", "Zephyr"],
            "user_rating": [4, 5],
        }
    )
    private = privacy.pseudonymise(posts)
    written = private.write_ndjson().lower()
    assert not any(trace in written for trace in ("ann", "bobby", "4477", "example"))
    ann, bob = private["author"]
    assert private["text"].to_list() == [
        f"@{bob} see [link] or call [number]",
        f"Thanks @{ann}, [email]",
    ]
    kept = ["tweet_id", "airline_name", "user_rating"]
    assert private.select(kept).equals(posts.select(kept))
    assert private["id"][0] == posts["id"][0]


def test_the_key_decides_the_pseudonyms(monkeypatch):
    def pseudonym(key):
        monkeypatch.setenv(privacy.KEY_VARIABLE, key)
        return privacy.pseudonymise(pl.DataFrame({"author": ["ann"]})).item()

    assert pseudonym("one") == pseudonym("one") != pseudonym("two")
