import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hubbub import HubbubError
from hubbub.files import sources

ROWS = [
    ["id", "created_at", "text", "likes"],
    ["007", "2026-03-14 10:00:00", 'Café was "great", merci; bientôt', "3"],
    ["008", "2026-03-15 10:00:00", "two\nlines", "1200"],
    ["009", "2026-03-16 10:00:00", "NA", "0"],
    ["010", "2026-03-17 10:00:00", "null", ""],
]


def saved(rows=ROWS, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return out.getvalue()


WAYS = {
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "Windows line ends": saved(lineterminator="\r\n"),
    "no last line end": saved().rstrip("\n"),
    "a mark": saved().encode("utf-8-sig"),
    "UTF-16": saved(delimiter="\t").encode("utf-16"),
    "UTF-16 with no mark": saved().encode("utf-16-le"),
    "a code page": saved().encode("cp1252"),
    "titles": "Mentions of Acme\nExported,2026-04-01\n\n" + saved(),
    "a separator line": "sep=;\n" + saved(delimiter=";"),
    "empty rows": saved([*ROWS[:2], [], [""] * 4, *ROWS[2:], [""] * 4]),
    "a total": saved([*ROWS, ["Total", "", "", "1203"]]),
    "two exports joined": saved([*ROWS[:3], ROWS[0], *ROWS[3:]]),
    "capitals": saved([["ID ", "Created At", "TEXT", "Likes"], *ROWS[1:]]),
    "a row that stops short": saved([*ROWS[:4], ROWS[4][:3]]),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", ["posts.csv", "download"])
def test_however_it_is_saved_the_posts_are_the_same(read, way, name):
    clean, _ = read(saved())
    posts, account = read(WAYS[way], name)
    assert clean["text"].to_list() == [row[2] for row in ROWS[1:]]
    assert posts.select(clean.columns).equals(clean)
    assert not account.warnings()


@pytest.mark.parametrize(
    "bad", ['5,"cut off in the mid', "5", "5,one,comma,too,many", '5,"never closed,1']
)
def test_a_broken_row_is_located_and_the_rest_is_read(read, bad):
    posts, account = read(f'id,text,likes\n1,"two\nlines",1\n{bad}\n6,"fine, too",2\n7,last,3\n')
    assert posts["id"].to_list() == ["1", "6", "7"]
    assert account.files[0].broken.places == ["line 4"]


def test_a_file_cut_off_in_its_last_row(read):
    posts, account = read("id,text,likes\n1,whole,1\n2,half a te")
    assert (len(posts), account.broken) == (1, 1)


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ('1,5" nails', '5" nails'),
        ("1,typed, with commas", "typed, with commas"),
        ('1,"said "no", twice"', 'said "no", twice'),
        ('1,"said \\"no\\", twice"', 'said "no", twice'),
    ],
)
def test_rows_that_can_be_read_only_one_way_are_mended(read, row, text):
    posts, _ = read(f"id,text\n{row}\n2,next\n")
    assert posts["text"].to_list() == [text, "next"]


def test_a_stray_quote_between_tabs_swallows_nothing(read):
    posts, _ = read('id\ttext\n1\t"Never again\n2\tfine\n3\t"Hi" she said\n', "posts.tsv")
    assert posts["text"].to_list() == ['"Never again', "fine", '"Hi" she said']


@pytest.mark.parametrize(
    "lines",
    [
        ["Late again, thanks Acme", "Lovely crew, as ever", 'They said "no", twice'],
        ["[deleted]", "{sigh} another delay"],
        ["great"],
        ["Nice one", "comment", "Not so nice"],
    ],
)
def test_plain_text_is_a_post_a_line(read, lines):
    posts, _ = read("\r\n\r\n".join(lines), "posts.txt")
    assert posts["text"].to_list() == lines


@pytest.mark.parametrize(
    "content",
    [
        "I love this airline\nWorst flight, ever\n",
        "review\nI love this airline\nWorst flight, ever\n",
        'pos,I love this airline\npos,"Worst flight, ever"\n',
        '1,I love this airline\n0,"Worst flight, ever"\n',
        "Timestamp,How was it for you today?\n2026-01-20,I love this airline\n"
        '2026-01-21,"Worst flight, ever"\n',
    ],
)
def test_a_header_is_told_from_a_first_post(read, content):
    assert read(content)[0]["text"].to_list() == ["I love this airline", "Worst flight, ever"]


def test_an_encoding_is_found_however_late_it_shows(read):
    posts, _ = read(("text\n" + ("plain " * 200 + "\n") * 1000 + "très déçu\n").encode("cp1252"))
    assert posts["text"][-1] == "très déçu"


def test_one_damaged_byte_is_counted_and_harms_no_other_post(read):
    posts, account = read("text\ntrès déçu 😀\n".encode() + b"bad \xff byte\n")
    assert posts["text"].to_list() == ["très déçu 😀", "bad � byte"]
    assert "not utf-8" in account.warnings()[0]


@pytest.mark.parametrize("content", [b"", b"id,text\n", bytes(range(256)) * 9, b"<html><p>Log in"])
def test_what_holds_no_posts_is_refused(read, content):
    with pytest.raises(HubbubError, match=r"posts\.csv: It (has no posts|is not)"):
        read(content)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    texts=st.lists(st.text("ab é😀\",;\t\n\\'=", min_size=1), min_size=1, max_size=8),
    delimiter=st.sampled_from(",;\t"),
    chunk=st.integers(40, 200),
)
def test_any_text_survives_any_cut_into_blocks(read, monkeypatch, texts, delimiter, chunk):
    monkeypatch.setattr(sources, "_CHUNK_BYTES", chunk)
    rows = [["id", "text", "note"], *([str(n), text, "x"] for n, text in enumerate(texts))]
    posts, account = read(saved(rows, delimiter=delimiter), encoding="utf-8")
    assert posts["text"].to_list() == texts
    assert not account.warnings()
