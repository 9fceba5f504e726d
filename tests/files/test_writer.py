import csv
from datetime import UTC, datetime

import openpyxl
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from hubbub import HubbubError
from hubbub.files import check_destination, excel, read, write

FORMULAS = ["=1+1", "+1", "-1", "@ann hi", "\t=1", "'=kept", "<r>&</r>"]
TEXTS = st.one_of(
    st.text(st.characters(exclude_categories=["Cs", "Cn"]), min_size=1),
    st.text("'=+-@ ,\"\n\r\ta1", min_size=1),
    st.sampled_from([*FORMULAS, "NA", "null", "007", "_x0041_"]),
)
POSTS = st.lists(
    st.fixed_dictionaries(
        {
            "id": st.integers(10**17, 10**18).map(lambda number: f"{number}1"),
            "text": TEXTS,
            "created_at": st.integers(10**9, 2 * 10**9).map(
                lambda s: datetime.fromtimestamp(s, UTC)
            ),
            "likes": st.integers(-5, 10**6),
            "is_repost": st.booleans(),
        }
    ),
    min_size=1,
    max_size=6,
).map(pl.DataFrame)


@pytest.mark.parametrize("kind", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(posts=POSTS)
def test_posts_read_back_as_they_were_written(tmp_path, kind, posts):
    write(posts, tmp_path / f"out.{kind}")
    assert read(tmp_path / f"out.{kind}").rows() == posts.rows()


def test_csv_is_guarded_unless_raw(tmp_path):
    def cells(**options):
        table = pl.DataFrame({"text": FORMULAS[:-1], "=score": "-0.5"})
        write(table, tmp_path / "out.csv", **options)
        assert read(tmp_path / "out.csv").equals(table)
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    assert cells() == [["text", "'=score"], *([f"'{text}", "-0.5"] for text in FORMULAS[:-1])]
    assert cells(raw_csv=True) == [["text", "=score"], *([t, "-0.5"] for t in FORMULAS[:-1])]


def test_another_programs_apostrophes_stay(tmp_path):
    (tmp_path / "excel.csv").write_bytes("text\r\n'@ann' said so\r\n".encode("utf-8-sig"))
    assert read(tmp_path / "excel.csv")["text"].to_list() == ["'@ann' said so"]


def test_excel_gets_text_cells_for_ids_and_formulas(tmp_path):
    table = pl.DataFrame({"text": FORMULAS, "id": "12", "user": 2**60, "stars": "4", "zip": "007"})
    write(table, tmp_path / "out.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows(min_row=2))
    assert [[cell.value for cell in row] for row in rows] == [
        [text, "12", str(2**60), 4, "007"] for text in FORMULAS
    ]
    assert {row[0].data_type for row in rows} == {"s"}


@pytest.mark.parametrize("texts", [["a"] * 4, ["a" * 40_000]])
def test_what_excel_would_cut_short_is_refused(tmp_path, monkeypatch, texts):
    monkeypatch.setattr(excel, "MAX_ROWS", 3)
    with pytest.raises(HubbubError, match="Excel"):
        write(pl.DataFrame({"text": texts}), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("late", [{}, {"late": 1.5}])
def test_batches_give_what_the_whole_table_does(tmp_path, kind, late):
    table = pl.DataFrame(
        {
            "text": ["=a", None],
            "at": datetime(2026, 3, 2, tzinfo=UTC),
            "brand": pl.Series(["x", "y"], dtype=pl.Categorical),
            "grade": pl.Series(["b", "a"], dtype=pl.Enum(["a", "b"])),
            "user": [{"name": "ann", "tags": ["x"]}, None],
            "nothing": None,
        }
    )
    batches = [table, table.clear(), table, table.with_columns(**late)]
    write(batches, tmp_path / f"parts.{kind}")
    write(pl.concat(batches, how="diagonal"), tmp_path / f"whole.{kind}")
    parts, whole = sorted(tmp_path.iterdir())
    if kind == "parquet":
        assert_frame_equal(pl.read_parquet(parts), pl.read_parquet(whole))
    else:
        assert parts.read_bytes() == whole.read_bytes()


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_later_batches_may_bring_columns_and_lists(tmp_path, kind):
    batches = [pl.DataFrame({"text": ["a"]}), pl.DataFrame({"text": ["b"], "tags": [["x", "y"]]})]
    write(batches, tmp_path / f"out.{kind}")
    assert read(tmp_path / f"out.{kind}").rows() == [("a", None), ("b", '["x","y"]')]


def test_an_interrupted_write_changes_nothing(tmp_path):
    def batches():
        yield pl.DataFrame({"text": ["new"]})
        raise KeyboardInterrupt

    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write(batches(), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_an_input_is_never_the_output_under_any_name(tmp_path):
    (tmp_path / "in.csv").write_text("text\na\n")
    (tmp_path / "link.csv").hardlink_to(tmp_path / "in.csv")
    for given_as in (tmp_path / "in.csv", tmp_path, f"{tmp_path}/i*.csv"):
        with pytest.raises(HubbubError, match="also an input"):
            check_destination(tmp_path / "link.csv", inputs=[given_as])
