"""The frequency gene set of Hozumi and Shimizu: genes that are mutated in over a tenth of patients."""

from collections.abc import Sequence

import duckdb
import numpy as np
import pandas as pd

MIN_FREQUENCY = 0.1
#: Exomes of smokers have dozens of long genes above a tenth, and a network of them all is unreadable.
MOST_GENES = 25
MOST_CANDIDATES = 60


def frequent_genes(mutated: pd.DataFrame, min_frequency: float = MIN_FREQUENCY) -> list[str]:
    """The genes that are mutated in over `min_frequency` of those profiled, the most frequent first.

    A gene must be profiled in most of the sequenced patients: one that a single study covers would mark
    that study. Give this the training rows of `gene_matrix` alone.
    """
    is_profiled = mutated.notna()
    n_profiled = is_profiled.sum()
    is_covered = n_profiled > is_profiled.any(axis="columns").sum() / 2
    frequency = mutated.sum()[is_covered] / n_profiled[is_covered]
    frequent = frequency[frequency > min_frequency].sort_index().sort_values(ascending=False, kind="stable")
    return list(frequent.index[:MOST_GENES])


def candidate_genes(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, min_frequency: float = MIN_FREQUENCY
) -> list[str]:
    """The genes worth loading for `frequent_genes` to choose from, in any fold or study of these records."""
    connection.register("given_samples", _samples(records))
    rows = connection.execute(
        """
        with calls as (
            select distinct study_id, sample_id, gene
            from mutations semi join given_samples using (study_id, sample_id)
            where is_counted
        ),
        sizes as (select study_id, count(distinct sample_id) as n_samples from calls group by all),
        by_study as (select study_id, gene, count(*) as n_mutated from calls group by all)
        select gene from by_study inner join sizes using (study_id)
        group by gene
        having max(n_mutated / n_samples) > $least
        order by sum(n_mutated) desc, gene
        limit $most
        """,
        {"least": min_frequency / 2, "most": MOST_CANDIDATES},
    ).fetchall()
    connection.unregister("given_samples")
    return sorted(gene for (gene,) in rows)


def gene_matrix(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, genes: Sequence[str]
) -> pd.DataFrame:
    """Whether each gene is mutated in each record's sample; missing where it was not profiled."""
    connection.register("given_samples", _samples(records))
    cells = connection.execute(
        """
        select position, (list_position($genes, gene) - 1)::smallint as gene, status = 'mutated' as is_mutated
        from gene_status inner join given_samples using (study_id, sample_id)
        where gene in (select unnest($genes::varchar[])) and status != 'not_profiled'
        """,
        {"genes": list(genes)},
    ).fetchnumpy()
    connection.unregister("given_samples")
    is_mutated = np.zeros((len(genes), len(records)), dtype=bool)
    is_unknown = np.ones_like(is_mutated)
    is_mutated[cells["gene"], cells["position"]] = cells["is_mutated"]
    is_unknown[cells["gene"], cells["position"]] = False
    columns = map(pd.arrays.BooleanArray, is_mutated, is_unknown)
    return pd.DataFrame(dict(zip(genes, columns, strict=True)), index=records.index)


def _samples(records: pd.DataFrame) -> pd.DataFrame:
    samples = records[["study_id", "sample_id"]].astype("str")
    return samples.assign(position=np.arange(len(records), dtype=np.int32))
