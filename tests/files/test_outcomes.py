import zipfile
from datetime import date, timedelta

import polars as pl
import pytest

from hubbub import HubbubError
from hubbub.files.outcomes import OutcomeOptions, read_outcome

CFPB = [
    *("Date received", "Product", "Sub-product", "Issue", "Sub-issue"),
    *("Consumer complaint narrative", "Company public response", "Company", "State", "ZIP code"),
    *("Tags", "Consumer consent provided?", "Submitted via", "Date sent to company"),
    *("Company response to consumer", "Timely response?", "Consumer disputed?", "Complaint ID"),
]
SINCE_JUNE = [name for name in CFPB if not name.endswith(("provided?", "disputed?"))]
WITHOUT_TEXT = [name for name in SINCE_JUNE if "narrative" not in name]
COMPLAINTS = [
    (date(2026, 3, 2), "PLOVER BANK, N.A.", "Credit card"),
    (date(2026, 3, 2), "PLOVER BANK, N.A.", "Credit card or prepaid card"),
    (date(2026, 3, 4), "PLOVER BANK, N.A.", "Mortgage"),
    (date(2026, 3, 5), "Plover Loans", "Mortgage"),
    (date(2026, 3, 5), "Tumble", "Mortgage"),
    (date(2026, 3, 6), "Tumbleweed", "Mortgage"),
]


def export(folder, rows=COMPLAINTS, header=CFPB, spelling="%F"):
    known = pl.DataFrame(rows, ["Date received", "Company", "Product"], orient="row")
    table = known.with_columns(
        pl.col("Date received").dt.to_string(spelling),
        pl.lit('They said "no",\nand XXXX left.').alias("Consumer complaint narrative"),
        pl.int_range(pl.len()).alias("Complaint ID"),
    )
    table = table.select(name if name in table else pl.lit("None").alias(name) for name in header)
    with zipfile.ZipFile(folder / "complaints.csv.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("complaints.csv", table.write_csv())
    return folder / "complaints.csv.zip"


def by_day(outcome, zone="UTC"):
    day = pl.col("created_at").dt.convert_time_zone(zone).dt.to_string("%m-%d")
    return dict(outcome.table.group_by(day).agg(pl.col("value").sum()).rows())


def read(folder, text, **options):
    (folder / "outcome.csv").write_text(text, encoding="utf-8")
    return read_outcome(folder / "outcome.csv", OutcomeOptions(**options))


@pytest.mark.parametrize("header", [CFPB, SINCE_JUNE, WITHOUT_TEXT])
@pytest.mark.parametrize("spelling", ["%m/%d/%y", "%F", "%FT01:37:21.000Z", "%m/%d/%Y"])
def test_every_cfpb_export_gives_the_same_days(tmp_path, header, spelling):
    path, zone = export(tmp_path, header=header, spelling=spelling), "America/New_York"
    outcome = read_outcome(path, OutcomeOptions("plover bank"), timezone=zone, day_first=True)
    assert by_day(outcome, zone) == {"03-02": 2, "03-04": 1}
    assert (outcome.name, outcome.of_events) == ("complaints", True)


@pytest.mark.parametrize(
    ("company", "product", "count"),
    [
        ("tumble", (), 1),
        (["Tumble", "plover loans"], (), 2),
        ("*", "mortgage", 4),
        ("plover bank", "Credit card", 1),
        ("plover bank", "card", 2),
    ],
)
def test_a_whole_name_wins_over_part_of_one(tmp_path, company, product, count):
    outcome = read_outcome(export(tmp_path), OutcomeOptions(company, product))
    assert outcome.table["value"].sum() == count


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "one of: PLOVER BANK, N.A.; Plover Loans; Tumble; Tumbleweed"),
        ({"company": "plover"}, r"More than one company.*N.A.; Plover Loans\.$"),
        ({"company": "acme"}, "No company .* 'acme'"),
        ({"company": "tumble", "product": "car loan"}, "No product .* one of: Mortgage"),
    ],
)
def test_an_unclear_choice_lists_the_names(tmp_path, options, message):
    with pytest.raises(HubbubError, match=message):
        read_outcome(export(tmp_path), OutcomeOptions(**options))


@pytest.mark.parametrize(("last_days_have", "days_kept"), [(4, 90), (1, 75)])
def test_days_that_the_cfpb_has_not_finished_are_left_out(tmp_path, last_days_have, days_kept):
    days = [at for at in range(90) for _ in range(4 if at < 75 else last_days_have)]
    rows = [(date(2026, 1, 1) + timedelta(at), "Tumble", "Mortgage") for at in days]
    assert len(by_day(read_outcome(export(tmp_path, rows)))) == days_kept


@pytest.mark.parametrize(
    ("text", "values", "averaged"),
    [
        ('week,calls\n2026-03-02,"1,200"\n2026-03-09,0\n', {"03-02": 1200, "03-09": 0}, False),
        ("Datum;Kurs\n02.03.2026;1.200,5\n09.03.2026;7\n", {"03-02": 1200.5, "03-09": 7}, True),
        ("month,churn\n2026-03,2.5%\n2026-04,n/a\n", {"03-01": 2.5}, True),
        ("id,date,paid\n1,2026-03-02,$4\n2,2026-03-09,$5\n", {"03-02": 4, "03-09": 5}, False),
    ],
)
def test_dates_and_values(tmp_path, text, values, averaged):
    outcome = read(tmp_path, text)
    assert (by_day(outcome), outcome.averaged, outcome.of_events) == (values, averaged, False)


def test_events_are_counted_whatever_numbers_describe_them(tmp_path):
    text = "ticket_id,opened,subject,refund\n" + "7,2026-03-02,late,12\n" * 4 + "8,soon,late,3\n"
    counted, summed = read(tmp_path, text), read(tmp_path, text, value="Refund")
    assert (by_day(counted), by_day(summed)) == ({"03-02": 4}, {"03-02": 48})
    assert counted.notes[-1].endswith("left out: 1.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("date,open,close\n2026-03-02,1,2\n", "--outcome-value one of: open, close"),
        ("name,size\nada,1\nbo,2\n", "--outcome-time one of: name, size"),
        ("date,n\n03/04/2026,1\n", "--day-first"),
        ("date,n\n", "no rows"),
    ],
)
def test_an_unclear_table_says_what_to_type(tmp_path, text, message):
    with pytest.raises(HubbubError, match=message):
        read(tmp_path, text)


def test_the_cfpbs_own_file(shared):
    path = shared / "data/outcomes/cfpb_raw_2016.csv"
    expected = len(pl.read_csv(path, infer_schema=False).filter(Company="Equifax"))
    assert read_outcome(path, OutcomeOptions("equifax")).table["value"].sum() == expected
