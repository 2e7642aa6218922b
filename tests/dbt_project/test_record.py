"""Stage, OncoTree, MSI and LDH, the fields that follow from others, and lines of treatment."""

import pytest

from tests.support.studies import Curated

STAGES = {
    "Stage IIIB": ("III", "IIIB"),
    "iv": ("IV", None),
    "4a": ("IV", "IVA"),
    "pIA2": ("I", "IA2"),
    "IIIA/B": ("III", None),
    "Stage 0": ("0", None),
    "Stage X": (None, None),
}
TIMELINE = [
    "PATIENT_ID|START_DATE|STOP_DATE|EVENT_TYPE|AGENT",
    "joined|0|80|Treatment|Carboplatin",
    "joined|21|200|Treatment|KEYTRUDA",
    "joined|100|210|Treatment|pembro",
    "joined|120|130|Treatment|Zoledronic acid",
    "joined|220||Treatment|Taxotere + XY-1234",
    "again|0|60|Treatment|Erlotinib Hydrochloride",
    "again|151|300|Treatment|Tarceva",
    "undated|10|20|Treatment|cisplatin",
    "undated|||Treatment|nivolumab",
    "backwards|50|40|Treatment|cisplatin",
]


def table(header, *rows):
    return {"patients": [f"PATIENT_ID|{header}", *(f"p{at}|{row}" for at, row in enumerate(rows))]}


def treated(origin_rules=None, months=20):
    patients = ["joined", "again", "undated", "backwards"]
    return {
        "patients": ["PATIENT_ID|OS_MONTHS|OS_STATUS", *(f"{name}|{months}|DECEASED" for name in patients)],
        "timeline": TIMELINE,
        "rules": origin_rules or {},
    }


TINY = {
    "stages": table("AJCC_PATHOLOGIC_TUMOR_STAGE", *STAGES),
    "digits": table("Stage|LDH|LDH>ULN|MSI", "1|0|1|1", "2|1|0|0", "1|1|1|0"),
    "spanning": table("Stage", "I-III", "IV", "IV"),
    "derived": table(
        "DOB|Treatment start|ANC (cells/µL)|ALC|LDH (U/L)|LDH ULN|MSI_TYPE|TRT01P",
        "25/03/1950|24/03/2020|4500|1.5|500|250|Instable|Arm A",
        "25/03/52|25/03/2020|3000|2|200|250|Stable|Arm B",
        "25/03/2021|25/03/2020|3000||300||Do not report|",
    ),
    "mixed_units": table("Neutrophils (%)|Lymphocytes|LDH/ULN", "65|1.5|1.4", "70|2|0.8"),
    "codes": table(
        "CANCER_TYPE|ONCOTREE_CODE|HISTOLOGY",
        "NSCLC|luad|adenocarcinoma",
        "NSCLC|LUAD|squamous",
        "NSCLC||",
        "Melanoma|Uveal Melanoma|",
        "Other|NEWCODE|",
    ),
    "lines": treated(),
    "other_clock": treated(months=1),
    "from_treatment": treated({"time_origins": {"os": "treatment_start"}}),
}


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    return Curated.of_tiny_studies(tmp_path_factory.mktemp("record"), TINY)


def fields(curated, study_id, columns):
    return [row[1:] for row in curated.rows("patients", study_id, f"patient_id, {columns}")]


def test_a_stage_has_a_main_group_and_a_substage(curated):
    assert fields(curated, "stages", "stage, substage") == list(STAGES.values())


def test_bare_codes_and_spans_are_withheld(curated):
    assert set(fields(curated, "digits", "stage, ldh_u_per_l, ldh_ratio, is_ldh_elevated")) == {(None,) * 4}
    assert fields(curated, "digits", "msi") == [("high",), ("stable",), ("stable",)]
    assert set(fields(curated, "spanning", "stage")) == {(None,)}
    assert "I-III" in curated.issue("spanning", "unrecognised_values")


