"""Gene sets whose genes differ between groups more than the other genes do.

The test is CAMERA (Wu and Smyth 2012). Tests that shuffle genes, as preranked GSEA does, take a set's genes
for independent, and so find sets that are merely co-expressed.
"""

from collections.abc import Sequence
from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.stats import norm
from scipy.stats import t as student

from oncohort.analytics.comparison.groups import Contrast
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.multiple_tests import with_q_values
from oncohort.analytics.variables.scores.expression import membership
from oncohort.analytics.variables.scores.gene_sets import GeneSet
from oncohort.analytics.variables.scores.matrix import batches

#: The tested genes that a set needs, inside it and outside.
MIN_GENES = 5
N_LEADING = 10


def gene_set_enrichment(
    connection: duckdb.DuckDBPyConnection,
    contrast: Contrast,
    sets: Sequence[GeneSet],
    *,
    correlation: float | None = None,
    min_genes: int = MIN_GENES,
) -> pd.DataFrame:
    """A row for each set that has enough genes in a result of `expression_differences`, sorted by p.

    Each gene's test becomes a z-statistic. A set's `difference`, with `lower` and `upper`, is its genes' mean
    z less that of the other genes. The variance allows for the mean `correlation` of its genes within groups,
    which is estimated unless it is given. `leading_genes` are those that go furthest in the set's direction.
    """
    if correlation is not None and not (isinstance(correlation, int | float) and 0 <= correlation < 1):
        raise OncohortError(f"`correlation` must be from 0 to below 1, not {correlation!r}.")
    tests = contrast.genes.dropna(subset="p").set_index("gene")
    z = np.sign(tests["difference"]) * norm.isf(tests["p"].clip(lower=1e-300) / 2)
    tested, fewest = set(z.index), max(min_genes, 2)
    found = {each: replace(each, genes=tuple(gene for gene in each.genes if gene in tested)) for each in sets}
    found = {each: part for each, part in found.items() if fewest <= len(part.genes) <= len(z) - fewest}
    if not found:
        raise OncohortError(
            f"No gene set has {fewest} of the {len(z):,} tested genes, and as many outside it."
        )
    genes, members = membership(list(found.values()))
    n_in, n_all = members.sum(axis=1), len(z)
    n_out, degrees_of_freedom = n_all - n_in, n_all - 2
    if correlation is None:
        residuals, residual_freedom = _residuals(connection, contrast.persons, genes)
        correlations = _mean_correlations(residuals, members)
        degrees_of_freedom = min(degrees_of_freedom, residual_freedom)
    else:
        correlations = np.full(len(found), correlation)
    difference = n_all / n_out * (members @ z[genes].to_numpy() / n_in - z.mean())
    pooled_variance = ((n_all - 1) * z.var() - difference**2 * n_in * n_out / n_all) / (n_all - 2)
    inflation = 1 + (n_in - 1) * correlations.clip(min=0)
    error = np.sqrt(pooled_variance * (inflation / n_in + 1 / n_out))
    margin, by_gene = student.ppf(0.975, degrees_of_freedom) * error, z.to_dict()
    columns = {
        "gene_set": [each.name for each in found],
        "difference": difference,
        "lower": difference - margin,
        "upper": difference + margin,
        "p": 2 * student.sf(np.abs(difference) / error, degrees_of_freedom),
        "n_genes": [len(each.genes) for each in found],
        "n_genes_found": n_in.astype(int),
        "correlation": correlations,
        "leading_genes": [
            " ".join(sorted(part.genes, key=by_gene.__getitem__, reverse=bool(is_up))[:N_LEADING])
            for part, is_up in zip(found.values(), difference > 0, strict=True)
        ],
    }
    return with_q_values(pd.DataFrame(columns))


def _residuals(
    connection: duckdb.DuckDBPyConnection, persons: pd.DataFrame, genes: pd.Index
) -> tuple[Floats, int]:
    """Values less the mean of their side and batch, on one scale; and their degrees of freedom."""
    parts, n_means = [], 0
    for batch in batches(connection, persons):
        rows = persons[batch.holds(persons)]
        values = pd.DataFrame(batch.values(connection, pd.Index(rows["sample_id"]), genes))
        left = values - values.groupby(rows["side"].to_numpy()).transform("mean")
        parts.append((left / left.std()).fillna(0).to_numpy())
        n_means += rows["side"].nunique()
    return np.concatenate(parts), sum(map(len, parts)) - n_means


def _mean_correlations(residuals: Floats, members: csr_array) -> Floats:
    """Over all pairs of each set's genes, from the length of the sum of their unit vectors."""
    units = residuals / np.linalg.norm(residuals, axis=0).clip(min=1e-12)
    n = members.sum(axis=1)
    return (np.square(members @ units.T).sum(axis=1) - n) / (n * (n - 1))
