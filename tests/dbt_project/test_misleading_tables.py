"""Tables that can be misread without any one cell looking wrong."""

import pytest

from tests.support.studies import MAF, Curated


def table(header, *rows):
    return {"patients": [f"PATIENT_ID|{header}", *(f"p{at:02}|{row}" for at, row in enumerate(rows))]}


#: By study: a table that must give no curve, and the finding that says why.
NO_CURVE = {
    "only_deaths_marked": (table("OS_MONTHS|DEATH", "3|1", "5|1", "20|", "30|"), "status_of_one_kind"),
    "days_as_months": (table("OS_MONTHS|DEAD", "90|1", "400|1", "1000|0", "1500|0"), "implausible_unit"),
    "no_time_of_death": (
        table("FOLLOW_UP_MONTHS|VITAL_STATUS", "|Dead", "|Dead", "9|Alive", "12|Alive"),
        "times_only_for_censored",
    ),
    "word_against_code": (
        table("OS_MONTHS|OS_STATUS", "3|2:Dead", "9|1:Still living"),
        "unrecognised_values",
    ),
    "code_against_word": (
        table("OS_MONTHS|OS_STATUS", "3|0:Died of sepsis", "9|Alive"),
        "unrecognised_values",
    ),
    "whose_event": (table("OS_MONTHS|PFS_MONTHS|EVENT", "9|3|1", "12|12|0"), "no_status_column"),
}
#: By the text of a treatment column: whether the patient is known to have had a checkpoint inhibitor.
ARMS = {
    "NIVO1+IPI3": True,
    "cemiplimab-rwlc": True,
    "nivolumab + placebo": True,
    "pembrolizumab/placebo + carboplatin": False,
    "chemotherapy +/- durvalumab": False,
}
TINY = {study_id: files for study_id, (files, _) in NO_CURVE.items()} | {
    "arms": table("ARM", *ARMS, "Placebo + pemetrexed disodium"),
    "undated_death": table(
        "START_DATE|DATE_OF_DEATH|LAST_CONTACT",
        "2020-01-01|2020-06-01|2020-05-01",
        "2020-01-01|unknown|2020-03-01",
        "2020-01-01||2021-01-01",
    ),
    "other_endpoints": table(
        "OS_MONTHS|OS_STATUS|DATE_OF_DEATH|DSS_MONTHS|DSS_EVENT|PFI_MONTHS|PFI_EVENT",
        "10|Dead|2020-01-01|10|0|14|0",
        "10|Alive||10|1|5|1",
        "10|Alive||10|0|20|1",
        "10|Alive|2020-01-01|10|0|10|0",
    ),
    "mapped_cnsr": table("AVAL|CNSR", "30|0", "60|1")
    | {"rules": {"columns": {"pfs_days": "AVAL", "pfs_status": "CNSR"}}},
    "not_reported": table("RESPONSE", "CR", "PD", "SD", "NR") | {"rules": {"immunotherapy": True}},
    "hedges": table(
        "HISTOLOGY|SAMPLE_TYPE",
        "possible squamous|para-carcinoma tissue",
        "squamous adenocarcinoma|tumor normal pair",
        "basaloid squamous cell carcinoma|liver metastasis",
    ),
    "coded_numbers": table("NLR|AGE|PDL1_STATUS|LINE_OF_THERAPY", *["0|1|High|0", "1|2|Low|1"] * 5),
    "labelled_cells": table(
        "Gender (M=0/F=1)|SMOKING|OS_DAYS|ALIVE", "0|1 - Never|9|1: Yes", "1|2. Former|5|0: No"
    ),
    "cycles": table("BOR", "PR")
    | {
        "timeline": ["PATIENT_ID|START_DATE|STOP_DATE|EVENT_TYPE|AGENT"]
        + [f"p00|{day}||Treatment|Nivolumab" for day in (0, 14, 28)]
    },
    "calls_by_patient": {
        "patients": ["PATIENT_ID", "a", "b"],
        "samples": ["PATIENT_ID|SAMPLE_ID|SEX", "a|a_pre|F", "b|b_pre|M", "b|b_on|F"],
        "mutations": [MAF, "a|TP53|splice||", "b|TP53|Missense_Mutation||"],
    },
}


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    return Curated.of_tiny_studies(tmp_path_factory.mktemp("misleading"), TINY)


