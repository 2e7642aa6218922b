"""Every gene against survival: a log-rank test each, among the persons who were profiled for it."""

from dataclasses import dataclass

import duckdb
import numpy as np
import pandas as pd
from scipy.sparse import csc_array
from scipy.stats import chi2

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.genomics.matrix import MutationMatrix, mutation_matrix
from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.metrics import Z_95
from oncohort.analytics.stats.multiple_tests import with_q_values
from oncohort.analytics.survival.cautions import follow_up_cautions
from oncohort.analytics.survival.clock import Clock, Entry
from oncohort.analytics.survival.follow_up import RiskSets
from oncohort.analytics.text.display import Shown
from oncohort.analytics.text.wording import counted, plain
from oncohort.analytics.variables.persons import EVERYONE, SEQUENCED, followed_persons

MIN_MUTATED = 10
_COLUMNS = ["gene", "n_mutated", "n_profiled", "n_events", "expected", "hazard_ratio", "lower", "upper", "p"]


@dataclass(frozen=True, eq=False, repr=False)
class GeneScreen(Shown):
    """The result of `screen_genes`."""

    endpoint: str
    #: By p: `gene`, `n_mutated`, `n_profiled`, the mutated persons' `n_events` and the number `expected`,
    #: `hazard_ratio` (the groups' observed over expected), its `lower` and `upper`, `p` and `q`.
    genes: pd.DataFrame
    #: Genes that are mutated in someone, but with too few persons on one side to test.
    n_untested: int
    n_persons: int
    is_stratified: bool
    is_simulated: bool
    exclusions: dict[str, int]
    warnings: list[str]

    def _heading(self) -> str:
        return f"Mutations and {plain(self.endpoint).lower()}: {counted(self.n_persons, 'person')}"

    def _rows(self) -> pd.DataFrame:
        return self.genes


def screen_genes(
    connection: duckdb.DuckDBPyConnection,
    endpoint: str,
    *,
    cohort: Cohort = EVERYONE,
    min_mutated: int = MIN_MUTATED,
    stratify_by_study: bool = True,
    start: str | None = None,
    entry: Entry | str | None = None,
    landmark: float | None = None,
) -> GeneScreen:
    """Test each gene that has at least `min_mutated` mutated persons, and as many wild type.

    The other arguments are those of `analyze_survival`, whose log-rank tests these equal.
    """
    clock = Clock(endpoint, start, entry, landmark)
    followed = followed_persons(connection, cohort, endpoint, [*clock.moments, SEQUENCED])
    persons = clock.at_risk(connection, followed).sequenced()
    records = persons.records
    matrix = mutation_matrix(connection, records)
    counts = matrix.frequencies().query("n_mutated > 0")
    tested = counts[
        np.minimum(counts["n_mutated"], counts["n_profiled"] - counts["n_mutated"]) >= max(min_mutated, 1)
    ]
    genes = pd.DataFrame(columns=_COLUMNS)
    if len(tested):
        strata = records["study_id"] if stratify_by_study else None
        sets = RiskSets(records["months"], records["event"], records["entry"], strata)
        genes = tested.assign(**_tests(*_log_rank_sums(sets, matrix.of(tested["gene"]))))
    return GeneScreen(
        endpoint=endpoint,
        genes=with_q_values(genes),
        n_untested=len(counts) - len(tested),
        n_persons=len(records),
        is_stratified=stratify_by_study and records["study_id"].nunique() > 1,
        is_simulated=bool(records["is_simulated"].any()),
        exclusions=persons.exclusions,
        warnings=[*follow_up_cautions(connection, cohort, records), *clock.cautions(records)],
    )


def _log_rank_sums(sets: RiskSets, matrix: MutationMatrix) -> Floats:
    """By gene: events among the profiled; events among the mutated, their expectation and variance."""
    shape = len(sets) + 1, len(matrix.coverage)
    leaving, entering, failing = (
        csc_array((weights.astype(float), (at, matrix.assay)), shape)
        for at, weights in [
            (sets.stop, sets.stop >= 0),
            (sets.start, sets.start >= 0),
            (sets.stop, sets.event),
        ]
    )
    change = entering - leaving
    sums = np.empty((4, len(matrix.genes)))
    sums[1] = sets.event @ matrix.mutated
    # Genes that the same assays cover have the same risk sets.
    patterns, pattern_of_gene = np.unique(matrix.coverage, axis=1, return_inverse=True)
    for number, is_covered in enumerate(patterns.T):
        genes = np.flatnonzero(pattern_of_gene == number)
        n, d = np.cumsum(change @ is_covered)[:-1], (failing @ is_covered)[1:]
        sums[0, genes] = d.sum()
        sums[2:, genes] = _expected_and_variance(sets, n, d, matrix.mutated[:, genes])
    return sums


def _expected_and_variance(sets: RiskSets, n: Floats, d: Floats, mutated: csc_array) -> Floats:
    """The number of mutated at risk changes only when one comes or goes, so the sums run over those steps."""
    weight = d * (n - d) / np.maximum(n**2 * (n - 1), 1)
    running = np.cumsum(np.pad([d / np.maximum(n, 1), weight * n, weight], [(0, 0), (1, 0)]), axis=1)
    # A step's gene, position and direction are packed into one number, which sorts fastest.
    width = len(sets) + 1
    offset = np.repeat(np.arange(mutated.shape[1]) * width, np.diff(mutated.indptr))
    comes, goes = (2 * (offset + at[mutated.indices]) for at in (sets.start, sets.stop))
    steps = np.sort(np.concatenate([comes, goes + 1]))
    gene, position = np.divmod(steps >> 1, width)
    # Everyone who comes also goes, so the count is back at zero where the next gene starts.
    at_risk = np.cumsum(1 - 2 * (steps[:-1] & 1))
    hazard, linear, square = (np.diff(sums[position]) for sums in running)
    terms = at_risk * hazard, at_risk * (linear - at_risk * square)
    return np.array([np.bincount(gene[:-1], term, mutated.shape[1]) for term in terms])


def _tests(total: Floats, observed: Floats, expected: Floats, variance: Floats) -> dict[str, Floats]:
    variance = np.where(variance > 1e-9, variance, np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = (observed / expected) / ((total - observed) / (total - expected))
        margin = np.exp(Z_95 * np.sqrt(1 / observed + 1 / (total - observed)))
    ratio[np.isnan(variance)] = np.nan
    margin[np.isinf(margin)] = np.nan
    return {
        "n_events": observed,
        "expected": expected,
        "hazard_ratio": ratio,
        "lower": ratio / margin,
        "upper": ratio * margin,
        "p": chi2.sf((observed - expected) ** 2 / variance, 1),
    }
