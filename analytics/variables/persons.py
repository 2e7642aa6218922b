"""The persons of an analysis, with a count of everyone who was left out on the way and why."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.cohorts.records import RECORD_KEY, one_per_person
from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.text.wording import counted, plain
from oncohort.analytics.variables.reading import Reading, fetch

EVERYONE = Cohort()


@dataclass(frozen=True, eq=False)
class Persons:
    #: Rows of `patient_records`.
    records: pd.DataFrame
    exclusions: dict[str, int]

    def where(self, is_kept: pd.Series, reason: str) -> "Persons":
        return self._without(~is_kept, {reason: int((~is_kept).sum())})

    def sequenced(self) -> "Persons":
        return self.where(self.records["is_sequenced"].isin([True]), "Not sequenced")

    def with_value(self, reading: Reading) -> "Persons":
        """Keep the persons who have a value. The reading can cover more persons than these."""
        reasons = reading.reasons[reading.reasons.index.isin(self.records.index)]
        return self._without(reading.values.loc[self.records.index].isna(), reasons.value_counts().to_dict())

    def assign(self, **columns: Any) -> "Persons":
        return replace(self, records=self.records.assign(**columns))

    def _without(self, is_dropped: pd.Series, reasons: dict[Any, int]) -> "Persons":
        if not is_dropped.any():
            return self
        added = {reason: self.exclusions.get(reason, 0) + n for reason, n in reasons.items()}
        return Persons(self.records[~is_dropped], self.exclusions | added)


def cohort_persons(connection: duckdb.DuckDBPyConnection, cohort: Cohort) -> Persons:
    """A cohort's members, each by the record that stands for them."""
    return Persons(_in_order(fetch(connection, cohort.sql("*"))), {})


def followed_persons(connection: duckdb.DuckDBPyConnection, cohort: Cohort, endpoint: str) -> Persons:
    """The members who have the endpoint, each by their record with the longest follow-up for it."""
    known = [name for (name,) in connection.execute("select distinct endpoint from survival").fetchall()]
    if endpoint not in known:
        raise OncohortError(f"The warehouse has no endpoint '{endpoint}'.{did_you_mean(endpoint, known)}")
    query = f"""
        select records.*, months::double as months, coalesce(event, false) as event, time_origin
        from ({cohort.records_sql("*")}) as records
        left join (from survival where endpoint = $1) using (study_id, patient_id)
        """
    records = _in_order(fetch(connection, query, [endpoint]))
    rivals = records[records["person_id"].duplicated(keep=False)]
    displaced = rivals.index.difference(one_per_person(rivals, rivals["months"].notna(), "months").index)
    is_chosen = pd.Series(~records.index.isin(displaced))
    persons = Persons(records, {}).where(is_chosen, "Another record of the same person")
    return persons.where(persons.records["months"].notna(), f"{plain(endpoint)} unknown")


def pooling_cautions(connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Iterator[str]:
    """One sentence for each reason not to treat these persons as one population."""
    if records["is_simulated"].nunique() > 1:
        yield "Simulated and real patients are mixed, so the results describe neither."
    if len(cancers := kinds_among(records["cancer_type"])) > 1:
        yield f"Several cancer types are pooled: {', '.join(cancers)}."
    query = "select distinct study_id, other_study_id from study_overlaps where study_id < other_study_id"
    studies = set(records["study_id"].unique())
    for one, other in sorted(connection.execute(query).fetchall()):
        if {one, other} <= studies:
            yield f"{one} and {other} share patients whom their IDs do not link, so some may count twice."
    if n_suspects := records["split_group"].count() - records["split_group"].nunique():
        yield (
            f"{counted(int(n_suspects), 'person')} may be counted twice, under different IDs. "
            "The data issues list these suspected duplicates."
        )


def kinds_among(codes: pd.Series) -> list[str]:
    sizes = codes.value_counts().sort_index()
    return [f"{plain(str(code)).lower()} ({counted(n, 'person')})" for code, n in sizes.items()]


def _in_order(records: pd.DataFrame) -> pd.DataFrame:
    """Sort, so that ties break alike in every run. DuckDB sorts such wide rows more slowly."""
    return records.sort_values(RECORD_KEY, ignore_index=True)
