"""An export holds the cohort's data, and nothing that names a patient."""

import re

import duckdb
import pandas as pd
import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.cohorts import Cohort, Field
from oncohort.orchestration.cli.output_file import new_folder
from oncohort.orchestration.contracts.tables import column_names, mart_docs
from oncohort.orchestration.sharing.allowed import allow_list
from oncohort.orchestration.sharing.export import export_cohort
from oncohort.orchestration.sharing.statement import dictionary, statement
from oncohort.orchestration.sharing.text import TextScreen
from tests.support.studies import Curated

AGES = ["94", ">89", "<95", "89", *map(str, range(50, 66))]
ARMS = ["Jane Roe off study", *["as for SECRET-0"] * 5, *["from 3 March 2021"] * 5, *["=Control"] * 9]
FILES = {
    "ours.csv": [
        "MRN,Age,Cancer type,TRT01P,Date of birth,Last name,OS months,OS status",
        *(
            f"SECRET-{n},{age},melanoma,{arm},1950-01-{n + 1:02},Roe,{n + 1},deceased"
            for n, (age, arm) in enumerate(zip(AGES, ARMS, strict=True))
        ),
        "SECRET-99,40,glioma,=Control,,Roe,99,alive",
    ],
    "ours.maf": [
        "Tumor_Sample_Barcode\tHugo_Symbol\tVariant_Classification\tHGVSp_Short",
        *(f"SECRET-{n}\tKRAS\tMissense_Mutation\tp.G{n}C" for n in (1, 2, 99)),
    ],
    "drugs.csv": ["MRN,Drug,Start day,Stop day", "SECRET-0,nivo,-100,-70", "SECRET-1,Roe tonic,10,20"],
}


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    root = tmp_path_factory.mktemp("shared")
    for name, lines in FILES.items():
        (root / name).write_text("\n".join(lines) + "\n")
    entry = {"source": "table", "path": "ours.csv", "maf": "ours.maf", "treatments": "drugs.csv"}
    return Curated(root, {"ours": entry | {"panel": "exome"}})


@pytest.fixture(scope="module")
def export(curated, tmp_path_factory):
    connection = curated.connection_with("patient_records", "clinical_attributes", *allow_list())
    connection.execute("create or replace table patients as select *, 'Roe' as added_later from patients")

    def run(cancer_type="melanoma"):
        folder = tmp_path_factory.mktemp("export")
        with connection.cursor() as cursor:
            exported = export_cohort(cursor, Cohort([Field("cancer_type", cancer_type)], "Ours"), folder)
        return folder, exported

    return run


def test_nothing_names_a_patient_or_a_date_and_the_statement_says_so(export):
    folder, exported = export()
    said = " ".join(statement(exported).split())
    written = said + dictionary(exported) + "".join(file.read_text() for file in folder.iterdir())
    assert not re.findall(r"(?i)secret|\broe\b|1950|2021|glioma", written)
    assert "trial_arm" in written and "added_later" in said and "clinical_attributes" in said
    assert "Genomic data can still identify" in said and "Ages over 89, of 2 persons" in said


def test_the_tables_join_by_new_ids_that_differ_each_time(export):
    (folder, _), (again, _) = export(), export()
    rows = duckdb.sql(
        f"""
        select months, patient_id, age_years, age_bound, trial_arm, protein_change, agents, stop_day
        from '{folder}/patients.csv' join '{folder}/survival.csv' using (study_id, patient_id)
        join '{folder}/samples.csv' using (study_id, patient_id)
        left join '{folder}/mutations.csv' using (study_id, sample_id)
        left join '{folder}/treatments.csv' using (study_id, patient_id) order by months
        """
    ).fetchall()
    months, ids, ages, bounds, arms, changes, agents, stops = zip(*rows, strict=True)
    assert months == tuple(range(1, 21)) and changes[:4] == (None, "G1C", "G2C", None)
    assert ages[:5] == (89, 89, None, 89, 50) and bounds[:5] == (">", ">", None, None, None)
    assert len(set(arms)) == 4 and {arm for arm in arms if "withheld" not in arm} == {"'=Control"}
    assert agents[0] == "nivolumab" and agents[1].startswith("withheld") and stops[:2] == (30, 20)
    assert pd.read_csv(folder / "survival.csv")["patient_id"].tolist() == sorted(ids) != list(ids)
    assert set(ids).isdisjoint(pd.read_csv(again / "patients.csv")["patient_id"])


def test_an_empty_cohort_or_a_full_folder_is_refused_and_leaves_nothing(export, tmp_path):
    with pytest.raises(OncohortError, match="Nobody is in"), new_folder(tmp_path / "out") as draft:
        (draft / "half.csv").touch()
        export("sarcoma")
    assert not list(tmp_path.iterdir())
    (tmp_path / "mine.csv").touch()
    with pytest.raises(OncohortError, match="not an empty folder"), new_folder(tmp_path):
        pass


def test_birth_dates_names_and_record_numbers_are_warned_of(curated):
    found = curated.rows("data_issues", "ours", "severity, detail", "kind = 'identifying_column'")
    held = [(severity, re.match(r"The release holds ([\w ]+),", detail)[1]) for severity, detail in found]
    assert held == [("warning", each) for each in ("birth dates", "names", "record numbers as IDs")]


@pytest.mark.parametrize(
    ("text", "is_kept"),
    [
        *((text, True) for text in ["E746_A750del", "c.1920-1G>A", "tmb_mskcc_2018", "IMPACT341", "Arm 7"]),
        *((text, False) for text in ["panelP-0001x", "E746 only", "run_20210304", "4/3/21", "Mar 4, 2021"]),
    ],
)
def test_text_is_withheld_only_for_an_id_or_a_date(text, is_kept):
    assert (TextScreen(["P-0001", "E746", "7", "2018", "T3"]).name(text) == text) == is_kept


def test_the_allow_list_names_published_columns():
    published = {table["name"]: set(column_names(table)) for table in mart_docs()}
    for table, entry in allow_list().items():
        assert {name for kind in entry.keys() - {"rows"} for name in entry[kind]} <= published[table]
