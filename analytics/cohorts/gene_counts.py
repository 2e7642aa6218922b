"""A cohort's most often mutated genes, without reading every call."""

import duckdb

from oncohort.analytics.cohorts.logic import literals
from oncohort.analytics.cohorts.profiling import is_assayed


def most_mutated(
    connection: duckdb.DuckDBPyConnection, persons: str, most: int
) -> list[tuple[str, int, int]]:
    """Each gene with the persons mutated and profiled. `persons` names a table of one record per person.

    A gene's count in the whole studies bounds its count in the cohort. So the likeliest genes are counted
    first, and then only those that could still overtake them.
    """
    totals = f"""
        select gene, sum(n_mutated) as n from gene_frequencies
        where study_id in (select distinct study_id from {persons}) group by gene
    """
    likeliest = [g for g, _ in connection.execute(f"{totals} order by n desc limit {2 * most}").fetchall()]
    if not likeliest:
        return []
    listed = literals(likeliest)
    counts = _mutated(connection, persons, f"gene in ({listed})", most)
    to_beat = counts[-1][1] if len(counts) == most else 1
    rivals = f"select gene from ({totals}) where n >= {to_beat} and gene not in ({listed})"
    counts += _mutated(connection, persons, f"gene in ({rivals})", most)
    n_mutated = dict(sorted(counts, key=lambda count: (-count[1], count[0]))[:most])
    if not n_mutated:
        return []
    n_profiled = connection.execute(
        f"""
        with assays as (select study_id, panel_id, is_sequenced, count(*) as n from {persons} group by all)
        select gene, sum(n) - (
            select count(*) from unread_genes inner join {persons} using (study_id, sample_id)
            where unread_genes.gene = genes.gene
        )
        from (select unnest([{literals(n_mutated)}]) as gene) as genes, assays
        where {is_assayed("assays", "genes.gene")}
        group by gene
        """
    ).fetchall()
    return [(gene, n, dict(n_profiled)[gene]) for gene, n in n_mutated.items()]


def _mutated(
    connection: duckdb.DuckDBPyConnection, persons: str, genes: str, most: int
) -> list[tuple[str, int]]:
    query = f"""
        select gene, count(distinct {persons}.rowid) as n
        from mutations inner join {persons} using (study_id, sample_id)
        where is_counted and {genes}
        group by gene order by n desc, gene limit {most}
    """
    return connection.execute(query).fetchall()
