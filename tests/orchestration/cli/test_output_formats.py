"""An ending that names a format gives that format, or a refusal."""

import datetime as dt
from decimal import Decimal

import docx
import openpyxl
import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.files import workbook
from oncohort.analytics.reports.document import Document
from oncohort.orchestration.cli.output import Format, write_rows
from oncohort.orchestration.cli.output_file import DocumentFile, OutputFile


def written(file, rows=(["=1+1", 2.5],), format=None):
    write_rows([f"c{at}" for at in range(len(rows[0]))], iter(rows), format, OutputFile(file))
    return file


def test_rows_follow_the_ending(tmp_path):
    assert written(tmp_path / "a.tsv").read_text() == "c0\tc1\n'=1+1\t2.5\n"
    assert written(tmp_path / "a.txt").read_text() == "c0,c1\n'=1+1,2.5\n"
    assert written(tmp_path / "a.JSON").read_text().startswith("[")
    assert written(tmp_path / "b.txt", format=Format.json).read_text().startswith("[")
    assert docx.Document(written(tmp_path / "a.docx")).tables[0].cell(1, 0).text == "=1+1"


def test_excel_gets_each_value_whole(tmp_path):
    noon = dt.datetime(2020, 1, 2, 12, tzinfo=dt.UTC)
    kept = ["=1+1", "#N/A", "007", "SEPT2", 3, 1e-30, True, None]
    changed = {Decimal("1.5"): 1.5, 10**16 + 1: "10000000000000001", float("inf"): "inf", noon: str(noon)}
    _, cells = openpyxl.load_workbook(written(tmp_path / "a.xlsx", [[*kept, *changed, [1]]])).active
    assert [cell.value for cell in cells] == [*kept, *changed.values(), "[1]"]
    assert [cell.data_type for cell in cells[:2]] == ["s", "s"]


@pytest.mark.parametrize(
    ("name", "format", "n_rows", "message"),
    [
        ("a.parquet", None, 1, "must end in one of"),
        ("a.csv.gz", None, 1, "must end in one of"),
        ("a.xlsx", Format.csv, 1, "another format than --format csv"),
        ("a.xlsx", None, 300, "Excel holds at most"),
        ("a.docx", None, 20_001, "too large for pages"),
    ],
)
def test_a_refusal_leaves_the_earlier_file(tmp_path, monkeypatch, name, format, n_rows, message):
    monkeypatch.setattr(workbook, "MOST_ROWS", 300)
    (file := tmp_path / name).write_text("earlier")
    with pytest.raises(OncohortError, match=message):
        written(file, [[1]] * n_rows, format)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_a_document_follows_the_ending_and_is_html_without_one(tmp_path):
    for name, start in {"a.pdf": b"%PDF", "a.docx": b"PK", "a.htm": b"<!doc", "v1.2": b"<!doc"}.items():
        DocumentFile(tmp_path / name).write_document(Document("Title"))
        assert (tmp_path / name).read_bytes().startswith(start)
    with pytest.raises(OncohortError, match="must end in one of"):
        DocumentFile(tmp_path / "a.png")
