"""The current cohort's alterations and expression: by person, in pairs, along a protein, and as scores."""

import streamlit as st

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.genomics.matrix import MAX_CHOSEN_GENES
from oncohort.analytics.variables.scores.mutational import MIN_CALLS
from oncohort.dashboards import current_cohort, elements, results, variable_controls, variable_maker
from oncohort.dashboards.controls import kept, open_tab
from oncohort.dashboards.gene_controls import choose_gene, choose_genes
from oncohort.dashboards.offers import offer
from oncohort.dashboards.score_controls import choose_scoring
from oncohort.dashboards.snapshot import Snapshot

_FIRST_TRACKS = ["Study", "Durable benefit", "Tumor mutational burden"]


def render(snapshot: Snapshot) -> None:
    cohort = current_cohort.header(snapshot)
    if cohort is None:
        return
    found = offer(snapshot)
    views = {"Oncoprint": _oncoprint, "Co-occurrence": _pairs, "Protein": _protein} if found.genes else {}
    if found.signatures:
        views["Mutational signatures"] = _signatures
    if found.gene_sets:
        views["Gene-set scores"] = _scores
    if not views:
        elements.empty_state(
            "No mutation data", "Add a study with sequenced samples, then run `oncohort refresh`."
        )
        return
    with open_tab(views, "genomics") as view, results.explained("Nothing to draw"):
        view(snapshot, cohort)


def _choose_genes(snapshot: Snapshot, default: str) -> list[str]:
    options = offer(snapshot).genes_and_pathways
    return choose_genes(options, placeholder=default, max_selections=MAX_CHOSEN_GENES, **kept("genes"))


def _oncoprint(snapshot: Snapshot, cohort: Cohort) -> None:
    with results.control_row():
        genes = _choose_genes(snapshot, "The commonest drivers; or type a query")
        tracks = variable_controls.choose_variables(
            snapshot, "Tracks", "tracks", _FIRST_TRACKS, max_selections=8
        )
        variable_maker.popover(snapshot, cohort)
    with results.control_row():
        by_track = st.toggle("Sort by the first track", **kept("by_track"))
        # The default genes are always grouped.
        by_pathway = st.toggle("Group by pathway", **kept("by_pathway")) if genes else None
        partial = st.toggle("Count partly profiled persons", **kept("partial"))
    result = results.compute(
        snapshot,
        cohort,
        Exploration.oncoprint,
        genes=genes,
        tracks=tracks,
        sort_by_track=by_track,
        by_pathway=by_pathway,
        partial=partial,
    )
    results.show(snapshot, result, chart_data=result.by_person, table="Altered persons", layout="wide")


def _pairs(snapshot: Snapshot, cohort: Cohort) -> None:
    with results.control_row():
        genes = _choose_genes(snapshot, "The most often mutated; or type a query")
        within = st.toggle("Compare within studies", **kept("within"))
    result = results.compute(snapshot, cohort, Exploration.co_occurrence, genes=genes, within_studies=within)
    with results.show(snapshot, result, table="Pairs of genes").aside:
        elements.caption("Tumors with many mutations make any two genes occur together.")


def _protein(snapshot: Snapshot, cohort: Cohort) -> None:
    gene = choose_gene(offer(snapshot).genes, width=320, **kept("gene"))
    result = results.compute(snapshot, cohort, Exploration.lollipop, gene=gene)
    results.show(snapshot, result, table="Protein changes", layout="wide")


def _signatures(snapshot: Snapshot, cohort: Cohort) -> None:
    least = st.number_input("Fewest substitutions", 1, None, MIN_CALLS, width=220, **kept("substitutions"))
    result = results.compute(snapshot, cohort, Exploration.mutational_signatures, min_calls=least)
    results.show(snapshot, result, table="Signatures", layout="wide")


def _scores(snapshot: Snapshot, cohort: Cohort) -> None:
    with results.control_row():
        sets, method = variable_controls.choose_gene_sets(snapshot), choose_scoring(kept)
    result = results.compute(snapshot, cohort, Exploration.scores, gene_sets=sets, method=method)
    results.show(snapshot, result, table="Gene sets", layout="wide")
