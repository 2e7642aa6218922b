import pytest

from tests.support.studies import Curated

TINY = {
    "spellings": {
        "patients": [
            "PATIENT_ID|Gender|AGE|Smoking History|PACK_YEARS|HISTOLOGY|PDL1_TPS|NOTE",
            "a|F|>89|Former smoker|cigars|Non-Squamous|<1%|cycle #2",
            "b|F|<18|never|20|Squamous cell carcinoma|50%|None",
            "c|F|61,5|[Not Available]|NA|LUAD|12|[Pending]",
            "d|F|400|Current/Former|0|Mucoepidermoid|unknown|",
        ]
    },
    "coded": {
        "patients": ["PATIENT_ID|SEX|RESPONSE|IO_DRUG", "a|0|1|Nivolumab", "b|1|0|Ipilimumab + Nivolumab"]
    },
    "decoded": {
        "patients": ["PATIENT_ID|SEX|YEARS|AGE", "a|0|50|1", "b|1.0|60|2"],
        "rules": {
            "values": {"sex": {"0": "female", "1": "male"}},
            "columns": {"age_years": "years", "nlr": "NO_SUCH"},
        },
    },
    "statuses": {
        "patients": [
            "PATIENT_ID|OS_MONTHS|OS_STATUS|DFS_MONTHS|DFS_STATUS|PFS_DAYS|PFS_EVENT|MFS_MONTHS|MFS_STATUS",
            "a|10|1:DECEASED|-12.2|1:Recurred|60.875|1|3|1:Spread",
            "b|20|DECEASED|5|DiseaseFree|0|0|4|0:Local",
            "c|[Not Available]|DECEASED|6|",
            "d|30|living|7|",
        ]
    },
    "only_the_dead": {"patients": ["PATIENT_ID|OS_MONTHS|OS_STATUS", "a|3|1:DECEASED", "b||0:LIVING"]},
    "days": {
        "patients": [
            "PATIENT_ID|START|DIED|SEEN|VITAL_STATUS",
            "a|100|587|587|Dead",
            "b|100||1074|Alive",
            "c|100|300|300|Alive",
            "d|100||300|Dead",
        ],
        "rules": {
            "columns": {"os_start": "START", "os_end": "DIED", "os_last_contact": "SEEN"},
            "time_origins": {"OS": "surgery"},
        },
    },
    "benefit": {
        "patients": [
            "PATIENT_ID|DCB|PFS_MONTHS|PFS_STATUS",
            "a|yes|2|1:Event",
            "b||6.1|0:Censored",
            "c||6|1:Event",
            "d|NE|5|0:Censored",
        ],
        "rules": {"immunotherapy": True},
    },
    "targeted": {"patients": ["PATIENT_ID|DURABLE_CLINICAL_BENEFIT|DRUG", "a|yes|Erlotinib"]},
}


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    return Curated.of_tiny_studies(tmp_path_factory.mktemp("clinical"), TINY)


def test_an_unknown_study_is_read_by_the_vocabulary(curated):
    assert curated.rows("patients", "spellings", "patient_id, sex, smoking, histology, cancer_type") == [
        ("a", "female", "former", "non_squamous", "nsclc"),
        ("b", "female", "never", "squamous", "nsclc"),
        ("c", "female", None, "adenocarcinoma", "nsclc"),
        ("d", "female", "ever", "mucoepidermoid", "nsclc"),
    ]
    assert curated.rows("samples", "spellings", "sample_id, pdl1_percent, pdl1_category") == [
        ("a", 0, "negative"),
        ("b", 50, "high"),
        ("c", 12, "low"),
        ("d", None, None),
    ]


def test_bounds_are_kept_and_other_non_numbers_are_reported(curated):
    assert curated.rows("patients", "spellings", "patient_id, age_years, age_bound, pack_years") == [
        ("a", 89, ">", None),
        ("b", 18, "<", 20),
        ("c", 61.5, None, None),
        ("d", None, None, 0),
    ]
    report = curated.issue("spellings", "unrecognised_values")
    assert "cigars" in report and "400" in report and "unknown." not in report


def test_values_are_kept_whole(curated):
    notes = curated.rows(
        "clinical_attributes", "spellings", "patient_id, value, missing_as", "attribute = 'NOTE'"
    )
    assert notes == [("a", "cycle #2", None), ("b", "None", None), ("c", None, "[Pending]")]


def test_a_code_is_not_guessed_unless_its_column_tells(curated):
    assert curated.rows("patients", "coded", "sex") == [(None,), (None,)]
    assert "0, 1" in curated.issue("coded", "unrecognised_values")
    assert curated.rows("ici_outcomes", "coded", "patient_id, objective_response, regimen") == [
        ("a", True, "monotherapy"),
        ("b", False, "combination"),
    ]


def test_settings_name_columns_and_codes(curated):
    assert curated.rows("patients", "decoded", "sex, age_years") == [("female", 50), ("male", 60)]
    assert "NO_SUCH" in curated.issue("decoded", "column_not_found")


def test_endpoints_keep_only_what_is_usable(curated):
    assert curated.rows("survival", "statuses", "endpoint, patient_id, round(months, 9), event") == [
        ("DFS", "b", 5, False),
        ("MFS", "a", 3, True),
        ("MFS", "b", 4, False),
        ("OS", "a", 10, True),
        ("OS", "b", 20, True),
        ("OS", "d", 30, False),
        ("PFS", "a", 2, True),
        ("PFS", "b", 0, False),
    ]
    counts = curated.rows("data_issues", "statuses", "kind, n_affected")
    assert counts == [
        ("censored_despite_death", 1),
        ("missing_status", 2),
        ("missing_time", 1),
        ("negative_time", 1),
    ]


def test_an_endpoint_with_times_only_for_events_is_refused(curated):
    assert curated.rows("survival", "only_the_dead", "months") == []
    assert "OS" in curated.issue("only_the_dead", "times_only_for_events")


def test_survival_from_days_reports_conflicts(curated):
    assert curated.rows("survival", "days", "patient_id, months, event, time_origin") == [
        ("a", 16, True, "surgery"),
        ("b", 32, False, "surgery"),
    ]
    assert "(c, d)" in curated.issue("days", "status_conflicts_with_dates")


def test_benefit_is_the_studys_word_else_from_pfs(curated):
    assert curated.rows("ici_outcomes", "benefit", "patient_id, durable_benefit, benefit_source") == [
        ("a", True, "study"),
        ("b", True, "pfs"),
        ("c", False, "pfs"),
        ("d", None, None),
    ]
    assert curated.rows("data_issues", "benefit", "kind, patient_id") == [
        ("benefit_disagrees_with_pfs", "a"),
        ("values_left_unknown", None),
    ]


def test_a_benefit_column_alone_is_no_immunotherapy(curated):
    assert curated.rows("ici_outcomes", "targeted", "patient_id") == []
    assert "immunotherapy = true" in curated.issue("targeted", "not_known_as_immunotherapy")
