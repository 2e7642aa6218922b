"""Clocks that start at a treatment, and the swimmer plot, on five patients worked out by hand."""

import numpy as np
import pytest

from oncohort.analytics.cohorts import Cohort, Field, Treatment
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.exports import to_svg
from oncohort.analytics.survival import Entry, analyze_survival
from tests.analytics.marts import marts, study
from tests.support.pages import svg_text

MONTH = 30.4375
HISTORIES = """
    insert into survival select * replace ('OS' as endpoint) from survival;
    update survival set months = 2 where endpoint = 'PFS';
    create table timeline_endpoints as
        select study_id, patient_id, endpoint, 0 as start_day, months * 30.4375 as end_day, event,
            'day_zero' as placed_by
        from survival where patient_id != 's-4';
    create table treatments as
        select 's' as study_id, *, stop_day as last_day, false as is_ongoing
        from (values
            ('s-0', 1, 'cisplatin', 0, 50, false), ('s-0', 2, 'nivolumab', 100, 200, true),
            ('s-1', 1, 'nivolumab', -40, 30, true), ('s-2', 1, 'nivolumab', 400, 410, true),
            ('s-3', 1, 'cisplatin', 0, 60, false), ('s-4', 1, 'nivolumab', 0, 60, true)
        ) as lines(patient_id, line, agents, start_day, stop_day, has_checkpoint_inhibitor);
    create table timeline as
        select 's' as study_id, *, '{}'::json as details
        from (values ('s-0', 'SEQUENCING', 130), ('s-1', 'SEQUENCING', -60))
            as t(patient_id, event_type, start_day);
    create table oncotree as from (values
        ('LUNG', ['LUNG']), ('NSCLC', ['NSCLC', 'LUNG']),
        ('LUAD', ['LUAD', 'NSCLC', 'LUNG']), ('MEL', ['MEL'])
    ) as t(oncotree_code, ancestor_codes);
"""


@pytest.fixture(scope="module")
def connection():
    codes = ["LUAD", "NSCLC", "LUNG", "MEL", "NEW"]
    return marts(study("s", [10] * 5, oncotree_code=codes, ENTRY=[5, 0, 0, 0, 0])).execute(HISTORIES)


def days(analysis):
    return (analysis.persons[["entry", "months"]].to_numpy() * MONTH).round(3).tolist()


def test_the_clock_starts_at_a_treatment_and_nobody_is_at_risk_before_their_follow_up(connection):
    analysis = analyze_survival(connection, "OS", start="immunotherapy")
    assert days(analysis) == [[0, 204.375], [40, 344.375]]
    assert analysis.exclusions == {
        "No day of the first checkpoint inhibitor": 1,
        "Overall survival cannot be placed on the timeline": 1,
        "Event or censoring by the start": 1,
    }
    assert "taken to count from day 0" in " ".join(analysis.warnings)


@pytest.mark.parametrize(
    ("clock", "expected"),
    [
        ({"start": "Line 2"}, [[0, 204.375]]),
        ({"start": "Nivolumab", "entry": "sequencing"}, [[30, 204.375], [40, 344.375]]),
        ({"start": "line 2", "entry": Entry("ENTRY")}, [[52.1875, 204.375]]),
        ({"entry": "sequencing"}, [[130, 304.375], [-60, 304.375]]),
        ({"start": "line 2", "landmark": 1}, [[0, 173.9375]]),
    ],
)
def test_starts_entries_and_landmarks_combine(connection, clock, expected):
    np.testing.assert_allclose(days(analyze_survival(connection, "OS", **clock)), expected, atol=1e-3)


def test_progression_is_not_counted_from_before_its_own_start(connection):
    analysis = analyze_survival(connection, "PFS", start="treatment")
    assert list(analysis.persons["patient_id"]) == ["s-0", "s-3"]
    assert analysis.exclusions["Progression-free survival is recorded only from a later day"] == 1


def test_an_unknown_start_or_an_old_release_is_explained(connection):
    with pytest.raises(OncohortError, match="Did you mean 'nivolumab'"):
        analyze_survival(connection, "OS", start="nivolumap")
    with pytest.raises(OncohortError, match="oncohort refresh"):
        analyze_survival(marts(study("s", [1])), "PFS", start="treatment")


def test_the_swimmer_plot_has_lines_and_outcomes_from_the_start(connection):
    result = Exploration(connection).swimmer(most=2)
    first = result.table.query("patient_id == 's-0'")
    assert list(first["event"]) == ["Treatment", "Progression", "Treatment", "Death"]
    np.testing.assert_allclose(first["start_months"], [0, 2, 100 / MONTH, 10])
    assert result.n_persons == 5
    assert "2 of 5 persons" in svg_text(to_svg(result.chart))


def members(connection, condition):
    query = Cohort([condition]).evaluated(connection).sql("patient_id")
    return sorted(name for (name,) in connection.execute(query).fetchall())


def test_a_code_finds_its_children_and_a_broader_one_is_on_neither_side(connection):
    assert members(connection, Field("oncotree_code", "nsclc")) == ["s-0", "s-1"]
    assert members(connection, ~Field("oncotree_code", "NSCLC")) == ["s-3"]


def test_the_filter_on_treatments_reads_the_lines(connection):
    assert members(connection, Treatment("cisplatin")) == ["s-0", "s-3"]