def test_age_nlr_and_ldh_follow_from_their_parts(curated):
    assert fields(curated, "derived", "age_years, nlr, ldh_ratio, is_ldh_elevated, msi, trial_arm") == [
        (69, 3, 2, True, "high", "Arm A"),
        (68, 1.5, 0.8, False, "stable", "Arm B"),
        (None,) * 6,
    ]


def test_a_percentage_over_a_count_is_no_ratio(curated):
    assert fields(curated, "mixed_units", "nlr, ldh_ratio") == [(None, 1.4), (None, 0.8)]


def test_oncotree_codes(curated):
    codes = [code for (code,) in fields(curated, "codes", "oncotree_code")]
    assert codes == ["LUAD", "LUSC", "NSCLC", "UM", "NEWCODE"]
    assert "p1" in curated.issue("codes", "code_contradicts_histology")
    assert "NEWCODE" in curated.issue("codes", "codes_outside_oncotree")


@pytest.mark.parametrize(
    ("other", "expected"), [("Squamous cell", "nsclc"), ("Gastric adenocarcinoma", None)]
)
def test_a_table_is_of_nsclc_if_its_histologies_name_no_other_cancer(tmp_path, other, expected):
    (tmp_path / "t.csv").write_text(f"MRN,Histology\na,NSCLC NOS\nb,ADC\nc,{other}\n")
    curated = Curated(tmp_path, {"t": {"source": "table", "path": "t.csv"}})
    found = curated.rows("int_implied_cancer_types", "t", "cancer_type")
    assert found == ([(expected,)] if expected else [])


def test_the_hospital_registry(shared, tmp_path):
    folder = shared / "cases" / "hospital-registry"
    files = {"path": "hospital_SIMULATED.xlsx", "findings": "vendor_SIMULATED.csv", "panel": "panel.txt"}
    entry = {key: str(folder / name) for key, name in files.items()}
    curated = Curated(tmp_path, {"h": entry | {"source": "table", "treatments_sheet": "Treatment lines"}})
    columns = ["age_years", "nlr", "stage", "line_of_therapy", "regimen", "pack_years", "oncotree_code"]
    assert curated.rows("patient_records", "h", ", ".join(f"count({name})" for name in columns)) == [
        (60,) * 7
    ]
    assert curated.rows("patients", "h", "distinct cancer_type") == [("nsclc",)]
    assert curated.rows("treatments", "h", "count(line), count(*) filter (has_checkpoint_inhibitor)") == [
        (93, 60)
    ]


def lines(curated, patient):
    columns = "start_day, stop_day, line, agents, has_checkpoint_inhibitor"
    return curated.rows("treatments", "lines", columns, f"patient_id = '{patient}'")


def test_drugs_join_a_line_for_four_weeks_and_a_new_drug_then_starts_another(curated):
    assert lines(curated, "joined") == [
        (0, 210, 1, "carboplatin + pembrolizumab", True),
        (220, None, 2, "docetaxel + xy1234", None),
    ]


def test_the_same_drug_starts_a_line_after_a_break(curated):
    assert lines(curated, "again") == [(0, 60, 1, "erlotinib", False), (151, 300, 2, "erlotinib", False)]


def test_what_is_not_known_of_a_line_is_left_so(curated):
    assert [line for _, _, line, _, _ in lines(curated, "undated")] == [None, None]
    assert lines(curated, "backwards") == [(50, None, 1, "cisplatin", False)]
    assert "backwards" in curated.issue("lines", "treatment_stops_before_start")


def test_an_endpoint_is_placed_on_the_timeline_only_where_the_clocks_can_agree(curated):
    def placed(study_id):
        return curated.rows("timeline_endpoints", study_id, "patient_id, start_day, end_day")

    assert [row[1:] for row in placed("lines")] == [(0, 608.75)] * 4
    assert placed("other_clock") == []
    assert placed("from_treatment") == [("backwards", 50, 658.75)]
