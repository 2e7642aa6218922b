"""Which values of which patients differ."""

import duckdb
import pandas as pd

from oncohort.analytics.changes.sides import DECIMALS, comparable, shared_fields
from oncohort.analytics.storage.warehouse import sql_name, sql_text

#: The list of patients' changes ends here. The counts are of them all.
MOST_LISTED = 100_000

_OF_FIELD = """
    select study_id, patient_id, {label} as field, {before}::text as before, {after}::text as after
    from earlier.patient_records as old inner join later.patient_records as new using (study_id, patient_id)
    where {before} is distinct from {after}
"""
_SURVIVAL = f"""
    select study_id, patient_id, endpoint as field,
        rtrim(rtrim(round(months::double, {DECIMALS})::text, '0'), '.')
            || if(event, ' months, event', ' months, censored') as value
    from {{}}.survival semi join {{}}.patient_records using (study_id, patient_id)
"""
_OF_ENDPOINTS = f"""
    select study_id, patient_id, field, old.value as before, new.value as after
    from ({_SURVIVAL.format("earlier", "later")}) as old
    full join ({_SURVIVAL.format("later", "earlier")}) as new using (study_id, patient_id, field)
    where before is distinct from after
"""
_BY_FIELD = """
    select study_id, field,
        count(*) filter (before is not null and after is not null) as n_changed,
        count(*) filter (before is null) as n_gained,
        count(*) filter (after is null) as n_lost,
        unnest(first({patient_id: patient_id, before: before, after: after} order by patient_id))
    from changed_values group by study_id, field order by study_id, count(*) desc, field
"""
_BY_PATIENT = """
    select study_id, patient_id,
        case when old.patient_id is null then 'added' else 'removed' end as change,
        null::text as field, null::text as before, null::text as after
    from earlier.patient_records as old full join later.patient_records as new using (study_id, patient_id)
    where old.patient_id is null or new.patient_id is null
    union all
    select study_id, patient_id, 'changed', field, before, after from changed_values
    order by all limit ?
"""


def compare_values(connection: duckdb.DuckDBPyConnection) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row per study and field or endpoint, with an example; and a row per patient and change."""
    parts = [
        _OF_FIELD.format(
            label=sql_text(name),
            before=comparable(f"old.{sql_name(name)}", is_number),
            after=comparable(f"new.{sql_name(name)}", is_number),
        )
        for name, is_number in shared_fields(connection)
    ]
    connection.execute(f"create temp table changed_values as {' union all '.join([*parts, _OF_ENDPOINTS])}")
    return connection.execute(_BY_FIELD).df(), connection.execute(_BY_PATIENT, [MOST_LISTED]).df()
