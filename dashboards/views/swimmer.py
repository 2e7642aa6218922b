"""The swimmer plot of the Survival page."""

import streamlit as st

from oncohort.analytics.charts.swimmer import MOST_LANES, swimmer_chart
from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.survival import BestCut
from oncohort.analytics.survival.courses import treatment_courses
from oncohort.analytics.variables.grouping import CutRule
from oncohort.analytics.variables.variable import Variable
from oncohort.dashboards import elements, results
from oncohort.dashboards.controls import kept
from oncohort.dashboards.snapshot import Snapshot


def render(
    snapshot: Snapshot,
    cohort: Cohort,
    start: str | None,
    split: Variable | None,
    cut: CutRule | BestCut | None,
) -> None:
    rule = None if isinstance(cut, BestCut) else cut
    courses = treatment_courses(snapshot.connection, cohort=cohort, start=start, split=split, cut=rule)
    figure, numbers = st.columns([7, 3], gap="medium")
    with figure:
        if courses.persons.empty:
            elements.empty_state(
                "Nobody here has a course to draw",
                "Treatments come from a study's timeline, the GDC, or `oncohort add table --treatments`.",
            )
        else:
            most = st.number_input("Most persons drawn", 1, 300, MOST_LANES, width=220, **kept("lanes"))
            elements.chart(courses.title, swimmer_chart(courses, most), data=courses.table())
    with numbers:
        elements.notes(courses.warnings)
        results.worded_table("Commonest regimens", courses.regimens())
        results.who_is_counted("Persons", courses.exclusions, "With a course", len(courses.persons))
