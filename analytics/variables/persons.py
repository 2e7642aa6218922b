"""The persons of an analysis, with a count of everyone who was left out on the way and why."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.cohorts.duplicates import unchecked_cautions
from oncohort.analytics.cohorts.records import RECORD_KEY, one_per_person
from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.text.wording import counted, plain
from oncohort.analytics.variables.reading import Reading, fetch
from oncohort.analytics.variables.recorded import ByField
from oncohort.analytics.variables.variable import Variable

EVERYONE = Cohort()
#: The one reason for leaving a record out that leaves out no person.
OTHER_RECORD = "Another record of the same person"
#: Known for just the records that were sequenced.
SEQUENCED = ByField("is_sequenced", coarse=False).recode({False: None})


@dataclass(frozen=True, eq=False)
class Persons:
    #: Rows of `patient_records`.
    records: pd.DataFrame
    exclusions: dict[str, int]

    def where(self, is_kept: pd.Series, reason: str) -> "Persons":
        return self._without(~is_kept, {reason: int((~is_kept).sum())})

    def among(self, is_kept: np.ndarray, reason: str) -> "Persons":
        return self.where(pd.Series(is_kept, index=self.records.index), reason)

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


def cohort_persons(
    connection: duckdb.DuckDBPyConnection, cohort: Cohort, needs: Iterable[Variable] = ()
) -> Persons:
    """A cohort's members, each by a record that has what is needed, or else by the one that stands for them.

    The earlier of `needs` count for more.
    """
    records = _in_order(connection, cohort.evaluated(connection).records_sql("*"))
    known = [*_known(connection, records, needs), records["durable_benefit"].notna()]
    return Persons(records[_is_chosen(records, known, "follow_up_months")].reset_index(drop=True), {})


def sequenced_persons(
    connection: duckdb.DuckDBPyConnection, cohort: Cohort, needs: Iterable[Variable] = ()
) -> Persons:
    return cohort_persons(connection, cohort, [SEQUENCED, *needs]).sequenced()


def followed_persons(
    connection: duckdb.DuckDBPyConnection, cohort: Cohort, endpoint: str, needs: Iterable[Variable] = ()
) -> Persons:
    """The members who have the endpoint: by a record that has what is needed, then the longest follow-up."""
    known = [name for (name,) in connection.execute("select distinct endpoint from survival").fetchall()]
    if endpoint not in known:
        raise OncohortError(f"The warehouse has no endpoint '{endpoint}'.{did_you_mean(endpoint, known)}")
    query = f"""
        select records.*, months::double as months, coalesce(event, false) as event, time_origin
        from ({cohort.evaluated(connection).records_sql("*")}) as records
        left join (from survival where endpoint = $1) using (study_id, patient_id)
        """
    records = _in_order(connection, query, endpoint)
    is_chosen = _is_chosen(
        records, [records["months"].notna(), *_known(connection, records, needs)], "months"
    )
    persons = Persons(records, {}).where(is_chosen, OTHER_RECORD)
    return persons.where(persons.records["months"].notna(), f"{plain(endpoint)} unknown")


def _known(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, needs: Iterable[Variable]
) -> list[pd.Series]:
    """Whether each record has each value. Nothing is read if nobody has a choice of records."""
    if records["person_id"].is_unique:
        return []
    return [variable.read(connection, records).values.notna() for variable in needs]


def _is_chosen(records: pd.DataFrame, known: list[pd.Series], follow_up: str) -> pd.Series:
    rivals = records[records["person_id"].duplicated(keep=False)]
    if rivals.empty:
        return pd.Series(True, index=records.index)
    # Each outweighs all those after it.
    score = pd.concat([has[rivals.index] / 2**at for at, has in enumerate(known)], axis=1).sum(axis=1)
    displaced = rivals.index.difference(one_per_person(rivals, score, follow_up).index)
    return pd.Series(~records.index.isin(displaced))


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
    yield from unchecked_cautions(connection, studies)
    if n_suspects := records["split_group"].count() - records["split_group"].nunique():
        yield (
            f"{counted(int(n_suspects), 'person')} may be counted twice, under different IDs. "
            "The data issues list these suspected duplicates."
        )


def kinds_among(codes: pd.Series) -> list[str]:
    sizes = codes.value_counts().sort_index()
    return [f"{plain(str(code)).lower()} ({counted(n, 'person')})" for code, n in sizes.items()]


def _in_order(connection: duckdb.DuckDBPyConnection, query: str, *parameters: object) -> pd.DataFrame:
    """Sorted, so that ties break alike in every run."""
    return fetch(connection, query, parameters, sort_by=RECORD_KEY)
