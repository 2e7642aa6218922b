"""A cohort's values: person by person, and as the first table of a paper."""

from dataclasses import dataclass

import pandas as pd

from oncohort.analytics.comparison import baseline_table, form_groups
from oncohort.analytics.comparison.tables import BASELINE_METHOD, printed_baseline, worded_baseline
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.result import Result, nobody_left, sentences
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.reports.document import Document
from oncohort.analytics.text.wording import mid_sentence
from oncohort.analytics.variables.persons import cohort_persons, pooling_cautions
from oncohort.analytics.variables.variable import VariableLike

_IDS = ["study_id", "patient_id", "person_id"]


def frame(scope: Scope, given: VariableLike) -> Result:
    """The index holds the persons' IDs, so that a Series made from the columns can serve as a variable."""
    items = given if isinstance(given, list) else [given]
    variables = scope.variables(items)
    names = [
        item if isinstance(item, str) else each.describe()
        for item, each in zip(items, variables, strict=True)
    ]
    if twice := [name for name in names if names.count(name) > 1]:
        raise OncohortError(f"Two columns would be named '{twice[0]}'.")
    records = cohort_persons(scope.connection, scope.cohort, variables).records
    readings = [variable.read(scope.connection, records) for variable in variables]
    table, warnings = records[_IDS].copy(), list(pooling_cautions(scope.connection, records))
    for name, reading in zip(names, readings, strict=True):
        table[name] = reading.values if reading.stored is None else reading.stored
        warnings += reading.warnings_about(records)
        if reading.is_number and reading.bounds is not None and reading.bounds.notna().any():
            table[f"{name}_bound"] = reading.bounds
            warnings.append(f"Some values of {name} are only bounds, as in >89: see {name}_bound.")
    return Result(
        title="Values by person",
        table=table.set_axis(pd.Index(records["person_id"]).rename(None)),
        methods=sentences(*(reading.method for reading in readings)),
        n_persons=len(records),
        is_simulated=bool(records["is_simulated"].any()),
        exclusions={},
        warnings=warnings,
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BaselineResult(Result):
    def _add_table(self, document: Document) -> None:
        rows, footnote = printed_baseline(self._rows())
        document.table(rows, self._full_heading(), self.table)
        document.note(footnote)


def table1(scope: Scope, by: VariableLike | None, variables: VariableLike | None) -> Result:
    chosen = scope.variables(variables)
    groups = form_groups(scope.connection, scope.optional(by), cohort=scope.cohort, needs=chosen)
    if not groups.sizes:
        raise nobody_left(groups.exclusions)
    baseline = baseline_table(scope.connection, groups, chosen or None)
    worded = worded_baseline(groups, baseline)
    tests = sorted(set(baseline.rows["test"].dropna()) - {""})
    title = "Baseline characteristics"
    return BaselineResult(
        title=title if by is None else f"{title} by {mid_sentence(groups.split.title)}",
        table=baseline.rows.rename(columns={"p": "p_value", "q": "q_value"}),
        worded=worded if tests else worded.drop(columns=["p", "q", "Test"]),
        methods=sentences(
            groups.split.method,
            BASELINE_METHOD,
            f"Groups were compared by these tests, with Benjamini-Hochberg q-values: {'; '.join(tests)}."
            if tests
            else None,
        ),
        n_persons=len(groups.persons),
        is_simulated=groups.is_simulated,
        exclusions=groups.exclusions,
        overlaps=groups.split.overlaps,
        warnings=[*groups.warnings, *baseline.warnings],
    )
