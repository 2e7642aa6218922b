"""The rows of an oncoprint: which genes or queries they are, and in what order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import duckdb
import pandas as pd

from oncohort.analytics.cohorts.oql.names import can_answer, genes_of
from oncohort.analytics.cohorts.oql.parser import is_query, parse
from oncohort.analytics.cohorts.oql.terms import Line, Track, any_kind
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.genomics.matrix import MAX_CHOSEN_GENES, chosen_genes
from oncohort.analytics.variables.reading import query_about
from oncohort.analytics.variables.recorded import known_gene

N_GENES = 15
NO_PATHWAY = "Other"


@dataclass(frozen=True)
class Row:
    track: Track
    genes: tuple[str, ...]
    pathway: str | None = None

    @property
    def is_gene(self) -> bool:
        """Whether it is one gene, named alone."""
        return self.genes == (self.track.label,)


def choose_rows(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, names: Sequence[str] | None
) -> list[Row]:
    """The genes and queries that are named. Without any, the genes in which most persons have a driver."""
    if not names:
        genes = _driver_genes(connection, records) or list(
            chosen_genes(connection, records, None, N_GENES).genes
        )
        return list(map(_gene_row, genes))
    names = [names] if isinstance(names, str) else names
    _refuse_too_many(len(names))
    rows = {row.track.label: row for name in names for row in _named_rows(connection, name)}
    _refuse_too_many(len(rows))
    return list(rows.values())


def in_pathways(connection: duckdb.DuckDBPyConnection, rows: list[Row]) -> list[Row]:
    """Each row with the pathway that holds all its genes. Pathways come in the order of their first rows."""
    query = "select gene_set, list(gene) from gene_sets where collection = 'pathways' group by all order by 1"
    pathways = {name.replace("_", " "): set(genes) for name, genes in connection.execute(query).fetchall()}
    found = [
        next((name for name, held in pathways.items() if held >= set(row.genes)), NO_PATHWAY) for row in rows
    ]
    placed = [replace(row, pathway=name) for row, name in zip(rows, found, strict=True)]
    return sorted(placed, key=lambda row: (row.pathway == NO_PATHWAY, found.index(str(row.pathway))))


def _gene_row(gene: str) -> Row:
    return Row(Track(gene, (Line(gene, any_kind()),)), (gene,))


def _named_rows(connection: duckdb.DuckDBPyConnection, name: str) -> list[Row]:
    if not (is_query(name) or re.search(r"\S[\s,]+\S", name)):
        try:
            return [_gene_row(known_gene(connection, name))]
        except OncohortError:
            # It can still be a gene set, or a gene that only copy number or a fusion names.
            if not can_answer(connection):
                raise
    tracks = parse(name)
    rows = []
    for track, genes in zip(tracks, genes_of(connection, tracks), strict=True):
        is_gene = [track.label.upper()] == [gene.upper() for gene in genes] and track.lines[
            0
        ].terms == any_kind()
        rows.append(Row(replace(track, label=genes[0]) if is_gene else track, tuple(genes)))
    return rows


def _driver_genes(connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> list[str]:
    if not can_answer(connection):
        return []
    query = f"""
        select gene from alterations join persons using (study_id, sample_id) where is_driver
        group by gene order by count(distinct position) desc, gene limit {N_GENES}
        """
    return query_about(connection, records, query)["gene"].to_list()


def _refuse_too_many(n_rows: int) -> None:
    if n_rows > MAX_CHOSEN_GENES:
        raise OncohortError(f"Choose at most {MAX_CHOSEN_GENES} genes, not {n_rows:,}.")
