"""A cohort's persons in groups that share nobody."""

from collections.abc import Iterable
from dataclasses import dataclass

import duckdb
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.text.display import Shown
from oncohort.analytics.text.wording import counted, mid_sentence
from oncohort.analytics.variables.grouping import CutRule, in_groups, one_group
from oncohort.analytics.variables.persons import EVERYONE, Persons, cohort_persons, pooling_cautions
from oncohort.analytics.variables.reading import Reading
from oncohort.analytics.variables.variable import Variable, as_variable

THE_REST = "All other groups"


@dataclass(frozen=True, eq=False, repr=False)
class Groups(Shown):
    """The result of `form_groups`."""

    split: Reading
    #: One row of `patient_records` per person, with their `group`.
    persons: pd.DataFrame
    #: By reason, the cohort's patient records that are in no group.
    exclusions: dict[str, int]
    warnings: list[str]

    @property
    def sizes(self) -> dict[str, int]:
        """The number of persons in each group, in order. Empty groups are left out."""
        return {str(name): n for name, n in self.persons["group"].value_counts(sort=False).items() if n}

    @property
    def is_simulated(self) -> bool:
        return bool(self.persons["is_simulated"].any())

    def sides(self, group: str | None, reference: str | None) -> tuple[str, str, NDArray[np.intp]]:
        """The names of the two sides, and each person's side: 1 in the group, 0 in the reference, else -1.

        By default the last group is set against all the others.
        """
        names = list(self.sizes)
        if len(names) < 2:
            raise OncohortError("A comparison needs two groups with someone in each.")
        group = names[-1] if group is None else group
        others = [name for name in names if name != group] if reference is None else [reference]
        for name in [group, *others]:
            if name not in names:
                raise OncohortError(f"There is no group '{name}'.{did_you_mean(name, names)}")
        if group == reference:
            raise OncohortError(f"'{group}' cannot be compared with itself.")
        side = np.select([self.persons["group"] == group, self.persons["group"].isin(others)], [1, 0], -1)
        return group, others[0] if len(others) == 1 else THE_REST, side

    def on_sides(self, side: NDArray[np.intp]) -> Persons:
        """The persons on either side, each with their `side`."""
        return Persons(self.persons.assign(side=side), self.exclusions).among(side >= 0, "In another group")

    def _heading(self) -> str:
        return (
            f"Groups by {mid_sentence(self.split.title) or 'nothing'}: {counted(len(self.persons), 'person')}"
        )

    def _rows(self) -> pd.DataFrame:
        return pd.DataFrame(self.sizes.items(), columns=["group", "n_persons"])


@dataclass(frozen=True, eq=False, repr=False)
class Contrast(Shown):
    """A test per gene, of one group against a reference."""

    groups: Groups
    group: str
    reference: str
    #: A row per gene, sorted by p. The function that returns it documents the columns.
    genes: pd.DataFrame
    #: Genes that have too little data to test.
    n_untested: int
    #: Whether several studies were each compared within themselves.
    is_stratified: bool
    #: The rows of the groups' `persons` that were compared.
    persons: pd.DataFrame
    #: By reason, the cohort's persons who were not.
    exclusions: dict[str, int]
    warnings: list[str]

    @property
    def is_simulated(self) -> bool:
        return bool(self.persons["is_simulated"].any())

    def _heading(self) -> str:
        return f"{self.group} against {self.reference}: {counted(len(self.persons), 'person')}"

    def _rows(self) -> pd.DataFrame:
        return self.genes


def form_groups(
    connection: duckdb.DuckDBPyConnection,
    split: Variable | None = None,
    *,
    cohort: Cohort = EVERYONE,
    cut: CutRule | None = None,
    needs: Iterable[Variable] = (),
) -> Groups:
    """Divide a cohort, counting each person once.

    Args:
        connection: From `connect()`.
        split: A variable such as `ByField` or `ByCohorts`. By default one group, to describe a cohort.
        cohort: By default everyone.
        cut: How to divide a split that is a number. By default at its median.
        needs: Further variables that a person's record should have.
    """
    split = None if split is None else as_variable(split)
    persons = cohort_persons(connection, cohort, [split, *needs] if split else needs)
    reading = (
        in_groups(split.read(connection, persons.records), cut)
        if split
        else Reading("", one_group(persons.records))
    )
    persons = persons.assign(group=reading.values).with_value(reading)
    return Groups(reading, persons.records, persons.exclusions, group_cautions(connection, reading, persons))


def group_cautions(connection: duckdb.DuckDBPyConnection, split: Reading, persons: Persons) -> list[str]:
    return [*pooling_cautions(connection, persons.records), *split.warnings_about(persons.records)]
