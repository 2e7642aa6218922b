"""Whether groups differ in a number or a category, and whether two numbers go together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.metrics import Z_95, Estimate, placements

N_DRAWS = 9999
#: As in R, smaller samples without ties get the exact distribution of a rank test.
_MIN_FOR_NORMAL = 50


class Test(NamedTuple):
    name: str
    p: float


def compare_counts(counts: NDArray[np.integer]) -> Test | None:
    """Of a table of two categories. None unless two of its rows and two of its columns have a count."""
    table = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(table.shape) < 2:
        return None
    if table.shape == (2, 2):
        return Test("Fisher's exact", stats.fisher_exact(table).pvalue)
    chi_square, p, _, expected = stats.chi2_contingency(table)
    if expected.min() >= 5:
        return Test("Chi-square", p)
    drawn = stats.random_table(table.sum(axis=1), table.sum(axis=0), seed=0).rvs(N_DRAWS)
    n_as_large = (((drawn - expected) ** 2 / expected).sum(axis=(1, 2)) >= chi_square - 1e-9).sum()
    return Test("Chi-square, simulated", (n_as_large + 1) / (N_DRAWS + 1))


def compare_ranks(samples: Sequence[Floats]) -> Test | None:
    """As R's `wilcox.test` for two samples and `kruskal.test` for more. None "
    "if there is nothing to compare."""
    samples = [sample for sample in samples if len(sample)]
    if len(samples) < 2 or not np.ptp(values := np.concatenate(samples)):
        return None
    if len(samples) > 2:
        return Test("Kruskal-Wallis", stats.kruskal(*samples).pvalue)
    is_exact = max(map(len, samples)) < _MIN_FOR_NORMAL and len(np.unique(values)) == len(values)
    found = stats.mannwhitneyu(*samples, method="exact" if is_exact else "asymptotic")
    return Test("Wilcoxon rank-sum", found.pvalue)


def compare_pairs(differences: Floats) -> Test | None:
    """As R's paired `wilcox.test`. None if no pair differs."""
    if not differences.any():
        return None
    sizes = np.abs(differences)
    is_exact = len(sizes) < _MIN_FOR_NORMAL and sizes.all() and len(np.unique(sizes)) == len(sizes)
    found = stats.wilcoxon(differences, correction=True, method="exact" if is_exact else "approx")
    return Test("Wilcoxon signed-rank", found.pvalue)


def compare_areas(outcome: NDArray[np.bool_], score: Floats, other: Floats) -> float:
    """The p-value of DeLong's test that two scores of the same persons have the same AUC."""
    gaps = list(map(np.subtract, placements(outcome, score), placements(outcome, other)))
    error = np.sqrt(sum(each.var(ddof=1) / len(each) for each in gaps))
    return float(2 * stats.norm.sf(abs(gaps[0].mean()) / error) if error else not gaps[0].any())


def median(values: Floats) -> Estimate:
    """With the two values that enclose the true median at least 95% of the time. Under six have none."""
    ordered, rank = np.sort(values), int(stats.binom.ppf(0.025, len(values), 0.5))
    lower, upper = (ordered[rank - 1], ordered[-rank]) if rank else (np.nan, np.nan)
    return Estimate(float(np.median(ordered)), float(lower), float(upper))


def correlation(x: Floats, y: Floats, *, of_ranks: bool) -> tuple[Estimate, float]:
    """Spearman's or Pearson's, of four or more pairs, with the p-value of its t-test.

    The interval is Fisher's, for ranks with the variance of Bonett and Wright (Psychometrika 65, 2000).
    """
    r, p = stats.spearmanr(x, y) if of_ranks else stats.pearsonr(x, y)
    margin = Z_95 * np.sqrt((1 + of_ranks * r**2 / 2) / (len(x) - 3))
    with np.errstate(divide="ignore"):
        lower, upper = np.tanh(np.arctanh(r) + np.array([-margin, margin]))
    return Estimate(float(r), float(lower), float(upper)), float(p)
