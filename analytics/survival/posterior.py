"""Cox regression with a normal prior on each coefficient."""

import numpy as np
from scipy.optimize import minimize

from oncohort.analytics.stats import Floats
from oncohort.analytics.survival.follow_up import RiskSets
from oncohort.analytics.survival.partial_likelihood import TimeToEvent


def cox_posterior(sets: RiskSets, design: Floats, mean: Floats, sd: Floats) -> tuple[Floats, Floats]:
    """The most probable coefficients, and their covariance after Laplace."""
    if not len(sets):
        return mean, np.diag(sd**2)
    likelihood = TimeToEvent(sets).likelihood(design)

    def curvature(weights: Floats) -> Floats:
        return np.diag(sd**-2.0) + likelihood.information(weights)

    weights = minimize(
        lambda weights: (((weights - mean) / sd) ** 2).sum() / 2 - likelihood.log_likelihood(weights),
        mean,
        jac=lambda weights: (weights - mean) / sd**2 - likelihood.score(weights),
        hess=curvature,
        method="trust-exact",
    ).x
    return weights, np.linalg.inv(curvature(weights)).astype(float)
