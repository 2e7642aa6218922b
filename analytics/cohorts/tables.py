"""The table `cohort_members`: written into a release, and laid over it so that a new cohort shows at once."""

from collections.abc import Iterable
from typing import Any, Literal

import duckdb

from oncohort.analytics.cohorts.definition import KEY, Cohort
from oncohort.analytics.cohorts.logic import literal
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.warehouse import add_comments

COHORT_MEMBERS: dict[str, Any] = {
    "name": "cohort_members",
    "description": "One row per saved cohort and person: the record that stands for them.",
    "key": ["cohort", "person_id"],
    "columns": [
        {"name": "cohort", "description": "The cohort's name."},
        {"name": "study_id", "description": "The study, by its source's own ID."},
        {"name": "patient_id", "description": "The patient's ID in that study."},
        {"name": "person_id", "description": "Equal across studies for one person."},
    ],
}


def create_cohort_members(
    connection: duckdb.DuckDBPyConnection, cohorts: Iterable[Cohort], kind: Literal["table", "temp view"]
) -> list[str]:
    """Returns what is wrong with each cohort that this warehouse cannot answer, and that is left out."""
    ready, problems = [], []
    for cohort in cohorts:
        try:
            ready.append(cohort.evaluated(connection))
        except OncohortError as error:
            problems.append(f"The cohort '{cohort.name}' is left out of cohort_members. {error}")
    nobody = f"select null::text as cohort, {KEY} from patient_records where false"
    parts = [nobody, *(f"({cohort.sql(f'{literal(cohort.name)}, {KEY}')})" for cohort in ready)]
    order = " order by all" if kind == "table" else ""
    connection.execute(f"create or replace {kind} cohort_members as {' union all '.join(parts)}{order}")
    add_comments(connection, COHORT_MEMBERS, is_view=kind != "table")
    return problems
