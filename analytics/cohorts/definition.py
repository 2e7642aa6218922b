"""A cohort, its SQL, and the filters that name persons outright."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from textwrap import indent
from typing import TYPE_CHECKING

import duckdb

from oncohort.analytics.cohorts.checked import Checked
from oncohort.analytics.cohorts.logic import Among, Filter, Verdicts, bracketed, literals
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted, mid_sentence

if TYPE_CHECKING:
    import pandas as pd

MOST_FILTERS = 200
MOST_IDS = 500_000
KEY = "study_id, patient_id, person_id"

PERSON_RULE = (
    "A person is in a cohort if one of their records meets every filter. Of several such records one stands "
    "for them: with known durable benefit first, then the longest follow-up, then a sequenced sample."
)

#: Every name of each record: its patient's and samples' IDs, with and without the study's before them.
RECORD_NAMES = """\
select study_id, patient_id, person_id,
    unnest([patient_id, sample_id, study_id || ':' || patient_id, study_id || ':' || sample_id]) as id
from patients
left join samples using (study_id, patient_id)"""


def record_rank(is_unknown: str = "durable_benefit is null", follow_up: str = "follow_up_months") -> str:
    """SQL that numbers each person's records, from 1 for the record that stands for the person.

    Follow-up is rounded because an export of a study rounds it, and must not displace the sequenced record.
    """
    order = f"{is_unknown}, round({follow_up}, 1) desc, is_sequenced desc, study_id, patient_id"
    return f"row_number() over (\n    partition by person_id\n    order by {order}\n)"


@dataclass(frozen=True)
class Cohort(Checked):
    """The persons who meet every step. With no step, everyone."""

    steps: tuple[Filter, ...] = ()
    name: str = ""
    description: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if sum(1 for _ in self.filters()) > MOST_FILTERS:
            raise OncohortError(f"A cohort can have at most {MOST_FILTERS} filters.")

    def where(self, *steps: Filter | str) -> "Cohort":
        """This cohort with more steps."""
        return replace(self, steps=(*self.steps, *map(Filter.coerce, steps)))

    def filters(self) -> Iterator[Filter]:
        """Every filter, however deep."""
        return (found for step in self.steps for found in step.walk())

    @property
    def uses_predictions(self) -> bool:
        """Such a cohort cannot train a model."""
        return any(getattr(part, "is_prediction", False) for part in self.contents())

    @property
    def lists_ids(self) -> bool:
        """Whether its SQL names patients."""
        return any(isinstance(part, Ids | Verdicts) for part in self.contents())

    def evaluated(self, connection: duckdb.DuckDBPyConnection) -> "Cohort":
        """This cohort, ready to give SQL for one warehouse: filters on variables are worked out."""
        done = Cohort()
        for step in self.steps:
            done = done.where(step.evaluated(connection, cache(partial(done._records, connection))))
        return replace(self, steps=done.steps)

    def _records(self, connection: duckdb.DuckDBPyConnection) -> "pd.DataFrame":
        connection.abort()  # Unlike `execute`, `sql` refuses to start while a `fetchone` is unfinished.
        return connection.sql(self.records_sql("*")).to_arrow_table().to_pandas()

    def describe(self) -> str:
        return "; ".join(step.describe() for step in self.steps) or "Everyone"

    def records_sql(self, columns: str = KEY) -> str:
        """Every record that meets the steps, for an analysis that picks a person's record by its outcome."""
        query = self._matching_sql(columns)
        named = [found.records_sql() for step in self.steps for found in _person_sets(step)]
        if not named:
            return query
        is_named = "\nor ".join(f"({KEY}) in {bracketed(records)}" for records in named)
        return (
            f"{query}\n-- Of a person's records, those that were named come before the others.\n"
            f"qualify rank() over (partition by person_id order by {bracketed(is_named)} desc) = 1"
        )

    def sql(self, columns: str = KEY) -> str:
        """One row of `patient_records` per person: the rows that `cohort_members` holds."""
        records = bracketed(self.records_sql("*"))
        return f"select {columns}\nfrom {records}\n-- One record per person.\nqualify {record_rank()} = 1"

    def members(self, connection: duckdb.DuckDBPyConnection, most: int | None = None) -> "pd.DataFrame":
        """One whole row of `patient_records` per person, in the order of their IDs."""
        query = self.evaluated(connection).sql("*")
        return connection.execute(f"{query}\norder by study_id, patient_id limit ?", [most]).df()

    def count(self, connection: duckdb.DuckDBPyConnection) -> int:
        """The number of persons."""
        query = self.evaluated(connection)._matching_sql("count(distinct person_id)")
        return int(connection.execute(query).fetchall()[0][0])

    def _count_by_study(self, connection: duckdb.DuckDBPyConnection) -> list[tuple[str, int]]:
        """Largest first. A person counts in each study whose record meets the steps."""
        query = self._matching_sql("study_id, count(distinct person_id) as n")
        return connection.execute(f"{query}\ngroup by study_id order by n desc, study_id").fetchall()

    def _matching_sql(self, columns: str) -> str:
        tests = [
            f"-- {' '.join(step.describe().split())}\n{'and ' * bool(at)}{step.condition()}"
            for at, step in enumerate(self.steps)
        ]
        where = "\nwhere\n" + indent("\n".join(tests), "    ") if tests else ""
        return f"select {columns}\nfrom patient_records{where}"


@dataclass(frozen=True)
class _PersonSet(Filter):
    """Holds for each of a person's records or for none, so that leaving a person out leaves them all out."""

    @abstractmethod
    def records_sql(self) -> str: ...

    def _persons_sql(self) -> str:
        return f"select person_id from {bracketed(self.records_sql())}"

    def condition(self) -> str:
        return f"person_id in {bracketed(self._persons_sql())}"

    def describe_opposite(self) -> str:
        return f"Not {mid_sentence(self.describe())}"


@dataclass(frozen=True)
class Ids(_PersonSet):
    """Patient or sample IDs, in any letter case. `STUDY:ID` tells apart the studies that use one ID."""

    ids: tuple[str, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.ids) > MOST_IDS:
            raise OncohortError(f"A list can hold at most {MOST_IDS:,} IDs.")

    def records_sql(self) -> str:
        listed = f"select unnest([{literals(name.lower() for name in self.ids)}]::text[])"
        return f"select {KEY}\nfrom {bracketed(RECORD_NAMES)}\nwhere lower(id) in ({listed})"

    def describe(self) -> str:
        return f"In a list of {counted(len(self.ids), 'ID')}"

    def without_ids(self, is_erased: Callable[[str], bool]) -> "Ids":
        return Ids(tuple(name for name in self.ids if not is_erased(name)))


@dataclass(frozen=True)
class Within(_PersonSet):
    """The persons of another cohort. It holds that cohort's steps, and does not follow later changes."""

    cohort: Cohort

    def records_sql(self) -> str:
        return self.cohort.records_sql()

    def _persons_sql(self) -> str:
        return self.cohort._matching_sql("person_id")

    def describe(self) -> str:
        return f"In the cohort {self.cohort.name or f'({self.cohort.describe()})'}"

    def evaluated(self, connection: duckdb.DuckDBPyConnection, among: Among) -> Filter:
        return Within(self.cohort.evaluated(connection))

    def parts(self) -> tuple[Filter, ...]:
        return self.cohort.steps


def _person_sets(step: Filter) -> Iterator[_PersonSet]:
    if isinstance(step, _PersonSet):
        yield step
    else:
        for part in step.parts():
            yield from _person_sets(part)
