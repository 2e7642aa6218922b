"""The survival screen from a warehouse, and a Cox model, beside statsmodels on the same persons."""

from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import survdiff

from benchmarks.measure import Result, seconds
from oncohort.analytics.genomics.matrix import mutation_matrix
from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.analytics.survival import analyze_survival, cox_regression, screen_genes

N_PERSONS, N_GENES = 10_000, 500

# Five studies and four nested panels, with about 25 mutated genes a person. Times are to the day.
_MARTS = f"""
    create macro draw(n, what) as (hash(n, what) % 1000003) / 1000003;
    create table patient_records as
        select 'study' || n % 5 as study_id, 'P' || n as patient_id, patient_id as person_id,
            patient_id as split_group, patient_id || '-T' as sample_id, 'PANEL' || n % 4 as panel_id,
            true as is_sequenced, true as is_simulated, 'nsclc' as cancer_type,
            30 + 58 * draw(n, 1) as age_years, 20 * draw(n, 2) ^ 2 as tmb_per_mb
        from range({N_PERSONS}) as numbers (n);
    create table survival as
        select study_id, patient_id, 'OS' as endpoint, 'diagnosis' as time_origin,
            ceil(-900 * ln(1 - draw(patient_id, 3))) / 30.4375 as months, draw(patient_id, 4) < 0.6 as event
        from patient_records;
    create table genes as select 'G' || n as gene, n from range({N_GENES}) as numbers (n);
    create table unread_genes (study_id text, sample_id text, gene text);
    create table panel_genes as
        select distinct study_id, panel_id, gene from patient_records, genes
        where n < {N_GENES} - 50 * panel_id[-1]::int;
    create table mutations as
        select study_id, sample_id, gene, true as is_counted
        from patient_records join panel_genes using (study_id, panel_id) join genes using (gene)
        where draw(sample_id || gene, 5) < 0.6 / sqrt(1 + n);
    create table study_overlaps (study_id text, other_study_id text);
    create table study_pairs (study_id text, other_study_id text, checked_by text);
"""


def run(folder: Path) -> Iterator[Result]:
    with duckdb.connect(folder / "marts.duckdb") as connection:
        connection.execute(_MARTS)
    with open_read_only(folder / "marts.duckdb") as connection:
        persons = analyze_survival(connection, "OS").persons
        matrix = mutation_matrix(connection, persons)
        found = screen_genes(connection, "OS").genes.set_index("gene")["p"]
        ours = seconds(lambda: screen_genes(connection, "OS"), repeats=5)
    months, event, study = (
        persons["months"].to_numpy(),
        persons["event"].to_numpy(),
        persons["study_id"].factorize()[0],
    )
    mutated, profiled, expected = matrix.mutated.toarray().T, matrix.coverage[matrix.assay].T, []

    def gene_by_gene() -> None:
        for status, kept in zip(mutated, profiled, strict=True):
            expected.append(survdiff(months[kept], event[kept], status[kept], strata=study[kept])[1])

    peer = f"statsmodels' `survdiff` per gene, on ready arrays: {seconds(gene_by_gene):.2f} s"
    np.testing.assert_allclose(found[matrix.genes], expected, atol=1e-9)
    yield Result(f"Survival screen, {N_GENES} genes on {N_PERSONS:,} patients", ours, 2, peer)

    covariates = persons[["age_years", "tmb_per_mb"]].astype(float)
    ours = seconds(lambda: cox_regression(months, event, covariates, strata=study), repeats=5)
    theirs = seconds(lambda: PHReg(months, covariates, event, strata=study, ties="efron").fit())
    peer = f"statsmodels' `PHReg`, without the check: {theirs:.2f} s"
    yield Result(f"Cox model and its check, {N_PERSONS:,} patients", ours, 0.5, peer)
