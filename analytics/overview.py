"""What a warehouse holds: its studies, the persons that they share, and what was amiss in their data."""

from typing import NamedTuple

import duckdb
import pandas as pd


class Totals(NamedTuple):
    n_studies: int
    n_patients: int
    #: Patients, with those who are in several studies counted once.
    n_persons: int
    n_samples: int
    n_mutations: int


def totals(connection: duckdb.DuckDBPyConnection) -> Totals:
    (row,) = connection.execute(
        """
        select
            count(*),
            coalesce(sum(n_patients), 0),
            (select count(distinct person_id) from patient_records),
            coalesce(sum(n_samples), 0),
            coalesce(sum(n_mutations), 0)
        from studies
        """
    ).fetchall()
    return Totals(*row)


def studies(connection: duckdb.DuckDBPyConnection) -> pd.DataFrame:
    """The `studies` table by ID, with a `label`: a unique name that says if the study is simulated.

    `n_on_immunotherapy` counts the patients who are known to have had it, as in one arm of a trial.
    """
    table = connection.execute(
        """
        select studies.*, coalesce(n_on_immunotherapy, 0) as n_on_immunotherapy
        from studies
        left join (
            select study_id, count(*) as n_on_immunotherapy
            from patient_records where is_immunotherapy group by all
        ) using (study_id)
        order by is_simulated, study_id
        """
    ).df()
    ids = table["study_id"].astype("str")
    label = table["name"].astype("str").fillna(ids)
    label = label.mask(label.duplicated(keep=False), label + " [" + ids + "]")
    is_unmarked = table["is_simulated"].isin([True]) & ~label.str.contains("simulated", case=False)
    return table.assign(label=label.mask(is_unmarked, label + " (simulated)")).set_index("study_id")


def shared_persons(connection: duckdb.DuckDBPyConnection) -> pd.DataFrame:
    """Each pair of studies that shares patients or is declared to.

    `n_linked` persons are known to be in both. `n_suspected` more look alike under different IDs.
    """
    return connection.execute(
        """
        with pairs as (
            select
                one.study_id,
                other.study_id as other_study_id,
                count(distinct one.person_id) filter (one.person_id = other.person_id) as n_linked,
                count(distinct one.person_id) filter (one.person_id != other.person_id) as n_suspected
            from patient_records as one
            inner join patient_records as other
                on one.split_group = other.split_group and one.study_id < other.study_id
            group by all
        ),
        declared as (
            select distinct study_id, other_study_id, true as is_declared
            from study_overlaps
            where study_id < other_study_id
        )
        select
            study_id,
            other_study_id,
            coalesce(n_linked, 0) as n_linked,
            coalesce(n_suspected, 0) as n_suspected,
            coalesce(is_declared, false) as is_declared
        from pairs
        full join declared using (study_id, other_study_id)
        order by n_linked desc, study_id, other_study_id
        """
    ).df()


def issue_summary(connection: duckdb.DuckDBPyConnection) -> pd.DataFrame:
    """`data_issues` by study, severity and kind, warnings first, with the widest finding as `example`."""
    return connection.execute(
        """
        select
            study_id,
            severity,
            kind,
            count(*) as n_findings,
            first(detail order by n_affected desc nulls last, detail) as example
        from data_issues
        group by study_id, severity, kind
        order by severity != 'warning', study_id, kind
        """
    ).df()
