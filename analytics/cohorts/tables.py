"""The table `cohort_members`: written into a release, and laid over it so that a new cohort shows at once."""

from collections.abc import Iterable
from typing import Literal

import duckdb

from oncohort.analytics.cohorts.definition import KEY, Cohort
from oncohort.analytics.cohorts.logic import literal
from oncohort.analytics.storage.warehouse import sql_text

_COMMENT = "One row per saved cohort and person: the record that stands for them."
_COLUMNS = {
    "cohort": "The cohort's name.",
    "study_id": "The study, by its source's own ID.",
    "patient_id": "The patient's ID in that study.",
    "person_id": "Equal across studies for one person.",
}


def create_cohort_members(
    connection: duckdb.DuckDBPyConnection, cohorts: Iterable[Cohort], kind: Literal["table", "temp view"]
) -> None:
    nobody = f"select null::text as cohort, {KEY} from patient_records where false"
    parts = [nobody, *(f"({cohort.sql(f'{literal(cohort.name)}, {KEY}')})" for cohort in cohorts)]
    order = " order by all" if kind == "table" else ""
    connection.execute(f"create {kind} cohort_members as {' union all '.join(parts)}{order}")
    connection.execute(f"comment on {kind.split()[-1]} cohort_members is {sql_text(_COMMENT)}")
    for column, comment in _COLUMNS.items():
        connection.execute(f"comment on column cohort_members.{column} is {sql_text(comment)}")
