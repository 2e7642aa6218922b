from datetime import date

import openpyxl
import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.demo.files import write_folder
from oncohort.orchestration.sources.table.settings import TableStudy
from oncohort.orchestration.sources.table.table_file import TableFile
from tests.support.cli import oncohort, one_error, succeed
from tests.support.studies import Curated, write_study

DATES = "Patient,Treatment start,Date of progression,Date of death,Last follow-up\n"
FILES = {
    "clean.csv": "Patient ID,Age,Albumin (g/dL),PD-L1 TPS,OS (months),OS event\n"
    "1,61.5,4,50,10,1\n2,70,3.5,0,20,0\n",
    "saved.csv": "Our cohort, 2026\r\n\r\npatient_id;AGE;albumin g/L;pdl1;os_months;Death\r\n"
    "1;61,5;40;50%;10;yes\r\n"
    ";;;;;\r\n2;70;35;<1%;20;no\r\nMean;65,75;;;;\r\nAges are at diagnosis\r\n",
    "day_first.csv": DATES + 'a,01/02/2020,2 Apr 2020,,31/01/2021\nb,2020-01-01,,"Mar 1, 2020",',
    "unread.csv": DATES + "a,2020-01-01,,2020-03-01,\nc,2020-01-01,,soon,2020-06-01",
    "ambiguous.csv": DATES + "a,01/02/2020,,01/03/2020,\nb,01/02/2020,,,01/04/2020\n",
    "export.tsv": "Study ID\tSample ID\tSex\nhome\ts1\tF\n",
    "codes.csv": "ID,PD-L1\n" + "".join(f"{n},{n % 2}\n" for n in range(10)),
    "fractions.csv": "ID,PD-L1\n" + "".join(f"{n},{n / 10}\n" for n in range(10)),
    "calls.maf": "Tumor_Sample_Barcode\tHugo_Symbol\tVariant_Classification\n1\tHIST1H1C\tMissense_Mutation\n"
    "1\tP53\tMissense_Mutation\n1\tTWO\tSilent\n1\tMLL2\tSilent\n",
    "panel.csv": "Our panel\nGene,Exons\nH1-2,1\nTP53,11\n",
    "wide.csv": "Gene,Name,X1,X2,X3\nEGFR,receptor,1,2,9\nENSG00000141510.9,p53,3,4,9\n",
    "tall.tsv": "EGFR\tTP53\n1\t1\t3\n2\t2\t4\n",
    "hgnc.txt": "symbol\tprev_symbol\talias_symbol\tensembl_gene_id\nH1-2\tHIST1H1C\tTWO|TP53\t\n"
    'TP53\t\t"P53|TWO|HIST1H1C"\tENSG00000141510\nKMT2B\t\tMLL2\t\n',
}


