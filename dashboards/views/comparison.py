"""Groups of the current cohort side by side: their baseline, mutations and expression."""

from typing import Any

import streamlit as st

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.comparison.groups import THE_REST
from oncohort.analytics.comparison.mutations import MIN_MUTATED
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.variables import choices
from oncohort.analytics.variables.persons import SEQUENCED
from oncohort.analytics.variables.recorded import HasExpression
from oncohort.analytics.variables.variable import Variable
from oncohort.dashboards import current_cohort, elements, results, variable_controls, variable_maker
from oncohort.dashboards.controls import kept, open_tab
from oncohort.dashboards.snapshot import Snapshot


def render(snapshot: Snapshot) -> None:
    cohort = current_cohort.header(snapshot)
    if cohort is None:
        return
    with results.explained("These groups cannot be compared"):
        with results.control_row():
            by, _ = variable_controls.choose_groups(snapshot)
            variable_maker.popover(snapshot, cohort)
        views = {
            "Baseline": _baseline,
            "Mutations": _mutations,
            "Expression": _expression,
            "Gene sets": _gene_sets,
        }
        with open_tab(views, "compare") as view, results.explained("Nothing to compare"):
            if by is None and view is not _baseline:
                elements.empty_state("Nothing to compare", "This needs two groups. Choose what to split by.")
            else:
                view(snapshot, cohort, by)


def _baseline(snapshot: Snapshot, cohort: Cohort, by: Variable | None) -> None:
    rows = variable_controls.choose_variables(
        snapshot, "Characteristics", "rows", placeholder="Every curated field", max_selections=40
    )
    result = results.compute(snapshot, cohort, Exploration.table1, by=by, variables=rows)
    results.show(snapshot, result, table="Baseline", layout="wide")


def _choose_sides(snapshot: Snapshot, cohort: Cohort, by: Variable | None, need: Variable) -> dict[str, Any]:
    names = snapshot.remembered(choices.groups, cohort, by, need)
    if len(names) < 3:
        return {"by": by}
    group = st.selectbox("Group", names, len(names) - 1, **kept("group"))
    reference = st.selectbox(
        "Against", [THE_REST, *(name for name in names if name != group)], **kept("against")
    )
    return {"by": by, "group": group, "reference": None if reference == THE_REST else reference}


def _mutations(snapshot: Snapshot, cohort: Cohort, by: Variable | None) -> None:
    with results.control_row():
        sides = _choose_sides(snapshot, cohort, by, SEQUENCED)
        least = st.number_input("Fewest mutated persons", 1, None, MIN_MUTATED, width=220, **kept("fewest"))
        within = st.toggle("Compare within studies", **kept("within"))
    result = results.compute(
        snapshot, cohort, Exploration.compare_genes, **sides, min_mutated=least, within_studies=within
    )
    results.show(snapshot, result, table="Enriched genes")


def _expression(snapshot: Snapshot, cohort: Cohort, by: Variable | None) -> None:
    with results.control_row():
        sides = _choose_sides(snapshot, cohort, by, HasExpression())
        paired = variable_controls.choose_pairing()
    result = results.compute(snapshot, cohort, Exploration.compare_expression, **sides, paired=paired)
    results.show(snapshot, result, table="Expression by gene")


def _gene_sets(snapshot: Snapshot, cohort: Cohort, by: Variable | None) -> None:
    with results.control_row():
        sides = _choose_sides(snapshot, cohort, by, HasExpression())
        sets = variable_controls.choose_gene_sets(snapshot)
    result = results.compute(snapshot, cohort, Exploration.compare_gene_sets, **sides, gene_sets=sets)
    results.show(snapshot, result, table="Gene sets", layout="wide")
