"""Scores of gene sets in a matrix with a row per sample and a column per gene. NaN is not measured."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray
from scipy.sparse import csr_array

from oncohort.analytics.stats import Floats

MIN_TO_STANDARDIZE = 3


def z_scores(values: Floats) -> Floats:
    """Each column in its standard deviations from its mean. NaN if it is constant, or has too few values."""
    is_known = ~np.isnan(values)
    n = is_known.sum(axis=0)
    varies = np.fmax.reduce(values, initial=-np.inf) > np.fmin.reduce(values, initial=np.inf)
    n = np.where(varies & (n >= MIN_TO_STANDARDIZE), n, np.nan)
    centred = values - values.sum(axis=0, where=is_known) / n
    return centred / np.sqrt(np.square(centred).sum(axis=0, where=is_known) / (n - 1))


def ranks_in_rows(values: Floats, columns: NDArray[np.intp]) -> Floats:
    """The rank from 1 of some columns among all the known values of their row. Ties share their mean rank."""
    with ThreadPoolExecutor(cpu_count()) as pool:
        return np.array(list(pool.map(lambda row: _ranks_among(row, row[columns]), values)))


def _ranks_among(row: Floats, wanted: Floats) -> Floats:
    order = np.argsort(wanted)  # A search for values in order is several times faster.
    ordered, wanted = np.sort(row), wanted[order]
    below = ordered.searchsorted(wanted)
    up_to = below + 1
    is_tied = ordered.take(up_to, mode="clip") == wanted
    up_to[is_tied] = ordered.searchsorted(wanted[is_tied], "right")
    ranks = np.empty(len(wanted))
    ranks[order] = np.where(np.isnan(wanted), np.nan, (below + up_to + 1) / 2)
    return ranks


def set_means(values: Floats, members: csr_array) -> tuple[Floats, Floats]:
    """Each sample's mean over each set, and the number of genes in it. `members` has a row per set."""
    is_known = ~np.isnan(values)
    n_found = (members @ is_known.T.astype(float)).T
    return (members @ np.where(is_known, values, 0).T).T / np.where(n_found, n_found, np.nan), n_found


def singscores(mean_ranks: Floats, n_found: Floats, n_ranked: NDArray[np.intp]) -> Floats:
    """Mean ranks on a scale from -0.5, the lowest possible, to 0.5 (Foroutan et al. 2018)."""
    n_others = n_ranked[:, None] - n_found
    return (mean_ranks - (n_found + 1) / 2) / np.where(n_others, n_others, np.nan) - 0.5
