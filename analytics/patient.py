"""Everything that the warehouse holds of one patient."""

import json
from dataclasses import dataclass, field
from typing import Any

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.cohorts.definition import KEY, RECORD_NAMES
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.warehouse import has_table
from oncohort.analytics.text.wording import plain, some_of

_OWN = "study_id = $study and patient_id = $patient"
_OWN_SAMPLES = f"study_id = $study and sample_id in (select sample_id from samples where {_OWN})"
_QUERIES = {
    "survival": f"from survival where {_OWN} order by endpoint",
    "samples": f"from samples where {_OWN} order by is_index_sample desc, sample_id",
    "mutations": f"from mutations where {_OWN_SAMPLES} order by is_counted desc, gene, sample_id",
    "copy_number": f"from copy_number where {_OWN_SAMPLES} and abs(value) > 1 order by gene, sample_id",
    "structural_variants": f"from structural_variants where {_OWN_SAMPLES} order by gene_1, sample_id",
    "timeline": f"from timeline where {_OWN} order by start_day, event_type",
    "attributes": f"""
        from clinical_attributes where {_OWN} and value is not null
        order by sample_id nulls first, lower(coalesce(label, attribute))""",
    "predictions": f"""
        select predictions.*, outcome, is_simulated
        from predictions inner join model_versions using (model, version) where {_OWN} order by model""",
    "other_records": f"""
        select study_id, patient_id from patients
        where person_id in (select person_id from patients where {_OWN}) and not ({_OWN}) order by all""",
    "calls_elsewhere": f"""
        with theirs as (
            select study_id, patient_id, sample_id
            from samples inner join patients using (study_id, patient_id)
            where person_id in (select person_id from patients where {_OWN}) and not ({_OWN})
        ),
        calls as (from mutations inner join theirs using (study_id, sample_id) where is_counted)
        select study_id, patient_id, count(distinct (gene, protein_change)) as n_calls from calls
        where not exists (
            from mutations as own where {_OWN_SAMPLES} and is_counted
                and own.gene = calls.gene and own.protein_change is not distinct from calls.protein_change
        )
        group by all order by all""",
}
#: Of tables that an older release lacks, each with the table that it reads.
_NEWER_QUERIES = {
    "drivers": (
        "alterations",
        f"from alterations where {_OWN_SAMPLES} and is_driver order by gene, sample_id",
    ),
    "treatments": ("treatments", f"from treatments where {_OWN} order by start_day, line"),
    "endpoint_days": ("timeline_endpoints", f"from timeline_endpoints where {_OWN} order by endpoint"),
}


@dataclass(frozen=True, eq=False)
class Patient:
    """The patient's row of `patient_records`, and their rows of each table that a field is named after."""

    study_id: str
    patient_id: str
    record: dict[str, Any]
    survival: pd.DataFrame
    samples: pd.DataFrame
    mutations: pd.DataFrame
    #: Amplifications and deep deletions.
    copy_number: pd.DataFrame
    structural_variants: pd.DataFrame
    #: Its `details` column is in words, not JSON.
    timeline: pd.DataFrame
    attributes: pd.DataFrame
    predictions: pd.DataFrame
    #: The same person in other studies.
    other_records: pd.DataFrame
    #: Those of them that have mutations which this record lacks, with `n_calls`.
    calls_elsewhere: pd.DataFrame = field(default_factory=pd.DataFrame)
    #: Rows of `alterations`. This and the next two are None in a release that is older than their tables.
    drivers: pd.DataFrame | None = None
    treatments: pd.DataFrame | None = None
    #: Rows of `timeline_endpoints`.
    endpoint_days: pd.DataFrame | None = None


def load_patient(connection: duckdb.DuckDBPyConnection, name: str) -> Patient:
    """The patient with this patient or sample ID, or with this `STUDY:ID`."""
    query = f"select distinct {KEY} from ({RECORD_NAMES}) where lower(id) = ? order by all"
    found = connection.execute(query, [name.strip().lower()]).fetchall()
    if not found:
        raise OncohortError(f"No patient or sample has the ID '{name}'.")
    if len({person for _, _, person in found}) > 1:
        names = some_of(f"{study}:{patient}" for study, patient, _ in found)
        raise OncohortError(f"Different persons have the ID '{name}'. Choose one of {names}.")
    key = {"study": found[0][0], "patient": found[0][1]}
    (record,) = connection.sql(f"from patient_records where {_OWN}", params=key).to_arrow_table().to_pylist()
    queries = _QUERIES | {
        name: query for name, (table, query) in _NEWER_QUERIES.items() if has_table(connection, table)
    }
    tables = {name: connection.execute(query, key).df() for name, query in queries.items()}
    tables["timeline"]["details"] = tables["timeline"]["details"].map(_in_words, na_action="ignore")
    return Patient(key["study"], key["patient"], record, **tables)


def patient_names(connection: duckdb.DuckDBPyConnection, cohort: Cohort, most: int = 1000) -> list[str]:
    """`STUDY:ID` of the cohort's first persons, with those of whom most is known at the head."""
    query = f"""
        select study_id || ':' || patient_id from ({cohort.evaluated(connection).sql("*")})
        order by is_simulated, not is_sequenced,
            (study_id, patient_id) not in (select study_id, patient_id from timeline),
            durable_benefit is null, study_id, patient_id
        limit {most:d}
    """
    return [name for (name,) in connection.execute(query).fetchall()]


def _in_words(details: str) -> str:
    return "; ".join(f"{plain(name.lower())}: {value}" for name, value in json.loads(details).items())
