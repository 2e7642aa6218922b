"""Lines of treatment from a sheet of the user's."""

import pytest

from oncohort.analytics.errors import OncohortError
from tests.support.studies import Curated

PATIENTS = """MRN,Treatment start,Date of death,Last follow-up,Line of therapy,NGS date
a,20/01/2020,19/01/2021,,2,30/01/2020
b,01/03/2020,,01/03/2021,1,
"""
LINES = """Lines of therapy

MRN;Line;Drug 1;Drug 2;Start (dd/mm/yyyy);Stop;Reason stopped
a;1st;carbo;Alimta;01/10/2019;31/12/2019;PD
a;2L;Keytruda;;20/01/2020;ongoing;
b;adjuvant;cisplatin;;2018;;
b;2;nivo;;43891;2020-04-01;
b;3;none;;;;
stranger;1;nivo;;01/01/2020;;
"""


def curate(folder, lines):
    (folder / "patients.csv").write_text(PATIENTS)
    (folder / "lines.csv").write_text(lines)
    return Curated(folder, {"s": {"source": "table", "path": "patients.csv", "treatments": "lines.csv"}})


def test_dates_count_from_the_start_of_survival_and_the_sheet_numbers_the_lines(tmp_path):
    curated = curate(tmp_path, LINES)
    assert curated.rows("treatments", "s", "patient_id, line, agents, start_day, stop_day, is_ongoing") == [
        ("a", 1, "carboplatin + pemetrexed", -111, -20, False),
        ("a", 2, "pembrolizumab", 0, None, True),
        ("b", 2, "nivolumab", 0, 31, False),
        ("b", None, "cisplatin", None, None, False),
    ]
    assert curated.rows("timeline_endpoints", "s", "start_day, end_day, event") == [
        (0, 365, False),
        (0, 365, True),
    ]
    assert curated.rows("timeline", "s", "patient_id, event_type, start_day") == [("a", "SEQUENCING", 10)]
    findings = dict(curated.rows("int_record_issues", "s", "kind, detail"))
    assert "2018" in findings["unread_treatment_days"] and "(b)" in findings["lines_disagree"]
    assert "adjuvant" in findings["unread_lines"]
    assert "stranger" in curated.value("stg_issues", "s", "string_agg(detail)")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("MRN,Line,Dose\na,1,200\n", "has no header with a patient's ID, the drugs"),
        ("MRN,Line,Drug\nx,1,nivo\n", "names no patient of the table: it has x, and the table a, b"),
        ("MRN,Line,Drug\na,1,nivo\n,2,ipi\n", "line 3: the patient's ID is blank"),
        ("MRN,Drug,Start,First dose\na,nivo,1,2\n", "Start and First dose could each be the start date"),
    ],
)
def test_a_sheet_that_cannot_be_read_is_refused_with_the_cause(tmp_path, lines, cause):
    with pytest.raises(OncohortError, match=cause):
        curate(tmp_path, lines)
