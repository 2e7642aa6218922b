import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.settings.file import create_settings, load_settings
from oncohort.orchestration.sources.adding import field_rules
from oncohort.orchestration.sources.table.settings import TableStudy
from oncohort.orchestration.sources.table.table_file import TableFile
from tests.orchestration.sources.test_own_tables import workbook
from tests.support.cli import in_process
from tests.support.studies import Curated

ROWS = "a1,58,9.5,1\na2,66,14,0\n"
COLUMNS = ["Case ID", "Age (years)", "OS (months)", "OS event"]
HEADERS = {
    "wrapped in the middle": 'Case ID,"Age\n(years)","OS\r\n(months)",OS event\n',
    "wrapped at the end": 'Case ID,Age (years),OS (months),"OS\nevent"\n',
    "units below": "Case ID,Age,OS,OS event\n,years,(months),\n",
    "units said twice": "Case ID,Age (years),OS,OS event\nunits,years,months,-\n",
    "heading above": ",,OS,\nCase ID,Age (years),months,event\n",
    "names below": "Case ID,Age (years),OS,\n,,months,event\n",
    "title above": "Ward 4,export\nCase ID,Age (years),OS (months),OS event\n",
}
WHOLE = [["Subject", "Sex"], *([f"s{n}", "F"] for n in range(4))]
PART = [["Patient number", "Subject", "Sex", "Age"], [1, "s1", "F", 50], [3, "s3", "F", 60]]


@pytest.fixture
def read(tmp_path):
    def read(text, **rules):
        (tmp_path / "t.csv").write_text(text)
        return TableFile(tmp_path / "t.csv", TableStudy(source="table", path="", **rules)).read()

    return read


@pytest.mark.parametrize("header", HEADERS.values(), ids=HEADERS)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_header_of_two_lines_gives_one_name_a_column(read, header, delimiter):
    table = read((header + ROWS).replace(",", delimiter))
    assert (table.columns, table.patient_ids) == (COLUMNS, ["a1", "a2"])


def test_headings_tell_columns_of_one_name_apart(read):
    table = read(",OS,,PFS,\nPatient,months,status,months,status\na,5,1,2,1\n")
    assert table.columns[1:] == ["OS (months)", "OS status", "PFS (months)", "PFS status"]


def test_a_row_of_units_is_named_and_must_agree(read):
    table = read("Age,Albumin\nyears,g/L\n61,40\n")
    assert table.patient_ids == ["1"] and "Line 2 is a row of units" in table.notes[0].detail
    with pytest.raises(OncohortError, match="line 2: the row of units says that OS_MONTHS is in days"):
        read("ID,OS_MONTHS\n,days\na,300\n")
    assert read("ID,T\n,days\na,300\n", columns={"os_days": "T"}).columns == ["ID", "T"]


@pytest.mark.parametrize("last", ["Total,,2", "TOTAL (n=2),,", "Total:,2,", ",Total,2", "```"])
def test_a_total_or_a_fence_is_no_patient(read, last):
    table = read(f"```csv\nSurgery,Patient,Age\nTotal gastrectomy,a,60\nNone,b,70\n{last}\n")
    assert table.patient_ids == ["a", "b"]


def test_a_markdown_table_has_no_patient_of_dashes(read):
    assert read("| Patient | Age |\n|---|:---:|\n| a | 60 |\n").patient_ids == ["a"]


def test_every_missing_column_is_named_at_once(read):
    with pytest.raises(OncohortError, match="no column 'X' for sex, and no 'Y' for ecog"):
        read("Patient,Age\na,60\n", columns={"sex": "X", "ecog": "Y"})


def test_two_maps_to_one_field_are_refused():
    with pytest.raises(OncohortError, match="os_status both 'Dead' and 'Vital'"):
        field_rules(["Dead=os_event", "Vital=os_status"], None, None)
    assert field_rules(["A=sex", "A=sex"], None, None) == {"columns": {"sex": "A"}}


def test_sheets_of_other_patients_are_asked_about_though_a_refresh_goes_on(tmp_path):
    other = [["Subject", "Sex", "Age"], ["v1", "M", 70]]
    book = workbook(tmp_path / "t.xlsx", Discovery=WHOLE, Validation=other)
    file = TableFile(book, TableStudy(source="table", path=""))
    with pytest.raises(OncohortError, match=r"Discovery \(4 patients\), Validation \(1 patient\). Choose"):
        file.sheet_to_record(None)
    assert "not Discovery (4 patients)" in file.read().notes[0].detail


def test_add_records_the_whole_cohorts_sheet_counts_as_a_refresh_and_ends_with_remedies(
    tmp_path, monkeypatch
):
    workspace = Workspace(tmp_path)
    create_settings(workspace)
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(tmp_path))
    rows = [["Subject", "Sample", "OS months", "OS event"], ["s1", "t1", 4, 1], ["s1", "t2", 4, 1]]
    rows += [["s2", "t3", -2, 1], ["s3", "t4", 9, 0], ["s3", "t4", 9, 0], ["Total", 4]]
    workbook(tmp_path / "t.xlsx", RNA=[[*PART[0], "ECOG"], *PART[1:]], All=rows)
    calls = ["t1\tKRAS\tMissense_Mutation", "t3\tTP53\tSilent", "t9\tTP53\tSilent"]
    (tmp_path / "c.maf").write_text("\n".join(["Sample\tHugo_Symbol\tVariant_Classification", *calls]))
    add = ["add", "table", tmp_path / "t.xlsx", "--study", "ours", "--maf", tmp_path / "c.maf"]
    lines = in_process(*add).splitlines()

    study = load_settings(workspace).studies["ours"]
    assert study.sheet == "All"
    curated = Curated(tmp_path, {"ours": study.model_dump(exclude_none=True)})
    counts = [curated.value(table, "ours", "count(*)") for table in ("patients", "samples", "mutations")]
    assert counts[:2] == [3, 4] and lines[0] == "{} patients, {} samples, {} calls".format(*counts)
    assert curated.rows("survival", "ours", "count(*), count(*) filter (event)") == [(2, 1)]
    assert lines[1] == "OS: 2 patients, 1 event"
    assert lines[-1] == "  --panel exome"
