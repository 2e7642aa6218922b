"""Scores of gene sets in the index sample."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import duckdb
import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from oncohort.analytics.cohorts import Filter
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.set_scores import ranks_in_rows, set_means, singscores, z_scores
from oncohort.analytics.text.wording import counted, some_of
from oncohort.analytics.variables.reading import Reading
from oncohort.analytics.variables.scores.gene_sets import GeneSet, find_gene_set
from oncohort.analytics.variables.scores.matrix import Batch, batches
from oncohort.analytics.variables.variable import Variable

Method: TypeAlias = Literal["zscore", "rank"]
#: What each method is called before the colon of a name.
PREFIXES: dict[Method, str] = {"zscore": "score", "rank": "rank_score"}
METHODS = {
    "zscore": "the mean of its genes' z-scores, each among all the index samples of the study and platform",
    "rank": "its genes' mean rank among all the genes of the sample, scaled from -0.5 to 0.5 (singscore; "
    "Foroutan et al. 2018)",
}
#: The share of a set's genes that a sample needs.
MIN_FOUND = 0.5
NO_EXPRESSION = "No expression values"
#: Ranks need every gene, so samples are read in parts of about this many values.
_CELLS_AT_ONCE = 25_000_000
#: No logarithm of an expression value is this large.
_LARGEST_LOG = 100


@dataclass(frozen=True, eq=False)
class SetScores:
    """The result of `score_sets`."""

    sets: Sequence[GeneSet]
    method: Method
    #: On the records' index, with a column per set: the scores, and the genes that each rests on.
    values: pd.DataFrame
    n_found: pd.DataFrame
    #: Each record's batch, by name. Null without expression values.
    batch: pd.Series
    #: By batch, the sets' genes that have a usable value in any sample.
    found: dict[str, set[str]]
    #: The batches whose values look as if no logarithm was taken.
    unlogged: list[str]

    def missing(self, gene_set: GeneSet, batch: str) -> list[str]:
        return [gene for gene in gene_set.genes if gene not in self.found[batch]]

    def cautions(self, records: pd.DataFrame) -> Iterator[str]:
        """About the scales of these records."""
        names = sorted(self.batch[records.index].dropna().unique())
        if unlogged := [name for name in names if name in self.unlogged]:
            yield (
                f"The values of {some_of(unlogged)} seem not to be logarithms, so a few high ones decide a "
                "z-score. Use the rank score, or set `log2 = true` for a table of your own."
            )
        if len(names) > 1 and self.method == "rank":
            yield f"Ranks depend on the genes measured, so stratify by study: {some_of(names)} are pooled."
        elif len(names) > 1:
            yield f"Scores are centred in each of {some_of(names)}, so no difference between those shows."


def score_sets(
    connection: duckdb.DuckDBPyConnection,
    records: pd.DataFrame,
    sets: Sequence[GeneSet],
    method: Method = "zscore",
    min_found: float = MIN_FOUND,
) -> SetScores:
    """A record's score does not depend on which other records are asked for."""
    _check(method, min_found)
    genes, members = membership(sets)
    scores, n_found = np.full((len(records), len(sets)), np.nan), np.zeros((len(records), len(sets)))
    batch_names = pd.Series(index=records.index, dtype="str")
    found: dict[str, set[str]] = {}
    unlogged = []
    for batch in batches(connection, records):
        rows = np.flatnonzero(batch.holds(records))
        samples = pd.Index(records["sample_id"].iloc[rows])
        if method == "rank":
            by_gene, n_measured = _ranks(connection, batch, samples, genes)
        else:
            values = batch.values(connection, batch.samples, genes)
            if np.fmax.reduce(values, axis=None) > _LARGEST_LOG:
                unlogged.append(batch.name)
            wanted = batch.samples.get_indexer(samples)
            by_gene, n_measured = z_scores(values)[wanted], (~np.isnan(values)).sum(axis=1)[wanted]
        means, n_found[rows] = set_means(by_gene, members)
        scores[rows] = singscores(means, n_found[rows], n_measured) if method == "rank" else means
        found[batch.name] = set(genes[~np.isnan(by_gene).all(axis=0)])
        # If no gene of the sets is there, nothing tells which samples have values of other genes.
        batch_names.iloc[rows[n_measured > 0] if n_measured.any() else rows] = batch.name
    scores[n_found / members.sum(axis=1) < min_found] = np.nan
    names = [each.name for each in sets]
    values_by_set, n_by_set = (
        pd.DataFrame(each, records.index, names) for each in (scores, n_found.astype(int))
    )
    return SetScores(sets, method, values_by_set, n_by_set, batch_names, found, unlogged)


