"""Scores of 50 gene sets in 1,000 samples of 20,000 genes, from the warehouse to a table, beside pandas."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from benchmarks.measure import Result, seconds
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.storage.warehouse import open_read_only

N_SAMPLES, N_GENES, N_SETS, N_IN_SET = 1000, 20_000, 50, 150

# The sets are as large as the hallmarks. The values are in no order that would help.
_MARTS = f"""
    create table patient_records as
        select 'study' as study_id, 'P' || n as patient_id, patient_id as person_id,
            patient_id as split_group, patient_id || '-T' as sample_id, 'nsclc' as cancer_type,
            true as is_simulated, true as durable_benefit, 1.0 as follow_up_months
        from range({N_SAMPLES}) as numbers (n);
    create table expression_features as
        select 'study' as study_id, 'G' || n as gene from range({N_GENES}) as numbers (n);
    create table expression as
        select study_id, sample_id, gene, hash(sample_id || gene) % 150000 / 10000 as value
        from expression_features inner join patient_records using (study_id);
    create table expression_scales as select 'study' as study_id;
    create table gene_sets as
        select distinct 'drawn' as collection, 'SET' || n % {N_SETS} as gene_set,
            'G' || hash(n) % {N_GENES} as gene
        from range({N_SETS * N_IN_SET}) as numbers (n);
    create table reference_versions (collection text, origin text, version text, credit text);
    create table clinical_attributes (
        study_id text, patient_id text, sample_id text, attribute text, value text
    );
    create table study_overlaps (study_id text, other_study_id text);
    create table study_pairs (study_id text, other_study_id text, checked_by text);
"""


def run(folder: Path) -> Iterator[Result]:
    with duckdb.connect(folder / "marts.duckdb") as connection:
        connection.execute(_MARTS)
    with open_read_only(folder / "marts.duckdb") as connection:
        everyone = Exploration(connection)
        for method in ("zscore", "rank"):
            score = partial(everyone.scores, "drawn", method=method)
            found = score().table.pivot(index="sample_id", columns="gene_set", values="score")
            expected: list[pd.DataFrame] = []
            baseline = seconds(lambda: expected.append(_with_pandas(connection, method)))  # noqa: B023
            np.testing.assert_allclose(found, expected[0].reindex_like(found), atol=1e-9)
            task = f"{N_SETS} gene sets by {method}, {N_SAMPLES:,} samples of {N_GENES:,} genes"
            yield Result(task, seconds(score, repeats=3), 2, f"The same values with pandas: {baseline:.1f} s")


def _with_pandas(connection: duckdb.DuckDBPyConnection, method: str) -> pd.DataFrame:
    """As a notebook would: read the genes that are needed, pivot, and average each set's columns."""
    needed = "expression" if method == "rank" else "expression semi join gene_sets using (gene)"
    rows = connection.sql(f"select sample_id, gene, value from {needed}").to_arrow_table().to_pandas()
    values = rows.pivot(index="sample_id", columns="gene", values="value")
    sets = connection.sql("select gene_set, list(gene) from gene_sets group by all").fetchall()
    if method == "zscore":
        z = (values - values.mean()) / values.std()
        return pd.DataFrame({name: z[genes].mean(axis=1) for name, genes in sets})
    ranks = values.rank(axis=1)
    return pd.DataFrame(
        {
            name: (ranks[genes].mean(axis=1) - (len(genes) + 1) / 2) / (N_GENES - len(genes)) - 0.5
            for name, genes in sets
        }
    )
