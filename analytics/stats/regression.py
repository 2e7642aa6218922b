"""Logistic regression with a normal prior on each coefficient."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from oncohort.analytics.stats import Floats

_MOST_STEPS, _TOLERANCE = 50, 1e-7


def posterior_mode(
    design: Floats, outcome: NDArray[np.bool_], mean: Floats, sd: Floats, start: Floats | None = None
) -> tuple[Floats, Floats]:
    """The most probable coefficients, by Newton's method, and their covariance after Laplace."""

    def loss(weights: Floats) -> float:
        log_odds = design @ weights
        misfit = np.logaddexp(0, np.where(outcome, -log_odds, log_odds)).sum()
        return float(misfit + (((weights - mean) / sd) ** 2).sum() / 2)

    weights = mean.copy() if start is None else start
    for _ in range(_MOST_STEPS):
        fitted = expit(design @ weights)
        curvature = (design.T * (fitted * (1 - fitted))) @ design + np.diag(sd**-2.0)
        step = np.linalg.solve(curvature, design.T @ (outcome - fitted) - (weights - mean) / sd**2)
        # Far from the mode a whole step can overshoot.
        while np.abs(step).max() > 0.5 and loss(weights + step) > loss(weights):
            step /= 2
        weights = weights + step
        if np.abs(step).max() < _TOLERANCE:
            break
    return weights, np.linalg.inv(curvature)
