"""A cohort's treatments and outcomes, person by person."""

from functools import partial

from oncohort.analytics.charts.swimmer import swimmer_chart
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.result import Result, nobody_left, sentences
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.survival.courses import treatment_courses
from oncohort.analytics.variables.variable import VariableLike


def swimmer(scope: Scope, by: VariableLike | None, start: str | None, most: int) -> Result:
    if not (isinstance(most, int) and most > 0):
        raise OncohortError(f"`most` is a number of persons, and cannot be {most}.")
    courses = treatment_courses(scope.connection, cohort=scope.cohort, start=start, split=scope.optional(by))
    if courses.persons.empty:
        raise nobody_left(courses.exclusions)
    return Result(
        title=courses.title,
        table=courses.table(),
        worded=courses.regimens(),
        draw=partial(swimmer_chart, courses, most),
        methods=sentences(
            f"Each person's lines of treatment and outcomes are shown from {courses.start.describe()}.",
            courses.split.method if courses.split else None,
        ),
        n_persons=len(courses.persons),
        is_simulated=courses.is_simulated,
        exclusions=courses.exclusions,
        warnings=courses.warnings,
    )
