"""Genes that are mutated more in one group, and genes that are mutated together or apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.cohorts.oql.names import stands_for_query
from oncohort.analytics.comparison.contingency import Counts, association
from oncohort.analytics.comparison.groups import Contrast, Groups, group_cautions
from oncohort.analytics.genomics.cells import altered_matrix
from oncohort.analytics.genomics.matrix import MAX_CHOSEN_GENES, MutationMatrix, chosen_genes, mutation_matrix
from oncohort.analytics.genomics.rows import choose_rows
from oncohort.analytics.stats.multiple_tests import with_q_values
from oncohort.analytics.text.display import Shown
from oncohort.analytics.text.wording import counted
from oncohort.analytics.variables.persons import EVERYONE, pooling_cautions, sequenced_persons

MIN_MUTATED = 5
N_PAIRED_GENES = 15


def gene_enrichment(
    connection: duckdb.DuckDBPyConnection,
    groups: Groups,
    group: str | None = None,
    reference: str | None = None,
    *,
    min_mutated: int = MIN_MUTATED,
    stratify_by_study: bool = False,
) -> Contrast:
    """Compare each gene's frequency, among the persons who were profiled for it.

    The result's `genes` has `gene`, `n_mutated`, `n_profiled`, `n_mutated_reference`, `n_profiled_reference`,
    `odds_ratio` with `lower` and `upper`, `p` and `q`. A gene that defines the groups is left out.

    Args:
        connection: From `connect()`.
        groups: From `form_groups`.
        group: By default the last.
        reference: By default all the other groups.
        min_mutated: The fewest mutated persons, on both sides together, for which a gene is tested.
        stratify_by_study: Whether persons are compared only within their study.
    """
    group, reference, side = groups.sides(group, reference)
    persons = groups.on_sides(side).sequenced()
    records, side = persons.records, persons.records["side"].to_numpy()
    matrix, (stratum, n_strata) = mutation_matrix(connection, records), _strata(records, stratify_by_study)
    mutated, profiled = (
        n.reshape(2, n_strata, -1) for n in matrix.counts(side * n_strata + stratum, 2 * n_strata)
    )
    n_mutated = mutated.sum(axis=(0, 1)) * ~matrix.genes.isin(groups.split.genes)
    is_tested = n_mutated >= max(min_mutated, 1)
    (c, a), (d, b) = mutated[..., is_tested], (profiled - mutated)[..., is_tested]
    counts = {"n_mutated": a, "n_profiled": a + b, "n_mutated_reference": c, "n_profiled_reference": c + d}
    genes = pd.DataFrame(
        {"gene": matrix.genes[is_tested], **{name: n.sum(axis=0) for name, n in counts.items()}}
    )
    genes = genes.join(association(a, b, c, d)).dropna(subset="p")
    n_untested = np.count_nonzero(n_mutated) - len(genes)
    return Contrast(
        groups,
        group,
        reference,
        with_q_values(genes),
        int(n_untested),
        n_strata > 1,
        records,
        persons.exclusions,
        group_cautions(connection, groups.split, persons),
    )


@dataclass(frozen=True, eq=False, repr=False)
class GenePairs(Shown):
    """The result of `co_occurrence`."""

    genes: list[str]
    #: By p: `gene`, `other`, `n_both`, `n_gene_only`, `n_other_only`, `n_neither`, `odds_ratio` with `lower`
    #: and `upper`, `p` and `q`. A ratio above 1 is co-occurrence, and below 1 mutual exclusivity.
    pairs: pd.DataFrame
    n_persons: int
    is_stratified: bool
    is_simulated: bool
    exclusions: dict[str, int]
    warnings: list[str]

    def _heading(self) -> str:
        return f"Co-occurrence of mutations: {counted(self.n_persons, 'person')}"

    def _rows(self) -> pd.DataFrame:
        return self.pairs


def co_occurrence(
    connection: duckdb.DuckDBPyConnection,
    genes: Sequence[str] | None = None,
    *,
    cohort: Cohort = EVERYONE,
    stratify_by_study: bool = False,
) -> GenePairs:
    """Test each pair of genes, among the persons who were profiled for both. By default the most mutated.

    `genes` can hold queries, such as `KRAS: DRIVER`. A gene's name alone stands for its mutations.
    """
    persons = sequenced_persons(connection, cohort)
    records = persons.records
    names = [genes] if isinstance(genes, str) else list(genes or [])
    if any(stands_for_query(connection, name) for name in names[:MAX_CHOSEN_GENES]):
        queries = [name if stands_for_query(connection, name) else f"{name}: MUT" for name in names]
        matrix = altered_matrix(connection, records, choose_rows(connection, records, queries))
    else:
        matrix = chosen_genes(connection, records, names, N_PAIRED_GENES)
    stratum, n_strata = _strata(records, stratify_by_study)
    first, second = np.triu_indices(len(matrix.genes), 1)
    cells = np.stack(
        [_pair_cells(matrix, stratum == code)[:, first, second] for code in range(n_strata)], axis=1
    )
    pairs = pd.DataFrame({"gene": matrix.genes[first], "other": matrix.genes[second]})
    pairs[["n_both", "n_gene_only", "n_other_only", "n_neither"]] = cells.sum(axis=1).T
    return GenePairs(
        genes=list(matrix.genes),
        pairs=with_q_values(pairs.join(association(*cells))),
        n_persons=len(records),
        is_stratified=n_strata > 1,
        is_simulated=bool(records["is_simulated"].any()),
        exclusions=persons.exclusions,
        warnings=list(pooling_cautions(connection, records)),
    )


def _strata(records: pd.DataFrame, by_study: bool) -> tuple[NDArray[np.intp], int]:
    codes = pd.factorize(records["study_id"])[0] if by_study else np.zeros(len(records), np.intp)
    return codes, int(codes.max(initial=0)) + 1


def _pair_cells(matrix: MutationMatrix, is_member: NDArray[np.bool_]) -> Counts:
    """The four cells, each with a row and a column per gene."""
    n_assays, coverage = len(matrix.coverage), matrix.coverage.astype(np.int64)
    mutated_by_assay, profiled_by_assay = matrix.counts(np.where(is_member, matrix.assay, -1), n_assays)
    calls = matrix.mutated[np.flatnonzero(is_member)]
    both = (calls.T @ calls).toarray()
    only = mutated_by_assay.T @ coverage - both
    return np.array([both, only, only.T, profiled_by_assay.T @ coverage - both - only - only.T])
