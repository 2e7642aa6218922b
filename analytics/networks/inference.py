"""Probability tables, and exact inference on a forest of features under one class."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from oncohort.analytics.networks.counts import ROWS_AT_A_TIME, PairCounts
from oncohort.analytics.networks.structure import Forest


def posterior_mean(counts: NDArray[np.int64], imaginary_sample_size: float) -> NDArray[np.float64]:
    """Probabilities along the last axis, with the imaginary sample spread evenly over all cells (BDeu)."""
    smoothed = counts + imaginary_sample_size / counts.size
    return smoothed / smoothed.sum(axis=-1, keepdims=True)


def class_log_posterior(
    codes: NDArray[np.int32], counts: PairCounts, forest: Forest, imaginary_sample_size: float
) -> NDArray[np.float64]:
    """The log probability of each class for each row, with its unknown features summed out."""
    tables = {
        feature: posterior_mean(counts.family(feature, parent), imaginary_sample_size)
        for feature, parent in forest.items()
        if counts.n_states[feature] > 1
    }
    log_joint = np.tile(np.log(posterior_mean(counts.classes, imaginary_sample_size)), (len(codes), 1))
    for start in range(0, len(codes), ROWS_AT_A_TIME):
        rows = slice(start, start + ROWS_AT_A_TIME)
        log_joint[rows] += _log_likelihood(codes[rows], forest, tables).T
    return log_softmax(log_joint, axis=1)


def _log_likelihood(
    codes: NDArray[np.int32], forest: Forest, tables: dict[int, NDArray[np.float64]]
) -> NDArray[np.float64]:
    """Of each row's known features, by class and row: one pass from the leaves to the roots."""
    # By class, a feature's state and row: the log-likelihood of all that is known below that feature.
    # The roots report to None, which has one state.
    below: dict[int | None, NDArray[np.float64]] = {None: np.zeros((1, 1, len(codes)))}
    for feature in reversed(tables):
        table, code = tables[feature], codes[:, feature]
        is_possible = (code == np.arange(table.shape[-1])[:, np.newaxis]) | (code < 0)
        evidence = np.where(is_possible, below.pop(feature, 0.0), -np.inf)
        # Scaled by its largest term, so that the sum cannot underflow.
        largest = evidence.max(axis=-2, keepdims=True)
        message = np.log(table @ np.exp(evidence - largest)) + largest
        below[forest[feature]] = below.get(forest[feature], 0.0) + message
    return below[None][:, 0, :]
