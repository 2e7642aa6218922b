"""What the portal leaves on disk, through the reader and the SQL."""

import json

import pytest

from oncohort.analytics import OncohortError
from oncohort.orchestration.demo.files import write_folder, write_tarball
from oncohort.orchestration.sources.tcga.barcodes import best_first
from tests.orchestration.landed import tsv
from tests.orchestration.sources.gdc import aliquot, case, maf
from tests.support.studies import Curated, write_study

LUAD = "TCGA-LUAD"
CLINICAL = tsv(
    "project.project_id | cases.submitter_id | demographic.vital_status | demographic.days_to_death | "
    "demographic.sex_at_birth | diagnoses.diagnosis_is_primary_disease | diagnoses.primary_diagnosis | "
    "diagnoses.days_to_last_follow_up",
    "TCGA-LUAD | TCGA-AA-0001 | Alive | '-- | female | false | Squamous cell carcinoma | '--",
    "TCGA-LUAD | TCGA-AA-0001 | Alive | '-- | female | true | Adenocarcinoma, NOS | '--",
    "TCGA-LUAD | TCGA-AA-0002 | Alive | '-- | male | true | Adenocarcinoma, NOS | 2651",
    "TCGA-LUAD | TCGA-AA-0002 | Dead | 6972 | male | true | Adenocarcinoma, NOS | '--",
    "TCGA-LUAD | TCGA-AA-0003 | Alive | 50 | male | true | Adenocarcinoma, NOS | 50",
    "TCGA-LUAD | TCGA-AA-0004 | Dead | '-- | male | true | Adenocarcinoma, NOS | 70",
    "TCGA-LUSC | TCGA-AA-0009 | Dead | 9 | male | true | Squamous cell carcinoma | 9",
)
FOLLOW_UP = tsv(
    "cases.submitter_id | follow_ups.days_to_follow_up", "TCGA-AA-0001 | 100", "TCGA-AA-0001 | 900"
)
NESTED = {
    "diagnoses": [
        {
            "diagnosis_id": name,
            "diagnosis_is_primary_disease": name == "lung",
            "pathology_details": [{"lymph_nodes_positive": n_nodes}],
        }
        for name, n_nodes in [("skin", 9), ("lung", 2)]
    ],
    "family_histories": [{"relationship_gender": "female", "relative_with_cancer_history": "yes"}],
    "follow_ups": [
        {"other_clinical_attributes": [{"bmi": 24.5}]},
        {
            "molecular_tests": [
                {
                    "gene_symbol": "KRAS",
                    "molecular_analysis_method": "Not Reported",
                    "test_result": "Positive",
                },
                {"gene_symbol": "ALK", "molecular_analysis_method": "FISH", "test_result": "Negative"},
                {"gene_symbol": "Not Applicable", "antigen": "CEA", "test_value": 3, "test_units": "ng/mL"},
                {"laboratory_test": "Albumin", "test_value": 3},
                {"laboratory_test": "Albumin", "test_value": 4},
            ]
        },
    ],
}
STAR = tsv(
    "# gene-model: GENCODE v36",
    "gene_id | gene_name | unstranded | tpm_unstranded",
    "N_unmapped |  | 9 | ",
    "ENSG1.1 | EGFR | 5 | 7.0",
    "ENSG1.1_PAR_Y | EGFR | 0 | 0",
)
SEGMENTS = tsv(
    "GDC_Aliquot | Chromosome | Start | End | Num_Probes | Segment_Mean", "u1 | 7 | 1 | 90 | 5 | 0.5"
)


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    root = tmp_path_factory.mktemp("tcga")
    metadata = [
        {"file_name": name, "associated_entities": [{"entity_submitter_id": code} for code in codes]}
        for name, codes in {
            "empty.maf.gz": [aliquot(2, "10A-01D-A001-08"), aliquot(2)],
            "counts.tsv": [aliquot(1, "01A-11R-A002-07")],
            "nocnv.seg.txt": [aliquot(1, "01A-11D-A003-01")],
        }.items()
    ]
    old_case = case(5, demographic={"gender": "male", "age_at_index": 22645, "days_to_birth": -22645})
    files = {"cart/metadata.json": json.dumps(metadata), "cases.json": json.dumps([old_case | NESTED])}
    folder = write_folder(root / "gdc", files | {"a/b/counts.tsv": STAR, "c/nocnv.seg.txt": SEGMENTS})
    write_tarball(folder / "clinical.tar.gz", ".", {"clinical.tsv": CLINICAL, "follow_up.tsv": FOLLOW_UP})
    for name, content in {
        "native": maf(aliquot(1), "TP53"),
        "amplified": maf(aliquot(1, "01A-11W-B001-08"), "KRAS", "TP53"),
        "other_project": maf(aliquot(9), "TP53"),
        "empty": maf(None),
        "nameless": maf(None),
    }.items():
        (folder / "a" / f"{name}.maf.gz").write_bytes(content)
    write_study(root / "portal", patients=["PATIENT_ID|SEX", "TCGA-AA-0001|Female"])
    entries = {LUAD: {"source": "tcga", "path": "gdc"}, "portal": {"source": "cbioportal", "path": "portal"}}
    return Curated(root, entries)


