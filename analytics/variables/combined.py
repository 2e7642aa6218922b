"""Variables made of cohorts, or of two other variables."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, product
from typing import Literal

import duckdb
import numpy as np
import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted, mid_sentence
from oncohort.analytics.variables.grouping import MAX_GROUPS, by_label, in_groups
from oncohort.analytics.variables.reading import Reading, Variable, query_about

Overlap = Literal["exclude", "separate", "first"]
#: What becomes of a person who is in several cohorts.
OVERLAPS: dict[Overlap, str] = {
    "exclude": "left out",
    "separate": "a group of their own",
    "first": "put in the first that they are in",
}
_SEVERAL = "In several cohorts"


@dataclass(frozen=True)
class ByCohorts:
    """Membership of cohorts, by any of a person's records. One cohort is set against all other persons.

    Tests need groups that share nobody, so `overlap` says what becomes of a person who is in several.
    """

    cohorts: Sequence[Cohort]
    overlap: Overlap = "exclude"

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        names = [cohort.name or cohort.describe() for cohort in self.cohorts]
        if not 0 < len(set(names)) == len(names) < MAX_GROUPS:
            raise OncohortError(f"Choose 1 to {MAX_GROUPS - 1} different cohorts to compare.")
        if self.overlap not in OVERLAPS:
            raise OncohortError(f"The overlap must be one of {', '.join(OVERLAPS)}, not '{self.overlap}'.")
        is_in = np.zeros((len(records), len(names)), dtype=bool)
        for column, cohort in enumerate(self.cohorts):
            query = f"select position from persons semi join ({cohort.records_sql()}) using (person_id)"
            is_in[query_about(connection, records, query)["position"], column] = True
        n_cohorts = is_in.sum(axis=1)
        codes = pd.Series(np.where(n_cohorts > 0, is_in.argmax(axis=1), -1), index=records.index)
        if len(names) == 1:
            return Reading("Cohort", by_label(codes, {-1: f"Not in {names[0]}", 0: names[0]}))
        if self.overlap != "first":
            codes[n_cohorts > 1] = len(names)
        labels = [*names, _SEVERAL] if self.overlap == "separate" else names
        patterns, sizes = np.unique(is_in[n_cohorts > 1], axis=0, return_counts=True)
        shared = f"The cohorts share {counted(sizes.sum(), 'person')}: {OVERLAPS[self.overlap]}."
        return Reading(
            "Cohort",
            by_label(codes, dict(enumerate(labels))),
            why_missing=pd.Series(
                np.where(n_cohorts > 1, _SEVERAL, "In none of the cohorts"), index=records.index
            ),
            warnings=(shared,) if len(sizes) else (),
            overlaps={tuple(compress(names, row)): int(n) for row, n in zip(patterns, sizes, strict=True)},
        )


@dataclass(frozen=True)
class Crossed:
    """Every combination of the groups of two variables, as of two genes. A number is cut at its median."""

    first: Variable
    second: Variable

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        one, other = (in_groups(variable.read(connection, records)) for variable in (self.first, self.second))
        names = [", ".join(pair) for pair in product(_named(one), _named(other))]
        codes = one.values.cat.codes * len(other.values.cat.categories) + other.values.cat.codes
        return Reading(
            f"{one.title} and {mid_sentence(other.title)}",
            by_label(codes.where(one.values.notna() & other.values.notna()), dict(enumerate(names))),
            why_missing=one.reasons.combine_first(other.reasons),
            method=" ".join(dict.fromkeys([one.method, other.method])).strip(),
            warnings=one.warnings + other.warnings,
            is_outcome=one.is_outcome or other.is_outcome,
            genes=one.genes + other.genes,
            overlaps={**one.overlaps, **other.overlaps},
        )


def _named(reading: Reading) -> list[str]:
    """The groups' names with the variable's title, since 'Mutated' is unclear beside another variable."""
    names = reading.values.cat.categories
    return [
        f"{reading.title} {name.lower()}" if reading.genes else f"{reading.title}: {name}" for name in names
    ]
