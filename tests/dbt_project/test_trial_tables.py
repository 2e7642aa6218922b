"""Names, codes and contradictions as trials and registries write them."""

import pytest

from tests.support.studies import Curated

#: By the text of a treatment column: the regimen of a patient who had a checkpoint inhibitor.
INHIBITORS = {
    "Opdivo": "monotherapy",
    "MEDI-4736": "monotherapy",
    "anti-PD-(L)1": "monotherapy",
    "pembro 200 mg q3w": "monotherapy",
    "ipi/nivo": "combination",
    "Carboplatin, Pemetrexed, KEYTRUDA": "combination",
    "docetaxel then atezolizumab": None,
}
OTHER_TREATMENTS = ["Docetaxel", "no pembrolizumab", "nivolumab or docetaxel", "Nivestim", "XY-1234"]
CANCER_TYPES = {
    "Uveal Melanoma": "melanoma",
    "Non-melanoma skin cancer": "non_melanoma_skin_cancer",
    "Breast Sarcoma": "breast_sarcoma",
    "Melanoma and NSCLC": "melanoma_and_nsclc",
    "Non-Small Cell Lung Cancer": "nsclc",
    "Lung Adenocarcinoma": "nsclc",
    "Melanoma (uveal)": "melanoma",
    "Triple-negative breast cancer": "breast",
}


def column(name, values):
    return {"patients": [f"PATIENT_ID|{name}", *(f"p{at:02}|{value}" for at, value in enumerate(values))]}


TINY = {
    "drugs": column("Treatment", [*INHIBITORS, *OTHER_TREATMENTS]),
    "cancers": column("CANCER_TYPE", CANCER_TYPES),
    "names": {
        "patients": [
            "PATIENT_ID|BaselineEcog|Tumor mutational burden (TMB)|Gender (1=F, 2=M)|LineOfTherapy|PD-L1 TPS"
            "|Age (months)|PfsWeeks|PFS.CNSR|Albumin",
            "a|0|>50|2|1L|>=50|700|10|0|4.1",
            "b|>=2|3.5|1|2nd line|1-49%|650|20|1|4..2",
            "c|1|7|1|3L+|<1|810|30|0|3.9",
        ],
        "rules": {"immunotherapy": True},
    },
    "ones_and_twos": {"patients": ["PATIENT_ID|OS_DAYS|DEATH", "a|10|1", "b|20|2", "c|30|1"]},
    "settled": {
        "patients": ["PATIENT_ID|OS_DAYS|DEATH", "a|10|1", "b|20|2", "c|30|1"],
        "rules": {"values": {"os_status": {"1": "censored", "2": "event"}}},
    },
    "no_unit": {"patients": ["PATIENT_ID|OS|OS_EVENT", "a|10|1", "b|20|0"]},
    "days_to": {
        "patients": [
            "PATIENT_ID|vital_status|days_to_death|days_to_last_followup",
            "a|Dead|487|100",
            "b|Alive||974",
        ]
    },
    "conflicts": {
        "patients": [
            "PATIENT_ID|OS_MONTHS|OS_STATUS|VITAL_STATUS|PFS_MONTHS|PROGRESSED|BOR|RESPONDER",
            "past|5|DECEASED|Dead|9|yes|PD|no",
            "sudden|2|DECEASED|Dead|2|no|SD|yes",
            "twofold|12|LIVING|Dead|12|no|CR|yes",
        ],
        "rules": {"immunotherapy": True},
    },
    "timeline": {
        "patients": ["PATIENT_ID|SEX", "a|F", "b|M"],
        "timeline": [
            "PATIENT_ID|START_DATE|STOP_DATE|EVENT_TYPE|AGENT",
            "a|5|90|Treatment|Tecentriq",
            "b|5|90|Treatment|Cisplatin",
        ],
    },
}


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    return Curated.of_tiny_studies(tmp_path_factory.mktemp("trials"), TINY)


def test_checkpoint_inhibitors_are_known_by_any_name(curated):
    treated = curated.rows("ici_outcomes", "drugs", "patient_id, regimen")
    assert [regimen for _, regimen in treated] == list(INHIBITORS.values())
    report = curated.issue("drugs", "unrecognised_values")
    assert all(text in report for text in OTHER_TREATMENTS[1:])
    assert curated.rows("ici_outcomes", "timeline", "patient_id") == [("a",)]


def test_a_term_matches_only_a_whole_value(curated):
    found = curated.rows("patients", "cancers", "patient_id, cancer_type")
    assert [name for _, name in found] == list(CANCER_TYPES.values())
    assert curated.value("data_issues", "cancers", "n_affected", "kind = 'cancer_type_as_written'") == 3


def test_headers_are_read_with_their_abbreviations_and_codes(curated):
    assert curated.rows("patient_records", "names", "patient_id, sex, age_years, has_prior_therapy") == [
        ("a", "male", None, False),
        ("b", "female", None, True),
        ("c", "female", None, True),
    ]
    assert curated.rows("survival", "names", "patient_id, event") == [("a", True), ("b", False), ("c", True)]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("concat(ecog_bound, ecog)", ["0", ">=2", "1"]),
        ("concat(tmb_bound, tmb_per_mb)", [">50.0", "3.5", "7.0"]),
        ("concat(line_bound, line_of_therapy)", ["1", "2", ">=3"]),
        (
            "concat(pdl1_bound, pdl1_percent, ' ', pdl1_category)",
            [">=50.0 high", ">=1.0 low", "0.0 negative"],
        ),
    ],
)
def test_a_bounded_value_keeps_its_bound(curated, written, expected):
    assert [
        text for _, text in curated.rows("patient_records", "names", f"patient_id, {written}")
    ] == expected


def test_a_number_that_cannot_be_read_is_reported(curated):
    assert curated.value("patients", "names", "count(albumin_g_per_dl)") == 2
    assert "4..2" in curated.issue("names", "unrecognised_values")


def test_a_status_of_ones_and_twos_is_withheld_until_its_remedy_is_given(curated):
    assert curated.rows("survival", "ones_and_twos", "event") == []
    remedy = curated.value("data_issues", "ones_and_twos", "remedy", "kind = 'unrecognised_values'")
    assert remedy == "--value os_status:1=MEANING --value os_status:2=MEANING"
    assert curated.rows("survival", "settled", "patient_id", "event") == [("b",)]


def test_a_time_without_a_unit_is_withheld(curated):
    assert curated.rows("survival", "no_unit", "event") == []
    assert curated.value("data_issues", "no_unit", "remedy", "remedy is not null") == "--map OS=os_UNIT"


def test_days_to_death_outrank_days_to_last_follow_up(curated):
    assert curated.rows("survival", "days_to", "months, event") == [(16, True), (32, False)]


def test_conflicts_are_decided_and_reported(curated):
    assert curated.rows("survival", "conflicts", "patient_id, months, event", "endpoint = 'PFS'") == [
        ("past", 5, True),
        ("sudden", 2, True),
        ("twofold", 12, False),
    ]
    assert curated.rows("ici_outcomes", "conflicts", "patient_id", "objective_response") == [("twofold",)]
    assert curated.rows("data_issues", "conflicts", "kind, patient_id") == [
        ("death_without_progression", "sudden"),
        ("endpoint_past_death", "past"),
        ("response_contradicts_recist", "sudden"),
        ("vital_status_conflict", "twofold"),
    ]
