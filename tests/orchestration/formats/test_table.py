import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncohort.analytics import OncohortError
from oncohort.orchestration.formats import limits
from oncohort.orchestration.formats.batches import batches
from oncohort.orchestration.formats.table import Table


def table(text):
    return Table("file.txt", io.StringIO(text), [["PATIENT_ID"], ["AGE", "AGE_YEARS"]])


def read(text):
    _, rows = table(text).select({"patient": ["PATIENT_ID"], "age": ["AGE", "AGE_YEARS"]})
    return list(rows)


SAME_TABLE = {
    "tabs": "PATIENT_ID\tAGE\nP1\t61\nP2\t\n",
    "commas": "PATIENT_ID,AGE\nP1,61\nP2,\n",
    "semicolons": "PATIENT_ID;AGE\nP1;61\nP2;\n",
    "bars": "PATIENT_ID|AGE\nP1|61\nP2|\n",
    "quotes, as R writes them": '"PATIENT_ID"\t"AGE"\n"P1"\t"61"\n"P2"\t""\n',
    "other spellings": " Patient Id \tage (years)\nP1\t61\nP2\t\n",
    "other order": "AGE\tNOTE\tPATIENT_ID\n61\tx\tP1\n\ty\tP2\n",
    "a title": "Patients, December\n\nPATIENT_ID\tAGE\nP1\t61\nP2\t\n",
    "comments": "#PATIENT_ID\tAGE\nPATIENT_ID\tAGE\nP1\t61\n# checked\nP2\t\n",
    "empty rows": "PATIENT_ID\tAGE\n\nP1\t61\n\t\n \nP2\t\n\t\t\t\n",
    "ragged ends": "PATIENT_ID\tAGE\t\t\nP1\t61\t\t\t\t\nP2",
    "two files joined": "PATIENT_ID\tAGE\nP1\t61\nPATIENT_ID\tAGE\nP2\t\n",
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_every_way_of_saving_a_table_reads_the_same(text):
    assert read(text) == [("P1", "61"), ("P2", "")]


def test_a_row_of_data_may_start_with_a_hash():
    assert read("AGE\tPATIENT_ID\n#N/A\tP1\n") == [("P1", "#N/A")]


def test_a_stray_quote_between_tabs_is_text():
    assert read('PATIENT_ID\tAGE\nP1\t"about 60\nP2\t5" tall\n') == [("P1", '"about 60'), ("P2", '5" tall')]


def test_a_spreadsheets_cell_can_hold_line_breaks():
    rows = table('PATIENT_ID\tAGE\tNOTE\nP1\t"6\n1"\tx\nP2\t62\t"a\n\n""b"""\nP3\t63\n').rows()
    assert list(rows) == [["P1", "6\n1", "x"], ["P2", "62", 'a\n\n"b"'], ["P3", "63", ""]]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text('ab1,;|"\n', max_size=6), min_size=1, max_size=4), st.sampled_from(",;|"))
def test_what_a_csv_writer_wrote_comes_back(values, delimiter):
    rows = [(f"P{number}", value) for number, value in enumerate(values)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows([("PATIENT_ID", "AGE"), *rows])
    assert read(text.getvalue()) == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "file.txt is empty"),
        ("PATIENT_ID\tSEX\nP1\tF\n", "file.txt has no column named AGE or AGE_YEARS"),
        ("PATIENT_ID\tAGE\tAGE\n", "line 1: two columns are named AGE"),
        ("PATIENT_ID\tAge\tAGE\n", "line 1: two columns are named Age"),
        ("PATIENT_ID\tAGE\nP1\t61\nP2\t6\t2\n", "line 3: the row has 3 cells and the header 2"),
        ('PATIENT_ID,AGE\nP1,61\nP2,"62\nP3,63\n', "line 3: a quoted cell is broken"),
        ('PATIENT_ID\tNOTE\tAGE\nP1\t"open\nP2\t\t61\n', "line 2: a quoted cell is broken"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_place_and_the_cause(text, message):
    with pytest.raises(OncohortError, match=message):
        read(text)


def test_the_search_for_a_header_stops_at_its_limit():
    lines = iter(["not a header\n"] * (limits.LINES_ABOVE_HEADER + 5))
    with pytest.raises(OncohortError, match="no column named ID"):
        Table("file.txt", lines, [["ID"]])
    assert len(list(lines)) == 5


def test_too_many_columns_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "COLUMNS", 2)
    with pytest.raises(OncohortError, match="over 2 columns"):
        table("PATIENT_ID\tAGE\tSEX\n")


@given(
    st.lists(st.text('ab#" \t,', max_size=6).map(lambda line: line + "\n"), max_size=6),
    st.sampled_from("\t,"),
)
def test_batches_hold_what_rows_do(lines, delimiter):
    def cells(read):
        table = Table("t", [f"a{delimiter}b\n", f"1{delimiter}2\n", *lines], [["a"]])
        try:
            return [cell.strip() for part in read(table) for cell in part]
        except OncohortError as error:
            return str(error)

    assert cells(lambda table: (batch.cells.to_pylist() for batch in batches(table))) == cells(Table.rows)
