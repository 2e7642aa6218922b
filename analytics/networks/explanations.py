"""What lies behind a prediction: the other unknowns, its uncertainty, and each finding's part in it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp, softmax

from oncohort.analytics.networks.encoding import distinct_rows
from oncohort.analytics.networks.inference import Network, Table
from oncohort.analytics.stats.shapley import shapley_values

N_DRAWS = 4000


def feature_posterior(network: Network, codes: NDArray[np.int32], feature: int) -> Table:
    """The probability of each state of the feature, in each row, given the row's other features."""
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


def class_contributions(network: Network, codes: NDArray[np.int32], label: int) -> Table:
    """By row and feature: the Shapley value of that finding, in a class's log odds."""

    def log_odds(supposed: NDArray[np.int32]) -> Table:
        log_joint = network.log_joint(supposed)
        return log_joint[:, label] - logsumexp(np.delete(log_joint, label, axis=1), axis=1)

    distinct, position = distinct_rows(codes)
    return np.reshape([shapley_values(log_odds, findings) for findings in distinct], distinct.shape)[position]
