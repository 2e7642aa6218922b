import gzip

import openpyxl
import pytest

from oncohort.analytics import OncohortError
from oncohort.orchestration.formats import limits
from oncohort.orchestration.formats.text import stream_lines
from oncohort.orchestration.settings.patterns import search
from oncohort.orchestration.sources.table.settings import TableStudy
from oncohort.orchestration.sources.table.table_file import TableFile

RULES = TableStudy(source="table", path="")


def test_a_small_gzipped_file_that_holds_too_much_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 20_000_000)
    file = tmp_path / "t.csv.gz"
    file.write_bytes(gzip.compress(b"Patient,Age\n" + b"a,1\n" * 5_100_000, 6))
    with pytest.raises(OncohortError, match="when unpacked"):
        TableFile(file, RULES).read()
    with pytest.raises(OncohortError, match="over 100 times its size"):
        next(stream_lines(file, file.name))


def test_a_stray_cell_far_from_the_table_is_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Patient", "Age"])
    book.active["Z1048576"] = "x"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(OncohortError, match="reaches row 1,048,576 and column Z"):
        TableFile(tmp_path / "t.xlsx", RULES).read()


@pytest.mark.parametrize("delimiter", ",\t")
def test_a_huge_cell_is_called_one(tmp_path, delimiter):
    (tmp_path / "t.csv").write_text(f"Patient,Note\na,b\nc,{'x' * 200_000}\n".replace(",", delimiter))
    with pytest.raises(OncohortError, match=r"line 3: a cell is over the limit of 131,072 characters\.$"):
        TableFile(tmp_path / "t.csv", RULES).read()


def test_a_pattern_that_would_backtrack_gives_its_answer():
    rules = TableStudy(source="table", path="", patterns={"patient_id": "^(a+)+$"})
    assert rules.identifier("patient_id", "a" * 200 + "!") == "a" * 200 + "!"
    assert search("^(?!normal)", "Tumor", ignore_case=True)


def test_a_pattern_that_needs_backtracking_is_stopped(monkeypatch):
    monkeypatch.setattr("oncohort.orchestration.settings.patterns._MOST_SECONDS", 0.02)
    with pytest.raises(OncohortError, match="takes over"):
        search("^(?=a)(a|aa)+$", "a" * 200 + "!")
