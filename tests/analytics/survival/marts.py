"""Tiny marts, in the shapes that survival reads."""

import duckdb
import pandas as pd

from oncohort.analytics.survival.fields import FIELDS


def study(study_id, months, **columns):
    """Records with one PFS time each (None if unknown), by default all events and wild type."""
    ids = [f"{study_id}-{number}" for number in range(len(months))]
    defaults = {
        **dict.fromkeys([*FIELDS, "age_bound", "tmb_assay"]),
        "study_id": study_id,
        **dict.fromkeys(["patient_id", "person_id", "sample_id"], ids),
        "split_group": columns.get("person_id", ids),
        "cancer_type": "nsclc",
        "is_immunotherapy": True,
        "is_simulated": False,
        "months": pd.array(months, dtype="Float64"),
        "event": True,
        "time_origin": "treatment_start",
        "TP53": "wild_type",
    }
    return pd.DataFrame(defaults | columns)


def marts(*studies):
    connection = duckdb.connect()
    connection.register("records", pd.concat(studies, ignore_index=True))
    connection.execute(
        """
        create table patient_records as select * exclude (months, event, time_origin, TP53) from records;
        create table studies as select distinct study_id from records;
        create table survival as
            select study_id, patient_id, 'PFS' as endpoint, months, event, time_origin
            from records where months is not null;
        create table gene_status as select study_id, sample_id, 'TP53' as gene, TP53 as status from records;
        create table genes as select 'TP53' as gene;
        create table study_overlaps (study_id varchar, other_study_id varchar);
        create table clinical_attributes (
            study_id varchar, patient_id varchar, sample_id varchar, attribute varchar, label varchar,
            value varchar, numeric_value double, bound varchar
        );
        """
    )
    return connection