def workbook(file, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    root = write_folder(tmp_path_factory.mktemp("tables"), FILES)
    rows = [["Title"], [], ["Subject", "Diagnosis date", "Last contact", "Vital status"]]
    rows += [[17, date(2020, 1, 1), date(2020, 3, 1), "Dead"]]
    workbook(root / "book.xlsx", Notes=[["Read me"]], Data=rows)
    names = ["clean.csv", "saved.csv", "day_first.csv", "ambiguous.csv", "export.tsv", "book.xlsx"]
    entries = {
        name.split(".")[0]: {"source": "table", "path": name}
        for name in [*names, "unread.csv", "codes.csv", "fractions.csv"]
    }
    entries["told"] = entries["ambiguous"] | {"date_order": "month_first"}
    entries["clean"] |= {"maf": "calls.maf", "panel": "panel.csv", "expression": "wide.csv"}
    entries["saved"] |= {"expression": "tall.tsv"}
    write_study(root / "home", samples=["PATIENT_ID|SAMPLE_ID", "p1|s1"])
    entries["home"] = {"source": "cbioportal", "path": "home"}
    return Curated(root, entries, gene_reference={"path": "hgnc.txt"})


@pytest.mark.parametrize("study", ["clean", "saved"])
def test_a_table_as_people_save_it_equals_a_clean_one(curated, study):
    columns = "patient_id, age_years, albumin_g_per_dl, pdl1_percent"
    assert curated.rows("patient_records", study, columns) == [("1", 61.5, 4, 50), ("2", 70, 3.5, 0)]
    assert curated.rows("survival", study, "months, event") == [(10, True), (20, False)]
    expected = [("1", "EGFR", 1), ("1", "TP53", 3), ("2", "EGFR", 2), ("2", "TP53", 4)]
    assert curated.rows("expression", study, "sample_id, gene, value") == expected


def days(curated, study):
    return curated.rows(
        "survival", study, "patient_id, endpoint, round(months * 30.4375), event, time_origin"
    )


def test_survival_from_dates_in_any_spelling(curated):
    assert [row[:4] for row in days(curated, "day_first")] == [
        ("a", "OS", 365, False),
        ("a", "PFS", 61, True),
        ("b", "OS", 60, True),
        ("b", "PFS", 60, True),
    ]
    assert "c" not in [row[0] for row in days(curated, "unread")]
    assert curated.rows("data_issues", "unread", "kind", "detail like '%soon%'")
    assert days(curated, "book") == [("17", "OS", 60, True, "diagnosis")]


def test_dates_that_could_go_either_way_need_the_setting(curated):
    assert not days(curated, "ambiguous")
    assert "date_order" in curated.issue("ambiguous", "ambiguous_dates")
    assert [row[2:] for row in days(curated, "told")] == [
        (1, True, "treatment_start"),
        (2, False, "treatment_start"),
    ]


def test_a_percentage_is_told_from_a_fraction_and_a_code(curated):
    assert curated.value("samples", "fractions", "max(pdl1_percent)") == 90
    assert curated.value("samples", "codes", "count(pdl1_percent)") == 0


def test_a_study_id_column_links_persons(curated):
    assert curated.value("patients", "export", "person_id") == curated.value("patients", "home", "person_id")


def test_symbols_are_resolved_by_rank_and_alike_in_calls_and_panels(curated):
    assert curated.rows("mutations", "clean", "gene") == [("H1-2",), ("KMT2D",), ("TP53",), ("TWO",)]
    assert "TWO is H1-2 or TP53" in curated.issue("clean", "ambiguous_gene_symbol")
    counts = curated.rows(
        "gene_frequencies", "clean", "gene, n_mutated, n_profiled", "gene in ('H1-2', 'KRAS')"
    )
    assert counts == [("H1-2", 1, 2), ("KRAS", 0, 0)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("a,b\n1,2\n", "no header with a column that oncohort knows"),
        ("Patient,Age\n", "lists no patients"),
        ("Patient,Age\np1,60\np1,61\n", "line 3: 'p1' has a second row"),
        ("Patient,Age\n,60\n", "line 2: Patient is blank"),
        ("Patient,Age,AGE\np1,6,7\n", "two columns are named AGE"),
    ],
)
def test_a_bad_table_names_its_cause(tmp_path, text, cause):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(OncohortError, match=cause):
        TableFile(tmp_path / "t.csv", TableStudy(source="table", path="")).read()


def test_a_workbook_must_be_whole_and_tell_its_sheet(tmp_path):
    rules, rows = TableStudy(source="table", path=""), [["Patient", "Age"], ["p1", 60]]
    file = workbook(tmp_path / "t.xlsx", Train=rows, Test=rows)
    with pytest.raises(OncohortError, match="Choose with --sheet"):
        TableFile(file, rules).read()
    assert len(TableFile(file, rules).read("Test").patient_ids) == 1
    file.write_bytes(file.read_bytes()[:500])
    with pytest.raises(OncohortError, match="damaged"):
        TableFile(file, rules).read()


def test_add_prints_what_it_understood_and_saves_only_what_loads(tmp_path):
    workspace = Workspace(write_folder(tmp_path, {"t.csv": "Code,Sex,T,E,Ward\nx,0,5,1,B\ny,1,6,0,C\n"}))
    succeed(workspace, "init")
    add = [
        "add",
        "table",
        tmp_path / "t.csv",
        "--study",
        "ours",
        "--map",
        "Code=patient",
        "--map",
        "T=os_months",
    ]
    assert "Did you mean 'Ward'" in one_error(oncohort(workspace, *add, "--map", "Wart=ecog"))
    assert "ours" not in workspace.settings_file.read_text()
    added = succeed(workspace, *add, "--map", "E=os_event")
    assert "OS: 2 patients, 1 event" in added.stdout and "Sex, Ward\n" in added.stdout
    assert "Sex has values that are not understood (0, 1)" in added.stderr


def test_the_real_tables(shared, tmp_path):
    entries = {
        file.stem.split("_")[0]: {"source": "table", "path": str(file)}
        for file in shared.glob("data/tables/*")
    }
    curated = Curated(tmp_path, entries)
    for study, n, n_lung in [("chowell", 1479, 538), ("msk1", 453, 128)]:
        assert curated.rows("survival", study, "endpoint, count(*)", group=True) == [("OS", n), ("PFS", n)]
        known = "count(sex), count(nlr), count(has_prior_therapy), count(*) filter (cancer_type = 'nsclc')"
        assert curated.rows("patients", study, known) == [(0, n, n, n_lung)]
    assert curated.value("ici_outcomes", "portal", "count(*) filter (durable_benefit)") == 37
