"""Who is mutated in which gene, and who could have been seen to be, without a cell for each."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array

from oncohort.analytics.cohorts.profiling import is_assayed
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.variables.reading import query_about
from oncohort.analytics.variables.recorded import known_gene

MAX_CHOSEN_GENES = 50


@dataclass(frozen=True, eq=False)
class MutationMatrix:
    genes: pd.Index
    #: Persons by genes: 1 for a counted call.
    mutated: csc_array
    #: Each person's row of `coverage`.
    assay: NDArray[np.intp]
    #: Assays by genes: whether it would show a mutation.
    coverage: NDArray[np.bool_]

    def counts(self, labels: NDArray, n_labels: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Labels by genes: how many persons are mutated, and how many profiled. -1 is no label."""
        n_genes, n_assays = len(self.genes), len(self.coverage)
        gene_of_call = np.repeat(np.arange(n_genes), np.diff(self.mutated.indptr))
        mutated = _crossed(labels[self.mutated.indices], n_labels, gene_of_call, n_genes)
        by_assay = _crossed(labels, n_labels, self.assay, n_assays)
        return mutated, csc_array(by_assay) @ self.coverage

    def frequencies(self) -> pd.DataFrame:
        """`gene`, `n_mutated` and `n_profiled`, the most often mutated first."""
        (mutated,), (profiled,) = self.counts(np.zeros(len(self.assay), dtype=int), 1)
        rows = pd.DataFrame({"gene": self.genes, "n_mutated": mutated, "n_profiled": profiled})
        return rows.sort_values(["n_mutated", "gene"], ascending=[False, True], ignore_index=True)

    def of(self, genes: Sequence[str] | pd.Index | pd.Series) -> "MutationMatrix":
        columns = self.genes.get_indexer(pd.Index(genes))
        return MutationMatrix(
            self.genes[columns], self.mutated[:, columns], self.assay, self.coverage[:, columns]
        )


def _crossed(labels: NDArray, n_labels: int, columns: NDArray, n_columns: int) -> NDArray[np.int64]:
    cells = np.bincount((labels + 1) * n_columns + columns, minlength=(n_labels + 1) * n_columns)
    return cells.reshape(n_labels + 1, n_columns)[1:]


def mutation_matrix(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, genes: Sequence[str] | None = None
) -> MutationMatrix:
    """Of the records' index samples, in their order, for the given genes or else all."""
    if genes is None:
        genes = connection.execute("select gene from genes order by gene").df()["gene"].to_list()
    columns = "(select unnest($1::varchar[]) as gene, unnest(range(len($1)))::integer as gene_number)"
    calls = query_about(
        connection,
        records,
        f"""
        select position::integer as position, gene_number
        from mutations join persons using (study_id, sample_id) join {columns} using (gene)
        where is_counted
        """,
        [list(genes)],
    )
    mutated = csc_array(
        (np.ones(len(calls), dtype=np.int32), tuple(calls.to_numpy().T)), (len(records), len(genes))
    )
    mutated.data[:] = 1  # Several calls in one gene were summed.

    by_assay = records.groupby(["study_id", "is_sequenced", "panel_id"], dropna=False, sort=False)
    assays = by_assay.head(1)
    query = f"""
        select position, gene_number
        from persons, {columns} as genes
        where {is_assayed("persons", "genes.gene")}
        """
    coverage = np.zeros((len(assays), len(genes)), dtype=bool)
    coverage[tuple(query_about(connection, assays, query, [list(genes)]).to_numpy().T)] = True
    query = f"""
        select position, gene_number
        from unread_genes join persons using (study_id, sample_id) join {columns} using (gene)
        """
    unread = query_about(connection, records, query, [list(genes)])
    assay, coverage = _without_unread(by_assay.ngroup().to_numpy(copy=True), coverage, unread)
    return MutationMatrix(pd.Index(genes, dtype="str"), mutated, assay, coverage)


def _without_unread(
    assay: NDArray[np.intp], coverage: NDArray[np.bool_], unread: pd.DataFrame
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Persons with the same assay and the same unread genes get a row of coverage that lacks those."""
    rows = list(coverage)
    numbers: dict[tuple[int, frozenset[int]], int] = {}
    for position, genes in unread.groupby("position")["gene_number"].agg(frozenset).to_dict().items():
        key = assay[position], genes
        if key not in numbers:
            numbers[key] = len(rows)
            rows.append(coverage[assay[position]].copy())
            rows[-1][list(genes)] = False
        assay[position] = numbers[key]
    return assay, np.array(rows) if numbers else coverage


def chosen_genes(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, names: Sequence[str] | None, n_frequent: int
) -> MutationMatrix:
    """The matrix of the genes that a user names, or without names of the most often mutated."""
    if not names:
        matrix = mutation_matrix(connection, records)
        return matrix.of(matrix.frequencies().query("n_mutated > 0")["gene"].head(n_frequent))
    names = [names] if isinstance(names, str) else names
    if len(names) > MAX_CHOSEN_GENES:
        raise OncohortError(f"Choose at most {MAX_CHOSEN_GENES} genes, not {len(names):,}.")
    return mutation_matrix(
        connection, records, list(dict.fromkeys(known_gene(connection, name) for name in names))
    )
