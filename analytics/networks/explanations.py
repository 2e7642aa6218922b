"""What lies behind a prediction: the other unknowns, its uncertainty, and each finding's part in it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import comb, logsumexp, softmax

from oncohort.analytics.networks.encoding import UNKNOWN, distinct_rows
from oncohort.analytics.networks.inference import Network, Table

N_DRAWS = 4000
#: With more findings than this, Shapley values average N_ORDERS orders and their reverses, not all orders.
MAX_EXACT_FINDINGS = 12
N_ORDERS = 100


def feature_posterior(network: Network, codes: NDArray[np.int32], feature: int) -> Table:
    """By row and state of the feature, given the row's other features."""
    supposed, by_state = codes.copy(order="F"), []
    for state in range(network.counts[feature].shape[-1]):
        supposed[:, feature] = state
        by_state.append(logsumexp(network.log_joint(supposed), axis=1))
    return softmax(by_state, axis=0).T


def class_quantiles(network: Network, codes: NDArray[np.int32], label: int, quantiles: list[float]) -> Table:
    """By row: quantiles of a class's probability, over tables drawn from their Dirichlet posteriors."""
    distinct, position = distinct_rows(codes)
    batches = [network.factors(tables) for tables in _drawn_tables(network)]
    result = np.empty((len(distinct), len(quantiles)))
    for row, findings in enumerate(distinct):
        log_joint = np.hstack([network.eliminate(factors, findings[np.newaxis]) for factors in batches])
        result[row] = np.quantile(softmax(log_joint, axis=0)[label], quantiles)
    return result[position]


def _drawn_tables(network: Network) -> Iterator[list[Table]]:
    # A fixed seed gives a patient the same interval every time.
    random = np.random.default_rng(0)

    def draw(concentration: Table, n_draws: int) -> Table:
        weights, shape = concentration[..., np.newaxis], (*concentration.shape, n_draws)
        # In logs, since a gamma variate of a small shape underflows: G(a) = G(a + 1) U^(1/a).
        log_gamma = np.log(random.gamma(weights + 1, size=shape)) - random.exponential(size=shape) / weights
        return softmax(log_gamma, axis=-2)

    for start in range(0, N_DRAWS, network.rows_at_a_time):
        yield [draw(each, min(network.rows_at_a_time, N_DRAWS - start)) for each in network.concentrations]


def shapley_values(network: Network, codes: NDArray[np.int32], label: int) -> Table:
    """By row and feature: the change in a class's log odds when that finding becomes known.

    It is averaged over the orders in which the row's findings could arrive.
    """
    distinct, position = distinct_rows(codes)
    result = np.zeros(distinct.shape)
    for row, findings in enumerate(distinct):
        known = np.flatnonzero(findings != UNKNOWN)
        if len(known):
            average = _over_all_orders if len(known) <= MAX_EXACT_FINDINGS else _over_sampled_orders
            result[row, known] = average(network, findings, known, label)
    return result[position]


def _over_all_orders(
    network: Network, findings: NDArray[np.int32], known: NDArray[np.intp], label: int
) -> Table:
    subsets, bits = np.arange(2 ** len(known))[:, np.newaxis], 1 << np.arange(len(known))
    is_in = (subsets & bits) > 0
    log_odds = _log_odds(network, findings, known, is_in, label)
    n_others = np.minimum(is_in.sum(axis=1), len(known) - 1)
    return 1 / (len(known) * comb(len(known) - 1, n_others)) @ (log_odds[subsets | bits] - log_odds[subsets])


def _over_sampled_orders(
    network: Network, findings: NDArray[np.int32], known: NDArray[np.intp], label: int
) -> Table:
    turns = np.random.default_rng(0).permuted(np.tile(np.arange(len(known)), (N_ORDERS, 1)), axis=1)
    turns = np.vstack([turns, len(known) - 1 - turns])
    is_in = turns[:, np.newaxis] < np.arange(len(known) + 1)[:, np.newaxis]
    log_odds = _log_odds(network, findings, known, is_in.reshape(-1, len(known)), label)
    return np.take_along_axis(np.diff(log_odds.reshape(len(turns), -1)), turns, axis=1).mean(axis=0)


def _log_odds(
    network: Network,
    findings: NDArray[np.int32],
    known: NDArray[np.intp],
    is_in: NDArray[np.bool_],
    label: int,
) -> Table:
    """For each subset of the findings."""
    codes = np.full((len(is_in), len(findings)), UNKNOWN, dtype=np.int32, order="F")
    codes[:, known] = np.where(is_in, findings[known], UNKNOWN)
    log_joint = network.log_joint(codes)
    return log_joint[:, label] - logsumexp(np.delete(log_joint, label, axis=1), axis=1)
