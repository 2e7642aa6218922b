import json

import pytest

from oncohort.analytics import OncohortError
from tests.orchestration.landed import tsv
from tests.orchestration.sources.study import land, study_files


def patients(tmp_path, *lines):
    return land(tmp_path, study_files(clinical_patient=tsv(*lines)))


@pytest.mark.parametrize(
    "value",
    ["F", "cycle #2", "#2", "None", "NA", ">89", "10PY", "[Not Available]", "-12.2", "1:DECEASED", "007"],
)
def test_a_value_is_landed_as_it_was_written(tmp_path, value):
    landed = patients(tmp_path, "PATIENT_ID | X", f"P1 | {value}", f"P2 | {value}")
    assert landed.rows("clinical", "patient_id", "sample_id", "attribute", "value") == [
        ("P1", None, "X", value),
        ("P2", None, "X", value),
    ]


def test_display_names_come_from_the_first_of_four_comment_lines(tmp_path):
    comments = ["#Patient | Cycle #", "#The patient | The cycle", "#STRING | NUMBER", "#1 | 1"]
    landed = patients(tmp_path, *comments, "PATIENT_ID | CYCLE", "P1 | 2")
    assert landed.rows("attributes", "attribute", "label") == [("CYCLE", "Cycle #")]


def test_a_patient_with_no_values_is_still_a_patient(tmp_path):
    landed = patients(tmp_path, "PATIENT_ID | AGE", "P9 |  ")
    assert ("P9", None) in landed.rows("subjects", "patient_id", "sample_id")
    assert landed.rows("clinical") == []


def test_a_samples_value_names_its_patient_whatever_the_order_of_columns(tmp_path):
    landed = land(tmp_path, study_files(clinical_sample=tsv("TMB | Sample ID | Patient ID", "4 | S1 | P1")))
    assert landed.rows("clinical", "patient_id", "sample_id", "attribute", "value") == [
        ("P1", "S1", "TMB", "4")
    ]


def test_a_row_that_is_commented_out_is_reported(tmp_path):
    landed = patients(tmp_path, "PATIENT_ID | AGE", "#P1 | 60", "P2 | 70")
    assert landed.column("clinical", "value") == ["70"]
    assert landed.column("issues", "kind") == ["commented_rows"]


def test_a_repeated_row_counts_once_and_is_reported(tmp_path):
    landed = patients(tmp_path, "PATIENT_ID | AGE", "P1 | 60", "P1 | 60")
    assert landed.column("clinical", "value") == ["60"]
    assert landed.column("issues", "kind") == ["repeated_rows"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (
            ["PATIENT_ID | SAMPLE_ID", "P1 | S1", "P2 | S1"],
            "line 3: 'S1' has a second row, with other values",
        ),
        (["PATIENT_ID | SAMPLE_ID", " | S1"], "line 2: PATIENT_ID is blank"),
        (["PATIENT_ID | SAMPLE_ID"], "the file lists no samples"),
        (["PATIENT_ID | TMB", "P1 | 4"], "has no column named SAMPLE_ID"),
        (["PATIENT_ID | SAMPLE_ID | Tmb | TMB", "P1 | S1 | 4 | 5"], "two columns are named TMB"),
    ],
)
def test_an_ambiguous_sample_file_is_refused(tmp_path, lines, message):
    with pytest.raises(OncohortError, match=f"data_clinical_sample.txt.*{message}"):
        land(tmp_path, study_files(clinical_sample=tsv(*lines)))


def test_an_event_keeps_its_other_columns(tmp_path):
    header = "PATIENT_ID | START_DATE | STOP_DATE | EVENT_TYPE | Agent | NOTE"
    landed = land(tmp_path, study_files(timeline=tsv(header, 'P1 | -30 |  | Treatment | "A" + B | ')))
    ((*fixed, details),) = landed.rows(
        "timeline", "patient_id", "start_day", "stop_day", "event_type", "details"
    )
    assert fixed == ["P1", "-30", None, "Treatment"]
    assert json.loads(details) == {"AGENT": '"A" + B'}