def membership(sets: Sequence[GeneSet]) -> tuple[pd.Index, csr_array]:
    """The genes of all the sets, and a row per set that is 1 for its own."""
    columns, genes = pd.factorize(pd.Index([gene for each in sets for gene in each.genes], dtype="str"))
    starts = np.cumsum([0, *(len(each.genes) for each in sets)])
    return pd.Index(genes), csr_array((np.ones(len(columns)), columns, starts), (len(sets), len(genes)))


def _ranks(
    connection: duckdb.DuckDBPyConnection, batch: Batch, samples: pd.Index, genes: pd.Index
) -> tuple[Floats, np.ndarray]:
    """The genes' ranks in each sample, and the number of genes that were ranked in it."""
    all_genes = genes.append(batch.genes(connection).difference(genes))
    step = max(1, _CELLS_AT_ONCE // len(all_genes))
    ranks, n_ranked = [], []
    for start in range(0, len(samples), step):
        values = batch.values(connection, samples[start : start + step], all_genes)
        ranks.append(ranks_in_rows(values, np.arange(len(genes))))
        n_ranked.append((~np.isnan(values)).sum(axis=1))
    return np.concatenate(ranks), np.concatenate(n_ranked)


def _check(method: str, min_found: float) -> None:
    if method not in METHODS:
        raise OncohortError(f"A score's method is {' or '.join(map(repr, METHODS))}, not '{method}'.")
    if not (isinstance(min_found, int | float) and 0 <= min_found <= 1):
        raise OncohortError(f"`min_found` is a share of a set's genes from 0 to 1, not {min_found!r}.")


@dataclass(frozen=True)
class ByScore(Variable):
    """A gene set's expression in the index sample, as one number.

    Args:
        gene_set: The name of a set, or a list of genes.
        method: "zscore" for the mean z-score, or "rank" for the mean rank within the sample.
        min_found: The share of the genes that a sample needs values of.
        name: What to call a list of genes.
    """

    gene_set: tuple[str, ...]
    method: Method = "zscore"
    min_found: float = MIN_FOUND
    name: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        _check(self.method, self.min_found)
        if not self.gene_set:
            raise OncohortError("A score needs the name of a gene set, or a list of genes.")

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        gene_set = find_gene_set(connection, self.gene_set, self.name)
        scores = score_sets(connection, records, [gene_set], self.method, self.min_found)
        label, n_genes = self.name or gene_set.label or gene_set.name, len(gene_set.genes)
        title = f"{label} {PREFIXES[self.method].replace('_', ' ')}"
        n_found = scores.n_found.iloc[:, 0]
        needed = f"of {counted(n_genes, 'gene')} usable, and `min_found` is {self.min_found:g}"
        too_few = f"{title}: " + n_found.astype(str) + f" {needed}"

        def cautions(known: pd.DataFrame) -> Iterator[str]:
            for batch, counts in n_found[known.index].groupby(scores.batch):
                if missing := scores.missing(gene_set, str(batch)):
                    yield (
                        f"{title} rests on {n_genes - len(missing)} of {n_genes} genes in {batch}. "
                        f"Not measured, or constant: {some_of(missing, 8)}."
                    )
                if n_short := int((counts < n_genes - len(missing)).sum()):
                    yield f"{title} rests on fewer genes in {counted(n_short, 'sample')} of {batch}."
            if n_genes == 1:
                yield f"{title} is of the one gene {gene_set.genes[0]}, not of a signature."
            yield from scores.cautions(known)

        listed = f": {', '.join(gene_set.genes)}" if n_genes <= 20 else ""
        return Reading(
            title,
            scores.values.iloc[:, 0],
            why_missing=too_few.where(scores.batch.notna(), NO_EXPRESSION),
            method=f"The score of {gene_set.name} ({counted(n_genes, 'gene')}, {gene_set.credit}{listed}) "
            f"is {METHODS[self.method]}. It needs values of {self.min_found:.0%} of the genes.",
            cautions=(cautions,),
        )

    def describe(self) -> str:
        return self.name or f"{PREFIXES[self.method]}:{some_of(self.gene_set, 4)}"

    def as_filter(self) -> Filter:
        raise OncohortError(f"Say which scores to keep, as in '{self.describe()} > 0'.")
