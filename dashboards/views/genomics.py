"""The current cohort's alterations: an oncoprint, pairs of genes, and one gene's protein."""

import streamlit as st

from oncohort.analytics.charts import oncoprint_chart, pairs_chart, protein_chart
from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.comparison import co_occurrence
from oncohort.analytics.genomics import oncoprint, protein_mutations
from oncohort.analytics.genomics.matrix import MAX_CHOSEN_GENES
from oncohort.analytics.text.wording import counted, ratio, share, small_p
from oncohort.dashboards import current_cohort, elements, results, variable_controls
from oncohort.dashboards.controls import kept, open_tab
from oncohort.dashboards.gene_controls import choose_gene, choose_genes
from oncohort.dashboards.snapshot import Snapshot

_FIRST_TRACKS = ["Study", "Durable benefit", "Tumor mutational burden"]
_COHORT = "Persons in the cohort"


def render(snapshot: Snapshot) -> None:
    cohort = current_cohort.header(snapshot)
    if cohort is None:
        return
    if not variable_controls.offer(snapshot).genes:
        elements.empty_state(
            "No mutation data", "Add a study with sequenced samples, then run `oncohort refresh`."
        )
        return
    views = {"Oncoprint": _oncoprint, "Co-occurrence": _pairs, "Protein": _protein}
    with open_tab(views, "genomics") as view, results.explained("Nothing to draw"):
        view(snapshot, cohort)


def _choose_genes(snapshot: Snapshot, default: str) -> list[str]:
    options = variable_controls.offer(snapshot).genes_and_pathways
    return choose_genes(options, placeholder=default, max_selections=MAX_CHOSEN_GENES, **kept("genes"))


def _oncoprint(snapshot: Snapshot, cohort: Cohort) -> None:
    with results.control_row():
        genes = _choose_genes(snapshot, "The commonest drivers; or type a query")
        tracks = variable_controls.choose_variables(
            snapshot, "Tracks", "tracks", _FIRST_TRACKS, max_selections=8
        )
    with results.control_row():
        by_track = st.toggle("Sort by the first track", **kept("by_track"))
        # The default genes are always grouped.
        by_pathway = st.toggle("Group by pathway", **kept("by_pathway")) if genes else None
        partial = st.toggle("Count partly profiled persons", **kept("partial"))
    found = oncoprint(
        snapshot.connection,
        genes,
        cohort=cohort,
        tracks=tracks,
        sort_by_track=by_track,
        by_pathway=by_pathway,
        partial=partial,
    )
    if found.rows.empty or found.columns.empty:
        elements.empty_state(
            "No mutations in this cohort", "Choose a cohort with sequenced samples, or name some genes."
        )
    else:
        elements.chart("Oncoprint", oncoprint_chart(found), data=found.table())
    words, counts = st.columns([5, 3], gap="medium")
    with words:
        elements.caption(
            "A column is a person's index sample. A percentage counts every kind of alteration that its "
            "row draws, among those profiled for all of them. Drivers are putative: the rule is no clinical "
            "annotation. A blank in a track is unknown."
        )
        elements.notes(found.warnings)
    with counts:
        results.who_is_counted(_COHORT, found.exclusions, "Sequenced persons", found.n_persons)


def _pairs(snapshot: Snapshot, cohort: Cohort) -> None:
    with results.control_row():
        genes = _choose_genes(snapshot, "The most often mutated; or type a query")
        stratify = st.toggle("Compare within studies", **kept("within"))
    found = co_occurrence(snapshot.connection, genes, cohort=cohort, stratify_by_study=stratify)
    if found.pairs["p"].isna().all():
        elements.empty_state(
            "No pair can be tested",
            "Choose two or more genes that are each mutated in some of the cohort, and not in all.",
        )
        return
    figure, numbers = st.columns([4, 5], gap="medium")
    with figure:
        elements.chart("Co-occurrence", pairs_chart(found))
        test = "Mantel-Haenszel" if found.is_stratified else "Fisher's exact"
        elements.caption(
            f"{test} tests among those profiled for both genes, with Benjamini-Hochberg q-values. "
            "Tumors with many mutations make any two genes occur together."
            f"{results.first_rows_note(len(found.pairs))}"
        )
        elements.notes(found.warnings)
        results.who_is_counted(_COHORT, found.exclusions, "Sequenced persons", found.n_persons)
    pairs = found.pairs.head(results.MOST_ROWS)
    rows = {
        "Pair": pairs["gene"] + ", " + pairs["other"],
        "Both": pairs["n_both"],
        "First only": pairs["n_gene_only"],
        "Second only": pairs["n_other_only"],
        "Neither": pairs["n_neither"],
        "Odds ratio (95% CI)": map(ratio, pairs["odds_ratio"], pairs["lower"], pairs["upper"]),
        "q": map(small_p, pairs["q"]),
    }
    with numbers:
        results.worded_table("Pairs of genes", rows, found.pairs)


def _protein(snapshot: Snapshot, cohort: Cohort) -> None:
    gene = choose_gene(variable_controls.offer(snapshot).genes, width=320, **kept("gene"))
    found = protein_mutations(snapshot.connection, gene, cohort=cohort)
    if found.residues.empty:
        why = "The calls name no protein change." if found.n_mutated else "Nobody in this cohort has one."
        elements.empty_state(
            f"No mutations of {gene} to place", f"{why} Choose another gene, or a wider cohort."
        )
    else:
        elements.chart(f"Mutations along {gene}", protein_chart(found), data=found.residues)
    table, counts = st.columns([5, 3], gap="medium")
    with counts:
        n_unplaced = int(found.changes["n_persons"][found.changes["residue"].isna()].sum())
        unplaced = f" Without a position, and not drawn: {counted(n_unplaced, 'call')}."
        no_length = " No reference has this protein's length, so the axis ends near the last mutation."
        elements.caption(
            "A stem counts the persons with any change at its residue, and has the colour of the most "
            f"frequent effect there.{'' if found.length else no_length}{unplaced if n_unplaced else ''}"
            f"{results.first_rows_note(len(found.changes))}"
        )
        results.who_is_counted(_COHORT, found.exclusions, f"Profiled for {gene}", found.n_profiled)
    if len(changes := found.changes.head(results.MOST_ROWS)):
        rows = {
            "Change": changes["protein_change"].fillna("Not given"),
            "Effect": changes["effect"],
            "Of the mutated persons": [share(n, found.n_mutated) for n in changes["n_persons"]],
        }
        with table:
            results.worded_table("Protein changes", rows, found.changes, n_labels=2)
