"""Tests of many two-by-two tables at once. A table is [[a, b], [c, d]], and its odds ratio ad / bc."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import gammaln
from scipy.stats import chi2

from oncohort.analytics.stats.metrics import Z_95

Counts = NDArray[np.int64]


def association(a: Counts, b: Counts, c: Counts, d: Counts) -> pd.DataFrame:
    """`odds_ratio`, `lower`, `upper` and `p` of cells with a row per stratum and a column per table.

    A table that only one stratum informs gets Fisher's exact test, and any other Mantel and Haenszel's.
    One that none informs gets NaN.
    """
    is_informative = np.minimum.reduce([a + b, c + d, a + c, b + d]) > 0
    cells = np.array([a, b, c, d]) * is_informative
    n_strata = is_informative.sum(axis=0)
    found = np.full((3, len(n_strata)), np.nan)
    found[:, n_strata == 1] = _in_one_stratum(cells.sum(axis=1)[:, n_strata == 1])
    found[:, n_strata > 1] = _across_strata(cells[:, :, n_strata > 1].astype(float))
    ratio, error, p = found
    margin = np.exp(Z_95 * error)
    return pd.DataFrame({"odds_ratio": ratio, "lower": ratio / margin, "upper": ratio * margin, "p": p})


def fisher_exact(a: Counts, b: Counts, c: Counts, d: Counts) -> NDArray[np.float64]:
    """Two-sided: the probability of all tables with these margins that are no more likely."""
    least, most = a - np.minimum(a, d), a + np.minimum(b, c)
    n_possible = most - least + 1
    table = np.repeat(np.arange(len(a)), n_possible)
    shift = np.arange(len(table)) - (np.cumsum(n_possible) - n_possible + a - least)[table]
    log_factorial = gammaln(np.arange((a + b + c + d).max(initial=0) + 1) + 1)
    margins = log_factorial[[a + b, c + d, a + c, b + d]].sum(axis=0) - log_factorial[a + b + c + d]
    observed = margins - log_factorial[[a, b, c, d]].sum(axis=0)
    possible = margins[table]
    for cell, sign in [(a, 1), (b, -1), (c, -1), (d, 1)]:
        possible -= log_factorial[cell[table] + sign * shift]
    return np.minimum(np.bincount(table, np.exp(possible) * (possible <= observed[table] + 1e-7), len(a)), 1)


def _in_one_stratum(cells: Counts) -> NDArray[np.float64]:
    """Woolf's standard error. A table with an empty cell gets a half in each, so its ratio is finite."""
    a, b, c, d = filled = cells + 0.5 * (cells == 0).any(axis=0)
    return np.array([a * d / (b * c), np.sqrt((1 / filled).sum(axis=0)), fisher_exact(*cells)])


def _across_strata(cells: NDArray[np.float64]) -> NDArray[np.float64]:
    """Mantel-Haenszel with continuity correction, and the standard error of Robins, Breslow and Greenland."""
    a, b, c, d = cells
    n = np.maximum(a + b + c + d, 2)
    excess = np.abs((a - (a + b) * (a + c) / n).sum(axis=0))
    variance = ((a + b) * (c + d) * (a + c) * (b + d) / (n**2 * (n - 1))).sum(axis=0)
    p = chi2.sf((excess - 0.5 * (excess >= 0.5)) ** 2 / variance, 1)
    # A ratio of zero or infinity gets the half per cell, shared among the strata by their size.
    is_unbounded = ((a * d).sum(axis=0) == 0) | ((b * c).sum(axis=0) == 0)
    a, b, c, d = cells + 0.5 * is_unbounded * cells.sum(axis=0) / cells.sum(axis=(0, 1))
    n = np.maximum(a + b + c + d, 2)
    with_, against, diagonal = a * d / n, b * c / n, (a + d) / n
    top, bottom = with_.sum(axis=0), against.sum(axis=0)
    terms = (diagonal / top + (1 - diagonal) / bottom) * (with_ / top + against / bottom) / 2
    return np.array([top / bottom, np.sqrt(terms.sum(axis=0)), p])
