"""A cohort's alterations: by person, in pairs of genes, and along one protein."""

from functools import partial

from oncohort.analytics import genomics
from oncohort.analytics.charts import oncoprint_chart, pairs_chart, protein_chart
from oncohort.analytics.comparison import co_occurrence
from oncohort.analytics.exploration.genes import Q_VALUES, as_estimates, worded_estimates
from oncohort.analytics.exploration.result import Result, nobody_left, sentences
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.variables.variable import VariableLike

_FREQUENCIES = "A gene's frequency is among the persons whose assay covers it."
_SHARES = "A row's share counts every kind of alteration drawn, among the persons profiled for all of them."


def oncoprint(
    scope: Scope,
    genes: str | list[str] | None,
    tracks: VariableLike | None,
    sort_by_track: bool,
    by_pathway: bool | None,
    partial_coverage: bool,
) -> Result:
    found = genomics.oncoprint(
        scope.connection,
        genes,
        cohort=scope.cohort,
        tracks=scope.variables(tracks),
        sort_by_track=sort_by_track,
        by_pathway=by_pathway,
        partial=partial_coverage,
    )
    if not found.n_persons:
        raise nobody_left(found.exclusions)
    return Result(
        title="Oncoprint",
        table=found.rows,
        draw=partial(oncoprint_chart, found) if len(found.rows) else None,
        methods=sentences("Alterations are those of each person's index sample.", _SHARES, found.method),
        n_persons=found.n_persons,
        is_simulated=found.is_simulated,
        exclusions=found.exclusions,
        warnings=found.warnings,
    )


def pairs(scope: Scope, genes: list[str] | None, within_studies: bool) -> Result:
    found = co_occurrence(scope.connection, genes, cohort=scope.cohort, stratify_by_study=within_studies)
    if not found.n_persons:
        raise nobody_left(found.exclusions)
    tested = found.pairs.dropna(subset="p")
    n = tested[["n_both", "n_gene_only", "n_other_only", "n_neither"]].sum(axis=1)
    table = as_estimates(
        tested.assign(pair=tested["gene"] + " and " + tested["other"]), "pair", "odds_ratio", n
    )
    test = "the Mantel-Haenszel test within studies" if found.is_stratified else "Fisher's exact test"
    untested = "A pair is not tested if one gene is mutated in none or all of those profiled for both."
    return Result(
        title="Co-occurrence of mutations",
        table=table,
        worded=worded_estimates(table, "Pair", "Odds ratio"),
        draw=partial(pairs_chart, found) if len(table) else None,
        methods=[f"Each pair of genes was tested by {test}, among those profiled for both.", Q_VALUES],
        n_persons=found.n_persons,
        is_simulated=found.is_simulated,
        exclusions=found.exclusions,
        warnings=sentences(untested if len(tested) < max(len(found.pairs), 1) else None, *found.warnings),
    )


def lollipop(scope: Scope, gene: str) -> Result:
    found = genomics.protein_mutations(scope.connection, gene, cohort=scope.cohort)
    if not found.n_profiled:
        raise nobody_left(found.exclusions)
    return Result(
        title=f"Mutations along {found.gene}",
        table=found.changes,
        draw=partial(protein_chart, found) if len(found.residues) else None,
        methods=sentences(
            f"Persons were counted by the changes of {found.gene} in their index sample.",
            _FREQUENCIES,
            found.method,
        ),
        n_persons=found.n_profiled,
        is_simulated=found.is_simulated,
        exclusions=found.exclusions,
        warnings=[] if len(found.residues) else [f"No mutation of {found.gene} here has a position to draw."],
    )
