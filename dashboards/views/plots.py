"""Any variable against any other, with its test."""

import streamlit as st

from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.exploration.plots.choosing import MAX_HEATMAP_ROWS
from oncohort.analytics.variables import ByExpression
from oncohort.dashboards import current_cohort, elements, results, variable_controls, variable_maker
from oncohort.dashboards.controls import kept
from oncohort.dashboards.gene_controls import choose_genes
from oncohort.dashboards.offers import listed, offer
from oncohort.dashboards.snapshot import Snapshot

_KINDS = {
    "What suits them": None,
    "Rates": "rates",
    "Boxes": "boxes",
    "Scatter": "scatter",
    "ROC curve": "roc",
    "Heatmap": "heatmap",
}
_SCALES = {"What suits them": None, "Linear": False, "Logarithmic": True}
_FIRST = ["Objective response", "Durable benefit", "Tumor mutational burden", "Age"]


def render(snapshot: Snapshot) -> None:
    cohort = current_cohort.header(snapshot)
    if cohort is None:
        return
    with results.explained("Nothing to plot"):
        with results.control_row():
            x = variable_controls.choose_term(snapshot, "Across")
            variable_maker.popover(snapshot, cohort)
        with results.control_row():
            first = [label for label in _FIRST if label in listed(snapshot)][:1]
            y = variable_controls.choose_variables(
                snapshot, "Show", "y", first, max_selections=MAX_HEATMAP_ROWS
            )
            kind = _KINDS[st.selectbox("Drawn as", list(_KINDS), width=180, **kept("kind"))]
            log = _SCALES[st.selectbox("Scale", list(_SCALES), width=180, **kept("scale"))]
            paired = variable_controls.choose_pairing()
        if kind == "heatmap" and (measured := offer(snapshot).expressed_genes):
            genes = choose_genes(
                measured, placeholder="Their expression, in place of “Show”", **kept("heatmap")
            )
            y = [ByExpression(gene) for gene in genes] or y
        if x is None and not y:
            elements.empty_state("Nothing to plot", "Choose a variable to show.")
            return
        shown = y[0] if len(y) == 1 else y
        axes = {"x": x, "y": shown} if x else {"x": shown}
        result = results.compute(
            snapshot, cohort, Exploration.plot, **axes, kind=kind, paired=paired, log=log
        )
        results.show(
            snapshot, result, table="Plotted", layout="wide" if result.kind == "heatmap" else "beside"
        )
