"""Outcomes, and the features that are not columns of `patient_records`, read from a warehouse."""

import duckdb
import pandas as pd

from oncohort.analytics.cohorts.records import RECORD_KEY
from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.patient.specs import ATTRIBUTE, ICI_OUTCOMES, LANDMARK, ModelSpec

#: An attribute with at least this share of numbers among its values is a measurement.
NUMERIC_SHARE = 0.9

_ATTRIBUTE = """
    select study_id, patient_id, min(value) as value, min(numeric_value) as number
    from clinical_attributes as source
    inner join patient_records as records using (study_id, patient_id)
    where trim(regexp_replace(upper(attribute), '[^\\pL\\pN]+', '_', 'g'), '_') = ? and value is not null
        and (source.sample_id is null or source.sample_id = records.sample_id)
    group by all
"""
_LANDMARK = """
    select study_id, patient_id,
        case when event and months <= $months then false when months >= $months then true end as outcome
    from survival where endpoint = upper($endpoint)
"""
# An endpoint of unstated origin counts from the treatment in a trial, or a study of treated patients alone.
_FOLLOW_UP = """
    select study_id, patient_id, months, event,
        time_origin = 'treatment_start' or time_origin = 'unspecified' and study_id in (
            select study_id from survival where time_origin = 'treatment_start'
            union select study_id from patient_records group by all having bool_and(is_immunotherapy)
        ) as is_from_treatment,
        time_origin = 'unspecified' as is_origin_unstated
    from survival where endpoint = ?
"""


def read_follow_up(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, endpoint: str
) -> pd.DataFrame:
    """Each record's `months` (or NaN), `event`, `is_from_treatment` and `is_origin_unstated`."""
    rows = _by_record(records, connection.execute(_FOLLOW_UP, [endpoint]).df())
    flags = rows[["event", "is_from_treatment", "is_origin_unstated"]].isin([True])
    return flags.assign(months=rows["months"].astype(float))


def outcome_rate(spec: ModelSpec, sample: Sample) -> float:
    """The share with the outcome; for a model of survival, by Kaplan and Meier."""
    if sample.months is None:
        return float(sample.outcome.mean())
    # Only training loads statsmodels.
    from oncohort.analytics.survival.curves import kaplan_meier

    month = min(spec.horizon, sample.months.max())
    return float(kaplan_meier(sample.months, sample.outcome).at(month)["survival"].iloc[0])


def read_outcome(connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, spec: ModelSpec) -> pd.Series:
    """True, false or missing for each record. Someone censored before a landmark has no outcome."""
    if spec.outcome in ICI_OUTCOMES:
        return records[spec.outcome].astype("boolean")
    if landmark := LANDMARK.fullmatch(spec.outcome):
        at = {"endpoint": landmark["endpoint"], "months": int(landmark["months"])}
        return _by_record(records, connection.execute(_LANDMARK, at).df())["outcome"].astype("boolean")
    values = attribute_cells(connection, records, spec.outcome)["value"].astype("str").str.lower()
    return values.isin([value.lower() for value in spec.positive]).astype("boolean").where(values.notna())


def attribute_cells(connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, name: str) -> pd.DataFrame:
    """Each record's `value` of an attribute, and that value as a `number`."""
    return _by_record(records, connection.execute(_ATTRIBUTE, [name.removeprefix(ATTRIBUTE)]).df())


def read_attribute(connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, name: str) -> pd.Series:
    """An attribute as numbers if nearly all of its values are numbers, and otherwise as lower-case text."""
    cells = attribute_cells(connection, records, name)
    if cells["number"].count() >= NUMERIC_SHARE * cells["value"].count():
        return cells["number"].astype(float)
    return cells["value"].astype("str").str.lower()


def check_attribute(connection: duckdb.DuckDBPyConnection, name: str) -> None:
    key = name.removeprefix(ATTRIBUTE)
    if connection.execute(f"select 1 from ({_ATTRIBUTE}) limit 1", [key]).fetchone() is None:
        known = connection.execute("select distinct attribute from clinical_attributes").df()["attribute"]
        raise OncohortError(f"no study has the attribute '{key}'.{did_you_mean(key, known)}")


def _by_record(records: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    indexed = rows.astype(dict.fromkeys(RECORD_KEY, "str")).set_index(RECORD_KEY)
    return records[RECORD_KEY].astype("str").join(indexed, on=RECORD_KEY)
