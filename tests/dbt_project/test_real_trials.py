"""Published immunotherapy cohorts, given only the options for what their files do not say."""

import pytest

from tests.support.studies import Curated

COHORTS = {
    "oak": {"path": "oak/clinical.tsv", "columns": {"os_months": "OS", "pfs_months": "PFS"}},
    "imvigor": {"path": "imvigor210/blca_iatlas_imvigor210_2017_patient_clinical_data.csv"},
    "immotion": {"path": "immotion150/rcc_iatlas_immotion150_2018_patient_clinical_data.csv"},
    "liu": {
        "path": "liu_2019/Supplemental_Table_1_wAge.tsv",
        "columns": {"os_days": "OS", "pfs_days": "PFS"},
    },
    "riaz": {
        "path": "riaz_2017/bms038_clinical_data.csv",
        "values": {"os_status": {"0": "event", "1": "censored"}},
        "maf": "riaz_2017/pre_therapy_nonsynonmous_mutations.csv.gz",
        "immunotherapy": True,
    },
    "van_allen": {
        "path": "vanallen_2015/patients_without_dates.tsv",
        "columns": {"os_days": "overall_survival", "pfs_days": "progression_free"},
        "immunotherapy": True,
    },
    "untreated": {"path": "msk_untreated/MSK_nonICB.tsv"},
}


@pytest.fixture(scope="module")
def curated(shared, tmp_path_factory):
    folder = shared / "data" / "immunotherapy"
    entries = {
        study_id: entry
        | {"source": "table"}
        | {key: str(folder / entry[key]) for key in ("path", "maf") if key in entry}
        for study_id, entry in COHORTS.items()
    }
    return Curated(tmp_path_factory.mktemp("cohorts"), entries)


@pytest.mark.parametrize(
    ("study_id", "n_patients", "n_treated", "n_deaths"),
    [
        ("oak", 850, 425, 569),
        ("imvigor", 347, 347, 231),
        ("immotion", 263, 174, 0),
        ("liu", 144, 144, 72),
        ("riaz", 73, 73, 42),
        ("van_allen", 110, 110, 83),
        ("untreated", 841, 0, 293),
    ],
)
def test_patients_treatment_and_deaths(curated, study_id, n_patients, n_treated, n_deaths):
    assert curated.value("patients", study_id, "count(*)") == n_patients
    assert curated.value("ici_outcomes", study_id, "count(*)") == n_treated
    assert curated.value("survival", study_id, "count(*)", "endpoint = 'OS' and event") == n_deaths


def test_responses(curated):
    counts = "count(*) filter (objective_response), count(objective_response)"
    assert curated.rows("ici_outcomes", "imvigor", counts) == [(68, 298)]
    assert curated.rows("ici_outcomes", "liu", counts) == [(55, 144)]


def test_calls_that_name_patients(curated):
    genes = curated.rows("gene_frequencies", "riaz", "gene, n_mutated", "gene in ('PTEN', 'TP53')")
    assert genes == [("PTEN", 5), ("TP53", 5)]


def test_deaths_without_progression_are_added_to_the_progressions(curated):
    n_deaths = curated.value("data_issues", "liu", "n_affected", "kind = 'death_without_progression'")
    assert curated.value("survival", "liu", "count(*)", "endpoint = 'PFS' and event") == 103 + n_deaths
