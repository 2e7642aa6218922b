"""Measures of a prediction, each with its 95% interval."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import logit

from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.regression import posterior_mode

Z_95 = 1.959963984540054


class Estimate(NamedTuple):
    value: float
    lower: float
    upper: float


def auc(outcome: ArrayLike, score: ArrayLike) -> Estimate:
    """The area under the ROC curve, with the interval of DeLong et al. (Biometrics 44, 1988).

    Ties count a half. Each class needs at least two patients.
    """
    of_positives, of_negatives = placements(outcome, score)
    return _normal(of_positives.mean(), _variance_of_mean(of_positives, of_negatives), 0, 1)


def auc_difference(outcome: ArrayLike, score: ArrayLike, other: ArrayLike) -> Estimate:
    """The AUC of one score less that of another on the same patients, with DeLong's paired interval."""
    of_positives, of_negatives = map(np.subtract, placements(outcome, score), placements(outcome, other))
    return _normal(of_positives.mean(), _variance_of_mean(of_positives, of_negatives), -1, 1)


def roc_points(outcome: NDArray[np.bool_], score: Floats) -> Floats:
    """A row of the false and the true positive rate for each threshold, from the highest down."""
    distinct, rank = np.unique(-score, return_inverse=True)
    counts = np.array(
        [np.bincount(rank[side] + 1, minlength=len(distinct) + 1) for side in (~outcome, outcome)]
    )
    return counts.cumsum(axis=1).T / counts.sum(axis=1)


def brier(outcome: ArrayLike, probability: ArrayLike) -> Estimate:
    """The mean squared error of the probabilities, with a normal interval."""
    errors = (np.asarray(probability, dtype=float) - np.asarray(outcome, dtype=float)) ** 2
    return _normal(errors.mean(), _variance_of_mean(errors), 0, 1)


def calibration_slope(outcome: ArrayLike, probability: ArrayLike) -> Estimate:
    """The outcome's logistic regression on the predicted log odds. Under 1, predictions are too extreme."""
    log_odds = logit(np.clip(np.asarray(probability, dtype=float), 1e-6, 1 - 1e-6))
    design = np.column_stack([np.ones(len(log_odds)), log_odds])
    # A prior this wide matters only in keeping the slope finite when the classes are separated.
    weights, covariance = posterior_mode(
        design, np.asarray(outcome, dtype=bool), np.zeros(2), np.full(2, 100.0)
    )
    return _normal(weights[1], covariance[1, 1], -np.inf, np.inf)


def observed_rate(outcome: ArrayLike) -> Estimate:
    """The share of patients with the outcome, with Wilson's interval."""
    outcomes = np.asarray(outcome, dtype=bool)
    rate = outcomes.mean()
    return Estimate(*map(float, (rate, *wilson_interval(rate, len(outcomes)))))


def wilson_interval(share: ArrayLike, n: ArrayLike) -> tuple[Floats, Floats]:
    """The 95% interval of each share of `n` trials (Wilson, JASA 22, 1927)."""
    share, pull = np.asarray(share, float), Z_95**2 / np.asarray(n, float)
    middle, margin = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return np.clip((middle - margin) / (1 + pull), 0, 1), np.clip((middle + margin) / (1 + pull), 0, 1)


def expected_rate(probability: ArrayLike) -> Estimate:
    probabilities = np.asarray(probability, dtype=float)
    return _normal(probabilities.mean(), _variance_of_mean(probabilities), 0, 1)


def observed_over_expected(outcome: ArrayLike, probability: ArrayLike) -> Estimate:
    """Above 1, the predictions are too low. The interval is that of the observed rate."""
    expected = max(expected_rate(probability).value, 1e-9)
    return Estimate(*(end / expected for end in observed_rate(outcome)))


def share_below(counts: NDArray[np.number]) -> Floats:
    """From a class's counts at each score, in rising order, the share of it that lies below each score.

    Ties count a half. Every AUC is the mean of this for the negatives, at the scores of the positives.
    """
    return (counts.cumsum(axis=-1) - counts / 2) / counts.sum(axis=-1, keepdims=True)


def placements(outcome: ArrayLike, score: ArrayLike) -> tuple[Floats, Floats]:
    """For each positive and each negative patient, the share of the other class who score lower."""
    is_positive = np.asarray(outcome, dtype=bool)
    distinct, rank = np.unique(np.asarray(score, dtype=float), return_inverse=True)
    positives, negatives = rank[is_positive], rank[~is_positive]
    return (
        share_below(np.bincount(negatives, minlength=len(distinct)))[positives],
        share_below(np.bincount(positives, minlength=len(distinct)))[negatives],
    )


def _variance_of_mean(*samples: Floats) -> float:
    return float(sum(sample.var(ddof=1) / len(sample) for sample in samples))


def _normal(value: float, variance: float, least: float, most: float) -> Estimate:
    margin = Z_95 * variance**0.5
    return Estimate(float(value), float(max(value - margin, least)), float(min(value + margin, most)))
