"""Groups of the current cohort side by side: their baseline, mutations and expression."""

import streamlit as st

from oncohort.analytics.charts import enrichment_chart, expression_chart
from oncohort.analytics.comparison import (
    Contrast,
    Groups,
    baseline_table,
    expression_differences,
    form_groups,
    gene_enrichment,
)
from oncohort.analytics.comparison.expression import MIN_PER_SIDE
from oncohort.analytics.comparison.groups import THE_REST
from oncohort.analytics.comparison.mutations import MIN_MUTATED
from oncohort.analytics.comparison.tables import worded_baseline
from oncohort.analytics.text.wording import counted, ratio, share, small_p, with_interval
from oncohort.analytics.variables.persons import SEQUENCED
from oncohort.analytics.variables.recorded import HasExpression
from oncohort.analytics.variables.variable import Variable
from oncohort.dashboards import current_cohort, elements, results, variable_controls
from oncohort.dashboards.controls import kept, open_tab
from oncohort.dashboards.snapshot import Snapshot


def render(snapshot: Snapshot) -> None:
    cohort = current_cohort.header(snapshot)
    if cohort is None:
        return
    with results.explained("These groups cannot be compared"):
        with results.control_row():
            split = variable_controls.choose_split(snapshot)
            cut = variable_controls.choose_cut(snapshot, split, or_best=False)
        views = {"Baseline": _baseline, "Mutations": _mutations, "Expression": _expression}
        with open_tab(views, "compare") as view, results.explained("Nothing to compare"):
            needs: dict[object, list[Variable]] = {_mutations: [SEQUENCED], _expression: [HasExpression()]}
            view(
                snapshot,
                form_groups(snapshot.connection, split, cohort=cohort, cut=cut, needs=needs.get(view, [])),
            )


def _who(groups: Groups, contrast: Contrast | None = None) -> None:
    found = contrast or groups
    if found.is_simulated:
        elements.notes(["These data are simulated."], "info")
    elements.notes(found.warnings)
    results.overlaps(groups.split)
    last = "Persons compared" if contrast else "Persons in the groups"
    results.who_is_counted("Persons in the cohort", found.exclusions, last, len(found.persons))


def _baseline(snapshot: Snapshot, groups: Groups) -> None:
    table, counts = st.columns([7, 3], gap="medium")
    with counts:
        notes = st.container()
        _who(groups)
    with table, st.container(key="oc-whole"):
        if not groups.sizes:
            elements.empty_state("Nobody has a value to split by", "Choose another split, or a wider cohort.")
            return
        chosen = variable_controls.choose_variables(
            snapshot, "Characteristics", "rows", placeholder="Every curated field", max_selections=40
        )
        baseline = baseline_table(snapshot.connection, groups, chosen or None)
        with notes:
            elements.notes(baseline.warnings)
        rows = worded_baseline(groups, baseline)
        elements.table("Baseline", dict(rows.items()), numeric=list(rows)[2:-1])
        elements.caption(
            "Percentages and tests are of those whose value is known. "
            f"The q-values allow for all the tests in this table. {groups.split.method}"
        )


def _choose_sides(groups: Groups) -> tuple[str | None, str | None]:
    names = list(groups.sizes)
    if len(names) < 3:
        return None, None
    group = st.selectbox("Group", names, len(names) - 1, **kept("group"))
    reference = st.selectbox(
        "Against", [THE_REST, *(name for name in names if name != group)], **kept("against")
    )
    return group, None if reference == THE_REST else reference


def _mutations(snapshot: Snapshot, groups: Groups) -> None:
    with results.control_row():
        sides = _choose_sides(groups)
        least = st.number_input("Fewest mutated persons", 1, None, MIN_MUTATED, width=220, **kept("fewest"))
        stratify = st.toggle("Compare within studies", **kept("within"))
    found = gene_enrichment(
        snapshot.connection, groups, *sides, min_mutated=least, stratify_by_study=stratify
    )
    figure, numbers = st.columns([4, 5], gap="medium")
    with figure:
        if found.genes.empty:
            advice = f"None has {least} mutated persons and was profiled on both sides. Widen the cohort."
            elements.empty_state("No gene can be tested", advice)
        else:
            elements.chart("Gene enrichment", enrichment_chart(found))
            test = "Mantel-Haenszel" if found.is_stratified else "Fisher's exact"
            elements.caption(
                f"{test} tests among those profiled for each gene, with Benjamini-Hochberg q-values. "
                f"Not tested: {counted(found.n_untested, 'gene')}.{results.first_rows_note(len(found.genes))}"
            )
        _who(groups, found)
    if len(genes := found.genes.head(results.MOST_ROWS)):
        rows = {
            "Gene": genes["gene"],
            f"Persons: {found.group}": map(share, genes["n_mutated"], genes["n_profiled"]),
            f"Persons: {found.reference}": map(
                share, genes["n_mutated_reference"], genes["n_profiled_reference"]
            ),
            "Odds ratio (95% CI)": map(ratio, genes["odds_ratio"], genes["lower"], genes["upper"]),
            "p": map(small_p, genes["p"]),
            "q": map(small_p, genes["q"]),
        }
        with numbers:
            results.worded_table("Enriched genes", rows, found.genes)


def _expression(snapshot: Snapshot, groups: Groups) -> None:
    with results.control_row():
        sides = _choose_sides(groups)
    found = expression_differences(snapshot.connection, groups, *sides)
    if found.genes.empty:
        elements.empty_state(
            "No expression to compare",
            f"It takes a study with expression values for {MIN_PER_SIDE} persons on each side. "
            "Choose other groups, or add such a study.",
        )
        return
    figure, numbers = st.columns([4, 5], gap="medium")
    with figure:
        elements.chart("Expression differences", expression_chart(found))
        elements.caption(
            "Welch's t-tests within studies, with Benjamini-Hochberg q-values. "
            f"Not tested: {counted(found.n_untested, 'gene')}.{results.first_rows_note(len(found.genes))}"
        )
        _who(groups, found)
    genes = found.genes.head(results.MOST_ROWS)
    rows = {
        "Gene": genes["gene"],
        f"Persons: {found.group}": genes["n"],
        f"Persons: {found.reference}": genes["n_reference"],
        "Difference (95% CI)": map(with_interval, genes["difference"], genes["lower"], genes["upper"]),
        "p": map(small_p, genes["p"]),
        "q": map(small_p, genes["q"]),
    }
    with numbers:
        results.worded_table("Expression by gene", rows, found.genes)
