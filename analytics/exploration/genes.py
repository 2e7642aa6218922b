"""A test for every gene: against survival, or between two groups."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import altair as alt
import pandas as pd

from oncohort.analytics.charts import enrichment_chart, expression_chart, screen_chart
from oncohort.analytics.comparison import (
    Contrast,
    Groups,
    expression_differences,
    form_groups,
    gene_enrichment,
)
from oncohort.analytics.comparison.expression import paired_differences, unused_samples
from oncohort.analytics.comparison.pairs import chosen_pairs, find_pairs, unused_pairs
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.result import ESTIMATE_COLUMNS, Result, nobody_left, sentences
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.survival import screen_genes
from oncohort.analytics.survival.clock import Clock
from oncohort.analytics.text.wording import counted, mid_sentence, plain, share, small_p, with_interval
from oncohort.analytics.variables.persons import SEQUENCED, cohort_persons
from oncohort.analytics.variables.recorded import HasExpression
from oncohort.analytics.variables.variable import Variable, VariableLike

Q_VALUES = "The q-values are Benjamini and Hochberg's, over all the tests of the table."


def screen(
    scope: Scope,
    clock: Clock,
    min_mutated: int,
    within_studies: bool,
) -> Result:
    found = screen_genes(
        scope.connection,
        clock.endpoint,
        cohort=scope.cohort,
        min_mutated=min_mutated,
        stratify_by_study=within_studies,
        start=clock.start,
        entry=clock.entry,
        landmark=clock.landmark,
    )
    if not found.n_persons:
        raise nobody_left(found.exclusions)
    name = plain(found.endpoint).lower()
    table = as_estimates(found.genes, "gene", "hazard_ratio", found.genes["n_profiled"])
    return Result(
        title=f"Mutations and {name}",
        table=table,
        worded=worded_estimates(table, "Gene", "Hazard ratio", {"Mutated": _mutated(table)}),
        draw=partial(screen_chart, found) if len(table) else None,
        methods=sentences(
            f"Each gene with at least {min_mutated} mutated and as many wild-type persons was tested "
            f"against {name} by the log-rank test{', stratified by study' if found.is_stratified else ''}, "
            "among those profiled for it. Its hazard ratio is that of observed over expected events.",
            *clock.methods(),
            Q_VALUES,
        ),
        n_persons=found.n_persons,
        is_simulated=found.is_simulated,
        exclusions=found.exclusions,
        warnings=[*_untested(len(table), found.n_untested), *found.warnings],
    )


def compare_genes(
    scope: Scope, by: VariableLike, group: Any, reference: Any, min_mutated: int, within_studies: bool
) -> Result:
    sides = two_sides(scope, by, group, reference, SEQUENCED)
    found = gene_enrichment(
        scope.connection, *sides, min_mutated=min_mutated, stratify_by_study=within_studies
    )
    n = found.genes["n_profiled"] + found.genes["n_profiled_reference"]
    test = "the Mantel-Haenszel test within studies" if found.is_stratified else "Fisher's exact test"
    method = (
        f"Each gene mutated in at least {counted(min_mutated, 'person')} was compared by {test}, among those "
        "profiled for it."
    )
    table = as_estimates(found.genes, "gene", "odds_ratio", n)
    counts = {
        f"Persons: {found.group}": _mutated(table),
        f"Persons: {found.reference}": _mutated(table, "_reference"),
    }
    return _contrast(found, "Mutations", table, "Odds ratio", enrichment_chart, method, counts)


def compare_expression(
    scope: Scope, by: VariableLike, group: Any, reference: Any, paired: bool | None, moderated: bool
) -> Result:
    connection, split, measured = scope.connection, scope.variable(by), HasExpression()
    persons = cohort_persons(connection, scope.cohort, [split, measured])
    pairs = find_pairs(connection, persons, split, [measured], group, reference)
    if chosen := chosen_pairs(connection, pairs, paired, persons, [split, measured]):
        found, methods = paired_differences(connection, chosen, moderated=moderated), [chosen.method]
        test = "a paired t-test"
    else:
        unused = unused_pairs(pairs) or unused_samples(connection, persons.records)
        found, methods = between_persons(scope, by, group, reference, unused, moderated=moderated), []
        test = "a t-test" if moderated else "Welch's t-test"
    genes = found.genes.rename(columns={"n": "n_group"})
    within = " within each study, in its standard deviations" if found.is_stratified else ""
    borrowing = ", with its variance moderated by empirical Bayes (Smyth 2004)" if moderated else ""
    methods.append(f"Each gene's expression was compared by {test}{within}{borrowing}.")
    n = genes["n_group"] if chosen else genes["n_group"] + genes["n_reference"]
    table = as_estimates(genes, "gene", "difference", n)
    return _contrast(
        found,
        "Paired expression" if chosen else "Expression",
        table,
        "Difference",
        expression_chart,
        " ".join(methods),
    )


def between_persons(
    scope: Scope, by: VariableLike, group: Any, reference: Any, unused: list[str], *, moderated: bool
) -> Contrast:
    """Expression in index samples. What is `unused` of the others is said even if the comparison fails."""
    try:
        sides = two_sides(scope, by, group, reference, HasExpression())
        found = expression_differences(scope.connection, *sides, moderated=moderated)
    except OncohortError as error:
        raise OncohortError(" ".join([str(error), *unused])) from None
    return replace(found, warnings=[*unused, *found.warnings])


def as_estimates(tests: pd.DataFrame, term: str, estimate: str, n: pd.Series) -> pd.DataFrame:
    """A family of tests under the common names, with its own columns after those."""
    rows = tests.rename(columns={term: "term", estimate: "estimate", "p": "p_value", "q": "q_value"}).assign(
        n=n
    )
    first = [*ESTIMATE_COLUMNS, "q_value"]
    return rows[[*first, *(column for column in rows if column not in first)]]


def _mutated(table: pd.DataFrame, side: str = "") -> list[str]:
    return list(map(share, table[f"n_mutated{side}"], table[f"n_profiled{side}"]))


def worded_estimates(
    table: pd.DataFrame, term: str, estimate: str, counts: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """`counts` are columns to show in place of the number of persons."""
    figures = table[["estimate", "lower", "upper"]].to_numpy(dtype=float)
    columns = {
        term: table["term"],
        **(counts or {"Persons": table["n"]}),
        f"{estimate} (95% CI)": [with_interval(*row) or "not estimable" for row in figures],
        "p": table["p_value"].map(small_p),
        "q": table["q_value"].map(small_p),
    }
    return pd.DataFrame(columns)


def two_sides(
    scope: Scope, by: VariableLike, group: Any, reference: Any, need: Variable
) -> tuple[Groups, str | None, str | None]:
    groups = form_groups(scope.connection, scope.variable(by), cohort=scope.cohort, needs=[need])
    if not groups.sizes:
        raise nobody_left(groups.exclusions)
    group, reference = (
        None if name is None else next(iter(groups.split.levels_named(str(name))), str(name))
        for name in (group, reference)
    )
    others = [
        name for name in groups.split.as_term().cat.categories if name in groups.sizes and name != reference
    ]
    return groups, group or next(reversed(others), None), reference


def _contrast(
    found: Contrast,
    subject: str,
    table: pd.DataFrame,
    estimate: str,
    chart: Callable[[Contrast], alt.TopLevelMixin],
    method: str,
    counts: Mapping[str, Any] | None = None,
) -> Result:
    split, sides = found.groups.split, f"{found.group} against {mid_sentence(found.reference)}"
    return Result(
        title=f"{subject} by {mid_sentence(split.title)}, {sides}",
        table=table,
        worded=worded_estimates(table, "Gene", estimate, counts),
        draw=partial(chart, found) if len(table) else None,
        overlaps=split.overlaps,
        methods=sentences(split.method, method, Q_VALUES),
        n_persons=len(found.persons),
        is_simulated=found.is_simulated,
        exclusions=found.exclusions,
        warnings=[*_untested(len(table), found.n_untested), *found.warnings],
    )


def _untested(n_tested: int, n_untested: int) -> list[str]:
    if not n_tested:
        return ["No gene has enough data to be tested."]
    return [f"Not tested, for too little data: {counted(n_untested, 'gene')}."] if n_untested else []