@pytest.mark.parametrize("study_id", NO_CURVE)
def test_a_curve_that_could_be_false_is_withheld(curated, study_id):
    assert curated.rows("survival", study_id, "patient_id") == []
    assert (NO_CURVE[study_id][1],) in curated.rows("data_issues", study_id, "kind", "severity = 'warning'")


def test_a_blinded_or_optional_drug_is_unknown(curated):
    assert curated.value("ici_outcomes", "arms", "max(patient_id)") == "p02"
    assert curated.value("ici_outcomes", "arms", "count(*)") == sum(ARMS.values())
    assert curated.value("data_issues", "arms", "n_affected", "detail like 'had_immunotherapy of%'") == 2


def test_a_death_of_unknown_date_is_not_censored(curated):
    assert curated.rows("survival", "undated_death", "patient_id, event") == [("p00", True), ("p02", False)]
    assert "p01" in curated.issue("undated_death", "unreadable_date")


def test_every_endpoint_is_checked_against_os(curated):
    assert curated.rows("data_issues", "other_endpoints", "kind, patient_id") == [
        ("death_of_a_survivor", "p01"),
        ("endpoint_past_follow_up", "p02"),
        ("interval_past_death", "p00"),
        ("vital_status_conflict", "p03"),
    ]
    where = "endpoint = 'PFI' and patient_id = 'p00'"
    assert curated.rows("survival", "other_endpoints", "months, event", where) == [(10, False)]


def test_cnsr_keeps_its_meaning_for_any_endpoint(curated):
    assert curated.rows("survival", "mapped_cnsr", "patient_id, endpoint", "event") == [("p00", "PFS")]


def test_nr_beside_recist_is_not_taken_for_no_response(curated):
    assert curated.value("ici_outcomes", "not_reported", "objective_response", "patient_id = 'p03'") is None
    assert "NR" in curated.issue("not_reported", "unrecognised_values")


def test_a_hedged_or_mixed_term_is_not_the_term(curated):
    assert curated.rows("patient_records", "hedges", "patient_id, histology, sample_type") == [
        ("p00", "possible_squamous", None),
        ("p01", "squamous_adenocarcinoma", None),
        ("p02", "squamous", "metastasis"),
    ]


def test_groups_are_not_taken_for_measurements(curated):
    fields = "nlr, age_years, pdl1_category, has_prior_therapy"
    assert set(curated.rows("patient_records", "coded_numbers", fields)) == {(None,) * 4}
    assert curated.value("data_issues", "coded_numbers", "count(remedy)") >= 4


def test_a_cell_may_carry_its_own_label(curated):
    assert curated.rows("patients", "labelled_cells", "sex, smoking") == [
        ("female", "former"),
        ("male", "never"),
    ]
    assert curated.rows("survival", "labelled_cells", "patient_id", "event") == [("p01",)]


def test_the_cycles_of_one_drug_are_one_treatment(curated):
    assert curated.value("ici_outcomes", "cycles", "best_response") == "PR"


def test_a_call_may_name_the_patient_of_an_only_sample(curated):
    assert curated.rows("gene_status", "calls_by_patient", "sample_id, status", "gene = 'TP53'") == [
        ("a_pre", "mutated"),
        ("b_on", "not_profiled"),
        ("b_pre", "not_profiled"),
    ]


def test_samples_that_disagree_on_the_patient_are_reported(curated):
    assert curated.value("data_issues", "calls_by_patient", "patient_id", "kind = 'samples_disagree'") == "b"
