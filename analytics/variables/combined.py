"""Variables made of cohorts, or of two other variables."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import compress, product
from typing import Any, Literal

import duckdb
import numpy as np
import pandas as pd

from oncohort.analytics.cohorts import AllOf, AnyOf, Cohort, Filter, Within
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted, mid_sentence
from oncohort.analytics.variables.alterations import ALTERED, UNALTERED
from oncohort.analytics.variables.filtered import ByFilter, genes_named, names_an_outcome
from oncohort.analytics.variables.grouping import MAX_GROUPS, by_label, in_groups
from oncohort.analytics.variables.reading import Reading, look_up
from oncohort.analytics.variables.variable import Variable, as_variable

Overlap = Literal["exclude", "separate", "first"]
#: What becomes of a person who is in several cohorts.
OVERLAPS: dict[Overlap, str] = {
    "exclude": "left out",
    "separate": "a group of their own",
    "first": "put in the first that they are in",
}
_SEVERAL, _UNKNOWN = "In several cohorts", "Membership of a cohort unknown"


@dataclass(frozen=True)
class ByCohorts(Variable):
    """Membership of cohorts, by any of a person's records. One is set against those known not to be in it.

    Tests need groups that share nobody, so `overlap` says what becomes of a person who is in several.
    """

    cohorts: tuple[Cohort, ...]
    overlap: Overlap = "exclude"

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        names = [cohort.name or cohort.describe() for cohort in self.cohorts]
        if not 0 < len(set(names)) == len(names) < MAX_GROUPS:
            raise OncohortError(f"Choose 1 to {MAX_GROUPS - 1} different cohorts to compare.")
        evaluated = [cohort.evaluated(connection) for cohort in self.cohorts]
        verdicts = np.column_stack([_membership(connection, records, cohort) for cohort in evaluated])
        is_in, is_open = verdicts == 1, np.isnan(verdicts)
        n_cohorts = is_in.sum(axis=1)
        if self.overlap == "first":
            is_open &= is_in.cumsum(axis=1) == 0
        is_unknown = is_open.any(axis=1) & (n_cohorts < 2 if self.overlap != "first" else True)
        codes = pd.Series(np.where(n_cohorts > 0, is_in.argmax(axis=1), -1), index=records.index)
        if self.overlap != "first":
            codes[n_cohorts > 1] = len(names)
        labels = dict(enumerate([*names, _SEVERAL] if self.overlap == "separate" else names))
        if len(names) == 1:
            labels = {-1: f"Not in {names[0]}", 0: names[0]}
        why = np.select([is_unknown, n_cohorts > 1], [_UNKNOWN, _SEVERAL], "In none of the cohorts")
        patterns, sizes = np.unique(is_in[n_cohorts > 1], axis=0, return_counts=True)
        shared = f"The cohorts share {counted(sizes.sum(), 'person')}: {OVERLAPS[self.overlap]}."
        return Reading(
            "Cohort",
            by_label(codes.mask(is_unknown), labels),
            why_missing=pd.Series(why, index=records.index),
            is_outcome=any(map(names_an_outcome, evaluated)),
            genes=tuple(gene for cohort in evaluated for gene in genes_named(cohort)),
            warnings=(shared,) if len(sizes) else (),
            overlaps={tuple(compress(names, row)): int(n) for row, n in zip(patterns, sizes, strict=True)},
        )

    def describe(self) -> str:
        return " or ".join(cohort.name or cohort.describe() for cohort in self.cohorts)

    def as_filter(self) -> Filter:
        return AnyOf(tuple(map(Within, self.cohorts)))


as_variable.register(Cohort, lambda cohort: ByCohorts((cohort,)))


def _membership(connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, cohort: Cohort) -> np.ndarray:
    """1, 0 or NaN. A person's samples can differ, so genes are read in the record that is analysed."""
    on_genes = [step for step in cohort.steps if all(genes_named(part) for part in step.walk())]
    if not on_genes:
        return _by_any_record(connection, records, cohort)
    codes = ByFilter(AllOf(tuple(on_genes))).read(connection, records).values.cat.codes.to_numpy()
    if len(on_genes) == len(cohort.steps):
        return np.where(codes < 0, np.nan, codes)
    return np.where(codes == 0, 0, _by_any_record(connection, records, cohort))


def _by_any_record(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, cohort: Cohort
) -> np.ndarray:
    """A person is out if each record fails a step, or if all that can tell fail the same one."""
    conditions = [step.condition() for step in cohort.steps] or ["true"]
    steps = [f"step_{at}" for at in range(len(conditions))]
    verdicts = ", ".join(f"{condition} as {step}" for step, condition in zip(steps, conditions, strict=True))
    meets = f"({' and '.join(steps)})"
    is_out = " or ".join([f"bool_and({meets} is false)", *(f"not bool_or({step})" for step in steps)])
    query = f"""
        select position, case when bool_or({meets}) then 1 when {is_out} then 0 end as is_in
        from persons join (select person_id, {verdicts} from patient_records) using (person_id)
        group by position
        """
    return look_up(connection, records, query, [])["is_in"].to_numpy(dtype=float)


@dataclass(frozen=True)
class Crossed(Variable):
    """Every combination of the groups of two variables, as of two genes. A number is cut at its median."""

    first: Variable
    second: Variable

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        readings = (in_groups(variable.read(connection, records)) for variable in (self.first, self.second))
        one, other = (replace(reading, values=reading.as_term()) for reading in readings)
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
            cautions=one.cautions + other.cautions,
            short_names=dict(zip(names, _short_names(one, other), strict=False)),
        )

    def describe(self) -> str:
        return f"{self.first.describe()} and {self.second.describe()}"


@as_variable.register(list)
@as_variable.register(tuple)
def _list_as_variable(items: list[Any]) -> Variable:
    """Cohorts are set against each other, and anything else is crossed."""
    if not items:
        raise OncohortError("An empty list is not a variable.")
    if all(isinstance(item, Cohort) for item in items):
        return ByCohorts(tuple(items))
    return reduce(Crossed, map(as_variable, items))


def _short_names(one: Reading, other: Reading) -> list[str]:
    """Where a gene is one of the two, the other needs no title. Otherwise there are none."""
    is_gene = [each.levels in (["Wild type", "Mutated"], [UNALTERED, ALTERED]) for each in (one, other)]
    if all(is_gene):
        return ["Neither", f"{other.title} only", f"{one.title} only", "Both"]
    if not any(is_gene):
        return []
    pairs = product(_named(one), other.levels) if is_gene[0] else product(one.levels, _named(other))
    return [", ".join(pair) for pair in pairs]


def _named(reading: Reading) -> list[str]:
    """The groups' names with the variable's title, since 'Mutated' is unclear beside another variable."""
    names, is_gene = reading.levels, reading.title in reading.genes
    return [f"{reading.title} {name.lower()}" if is_gene else f"{reading.title}: {name}" for name in names]