def test_follow_up_comes_from_every_record_and_conflicts_are_not_guessed(curated):
    survival = curated.rows("survival", LUAD, "patient_id[-1], round(months * 30.4375), event, time_origin")
    assert survival == [("1", 900, False, "diagnosis"), ("2", 6972, True, "diagnosis")]
    conflicts = curated.issue(LUAD, "vital_status_conflict")
    assert "(TCGA-AA-0003), who are in conflict: alive with" in conflicts
    assert "(TCGA-AA-0004), who are in conflict: dead with no" in conflicts


def test_clinical_fields_are_of_the_primary_disease_in_either_layout(curated):
    patients = curated.rows("patients", LUAD, "patient_id[-1], sex, histology, age_years, cancer_type")
    assert len(patients) == 5
    assert patients[0] == ("1", "female", "adenocarcinoma", None, "nsclc")
    assert patients[4] == ("5", "male", None, 61, "nsclc")


def test_nested_records_are_attributes_and_tests_are_named_after_what_they_tested(curated):
    rows = curated.rows(
        "clinical_attributes", LUAD, "attribute, value, numeric_value", "patient_id[-1] = '5'"
    )
    assert set(rows) >= {
        ("bmi", "24.5", 24.5),
        ("lymph_nodes_positive", "2", 2),
        ("relative_with_cancer_history", "yes", None),
        ("molecular_tests.KRAS.test_result", "Positive", None),
        ("molecular_tests.ALK FISH.test_result", "Negative", None),
        ("molecular_tests.CEA.test_value (ng/mL)", "3", 3),
        ("molecular_tests.Albumin.test_value", "3; 4", None),
    }
    assert "9" in curated.value("timeline", LUAD, "details", "event_type = 'PATHOLOGY'")


def test_one_aliquot_counts_and_no_maf_is_not_profiled(curated):
    frequencies = curated.rows(
        "gene_frequencies", LUAD, "gene, n_mutated, n_profiled", "gene in ('KRAS', 'TP53')"
    )
    assert frequencies == [("KRAS", 0, 2), ("TP53", 1, 2)]
    assert curated.value("mutations", LUAD, "count(*)") == 3
    assert (
        curated.value("gene_status", LUAD, "status", "gene = 'TP53' and sample_id = 'TCGA-AA-0003'")
        == "not_profiled"
    )
    assert "nameless.maf.gz" in curated.issue(LUAD, "file_names_no_sample")
    assert aliquot(9) in curated.issue(LUAD, "unknown_sample")


def test_other_assays_join_the_sequenced_aliquot(curated):
    assert curated.rows("expression", LUAD, "sample_id, gene, value") == [(aliquot(1), "EGFR", 3)]
    assert curated.rows("segments", LUAD, "sample_id, genome_build, log2_ratio") == [
        (aliquot(1), "GRCh38", 0.5)
    ]


def test_a_patient_who_is_also_in_cbioportal_is_one_person(curated):
    assert curated.value("patients", "portal", "person_id") == curated.value(
        "patients", LUAD, "min(person_id)"
    )


def test_aliquots_are_ranked():
    ranked = ["01A-11D-A900-08", "01A-11D-1100-08", "01B-11D-A900-08", "01A-11W-A900-08", "06A-11D-A900-08"]
    codes = [aliquot(1, rest) for rest in ranked]
    assert best_first(reversed(codes)) == codes


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("clinical.tsv", CLINICAL.encode(), "cases of TCGA-LUAD, TCGA-LUSC, but none of TCGA-BRCA"),
        ("notes.txt", b"hello", "holds no clinical export"),
        ("cut.maf.gz", maf(aliquot(1), *map(str, range(9000)))[:-99], "cut.maf.gz is cut off"),
    ],
    ids=["project", "nothing", "cut"],
)
def test_a_wrong_folder_is_refused(tmp_path, name, content, cause):
    (tmp_path / "gdc").mkdir()
    (tmp_path / "gdc" / name).write_bytes(content)
    with pytest.raises(OncohortError, match=cause):
        Curated(tmp_path, {"TCGA-BRCA": {"source": "tcga", "path": "gdc"}})


def test_the_real_project(shared, tmp_path):
    data = shared / "data" / "gdc"
    extras = {"cdr": str(next(data.glob("pancan/*.xlsx"))), "purity": str(next(data.glob("pancan/*abs*")))}
    curated = Curated(tmp_path, {LUAD: {"source": "tcga", "path": str(data / LUAD), **extras}})
    assert curated.value("patients", LUAD, "count(*)") == 585
    assert curated.rows("mutations", LUAD, "count(*), count(distinct sample_id[:12])") == [(126_608, 300)]
    assert curated.value("gene_frequencies", LUAD, "n_profiled", "gene = 'KRAS'") == 300
    assert curated.rows("survival", LUAD, "distinct endpoint") == [("DFI",), ("DSS",), ("OS",), ("PFI",)]
    assert curated.value("samples", LUAD, "count(purity)") > 450
