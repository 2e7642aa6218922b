"""Measures of a prediction, each with its 95% interval."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import norm, rankdata

Z_95 = float(norm.ppf(0.975))


class Estimate(NamedTuple):
    value: float
    lower: float
    upper: float


def auc(outcome: ArrayLike, score: ArrayLike) -> Estimate:
    """The area under the ROC curve, with the interval of DeLong et al. (Biometrics 44, 1988).

    Ties count a half. Each class needs at least two patients.
    """
    is_positive, scores = np.asarray(outcome, dtype=bool), np.asarray(score, dtype=float)
    positives, negatives = scores[is_positive], scores[~is_positive]
    # A rank among all, less the rank within one's class, counts those of the other class who score lower.
    ranks = rankdata(scores)
    of_positives = (ranks[is_positive] - rankdata(positives)) / len(negatives)
    of_negatives = (ranks[~is_positive] - rankdata(negatives)) / len(positives)
    variance = of_positives.var(ddof=1) / len(positives) + of_negatives.var(ddof=1) / len(negatives)
    return _within_zero_and_one(of_positives.mean(), variance)


def brier(outcome: ArrayLike, probability: ArrayLike) -> Estimate:
    """The mean squared error of the probabilities, with a normal interval."""
    errors = (np.asarray(probability, dtype=float) - np.asarray(outcome, dtype=float)) ** 2
    return _within_zero_and_one(errors.mean(), errors.var(ddof=1) / len(errors))


def _within_zero_and_one(value: float, variance: float) -> Estimate:
    margin = Z_95 * variance**0.5
    return Estimate(float(value), float(max(value - margin, 0)), float(min(value + margin, 1)))
