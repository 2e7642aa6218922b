"""A cohort's alterations: by person, in pairs of genes, and along one protein."""

from dataclasses import dataclass
from functools import partial

import pandas as pd

from oncohort.analytics import genomics
from oncohort.analytics.charts import oncoprint_chart, pairs_chart, protein_chart
from oncohort.analytics.comparison import co_occurrence
from oncohort.analytics.exploration.genes import Q_VALUES, as_estimates, worded_estimates
from oncohort.analytics.exploration.result import Result, nobody_left, sentences
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.text.wording import counted, share
from oncohort.analytics.variables.variable import VariableLike

_FREQUENCIES = "A gene's frequency is among the persons whose assay covers it."
_BLANKS = "A blank in a track is unknown."
_SHARES = "A row's share counts every kind of alteration drawn, among the persons profiled for all of them."


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OncoprintResult(Result):
    """Its table has a row for each row of the chart."""

    drawn: genomics.Oncoprint

    @property
    def by_person(self) -> pd.DataFrame:
        """A row per person who is drawn, with their tracks and alterations."""
        return self.drawn.table()


def oncoprint(
    scope: Scope,
    genes: str | list[str] | None,
    tracks: VariableLike | None,
    sort_by_track: bool,
    by_pathway: bool | None,
    partial_coverage: bool,
) -> OncoprintResult:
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
    rows = found.rows
    altered = list(map(share, rows["n_altered"], rows["n_profiled"]))
    return OncoprintResult(
        title="Oncoprint",
        table=rows,
        worded=pd.DataFrame({"Gene or query": rows["name"], "Altered persons": altered}),
        drawn=found,
        draw=partial(oncoprint_chart, found) if len(found.rows) else None,
        methods=sentences(
            "Alterations are those of each person's index sample.", _SHARES, found.method, _BLANKS
        ),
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
    cells = {
        "Both": "n_both",
        "First only": "n_gene_only",
        "Second only": "n_other_only",
        "Neither": "n_neither",
    }
    n = tested[list(cells.values())].sum(axis=1)
    table = as_estimates(
        tested.assign(pair=tested["gene"] + " and " + tested["other"]), "pair", "odds_ratio", n
    )
    test = "the Mantel-Haenszel test within studies" if found.is_stratified else "Fisher's exact test"
    untested = "A pair is not tested if one gene is mutated in none or all of those profiled for both."
    return Result(
        title="Co-occurrence of mutations",
        table=table,
        worded=worded_estimates(table, "Pair", "Odds ratio", {name: table[n] for name, n in cells.items()}),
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
    changes = found.changes
    worded = {
        "Change": changes["protein_change"].fillna("Not given"),
        "Effect": changes["effect"],
        "Of the mutated persons": [share(n, found.n_mutated) for n in changes["n_persons"]],
    }
    n_unplaced = int(changes["n_persons"][changes["residue"].isna()].sum())
    return Result(
        title=f"Mutations along {found.gene}",
        table=changes,
        worded=pd.DataFrame(worded),
        draw=partial(protein_chart, found) if len(found.residues) else None,
        methods=sentences(
            f"Persons were counted by the changes of {found.gene} in their index sample.",
            "A stem counts the persons with any change at its residue, coloured by the commonest effect.",
            None if found.length else "No reference has its length, so the axis ends near the last mutation.",
            _FREQUENCIES,
            found.method,
        ),
        n_persons=found.n_profiled,
        is_simulated=found.is_simulated,
        exclusions=found.exclusions,
        warnings=sentences(
            None if len(found.residues) else f"No mutation of {found.gene} here has a position to draw.",
            f"Without a position, and not drawn: {counted(n_unplaced, 'call')}." if n_unplaced else None,
        ),
    )
