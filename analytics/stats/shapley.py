"""Shapley values, for models that can leave any finding out."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import comb

from oncohort.analytics.stats import Floats

#: The code of a feature whose state is not known.
UNKNOWN = -1
#: With more findings than this, Shapley values average N_ORDERS orders and their reverses, not all orders.
MAX_EXACT_FINDINGS = 12
N_ORDERS = 100

#: Gives the log odds of each row of a matrix.
LogOdds = Callable[[NDArray[Any]], Floats]


def shapley_values(log_odds: LogOdds, findings: NDArray[np.integer]) -> Floats:
    """For each of one row's codes, the change in the log odds when it becomes known.

    It is averaged over the orders in which the findings could arrive. An unknown feature gets 0.
    """
    known, values = np.flatnonzero(findings != UNKNOWN), np.zeros(len(findings))

    def of_subsets(is_in: NDArray[np.bool_]) -> Floats:
        codes = np.full((len(is_in), len(findings)), UNKNOWN, dtype=findings.dtype, order="F")
        codes[:, known] = np.where(is_in, findings[known], UNKNOWN)
        return log_odds(codes)

    if len(known):
        average = _over_all_orders if len(known) <= MAX_EXACT_FINDINGS else _over_sampled_orders
        values[known] = average(of_subsets, len(known))
    return values


def _over_all_orders(of_subsets: LogOdds, n: int) -> Floats:
    subsets, bits = np.arange(2**n)[:, np.newaxis], 1 << np.arange(n)
    is_in = (subsets & bits) > 0
    log_odds, n_others = of_subsets(is_in), np.minimum(is_in.sum(axis=1), n - 1)
    return 1 / (n * comb(n - 1, n_others)) @ (log_odds[subsets | bits] - log_odds[subsets])


def _over_sampled_orders(of_subsets: LogOdds, n: int) -> Floats:
    turns = np.random.default_rng(0).permuted(np.tile(np.arange(n), (N_ORDERS, 1)), axis=1)
    turns = np.vstack([turns, n - 1 - turns])
    is_in = turns[:, np.newaxis] < np.arange(n + 1)[:, np.newaxis]
    log_odds = of_subsets(is_in.reshape(-1, n))
    return np.take_along_axis(np.diff(log_odds.reshape(len(turns), -1)), turns, axis=1).mean(axis=0)
