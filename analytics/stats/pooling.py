"""Meta-analysis by inverse variance, as metafor's `rma` gives it with the methods EE, REML and DL."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.significance import ChiSquare


class Pooled(NamedTuple):
    estimate: float
    standard_error: float
    #: Each study's share.
    weights: Floats


class Heterogeneity(NamedTuple):
    #: The variance of the true effects, on the scale of the estimates.
    tau_squared: float
    #: The share of the variation that is not chance, from 0 to 1.
    i_squared: float
    #: Cochran's Q.
    test: ChiSquare


def pool(estimates: Floats, variances: Floats, tau_squared: float = 0) -> Pooled:
    """The fixed effect, or with a variance between studies the mean of the random effects."""
    weights = 1 / (variances + tau_squared)
    return Pooled(
        float(weights @ estimates / weights.sum()), float(weights.sum() ** -0.5), weights / weights.sum()
    )


def heterogeneity(estimates: Floats, variances: Floats, *, by_moments: bool = False) -> Heterogeneity:
    """Of two or more studies, by restricted maximum likelihood or by DerSimonian and Laird's moments."""
    weights, degrees = 1 / variances, len(estimates) - 1
    q = weights @ (estimates - pool(estimates, variances).estimate) ** 2
    # Higgins and Thompson (Statistics in Medicine 21, 2002).
    typical_variance = degrees / (weights.sum() - weights @ weights / weights.sum())
    tau_squared = max(q / degrees - 1, 0) * typical_variance if by_moments else _reml(estimates, variances)
    i_squared = tau_squared / (tau_squared + typical_variance)
    return Heterogeneity(float(tau_squared), float(i_squared), ChiSquare.of(float(q), degrees))


def _reml(estimates: Floats, variances: Floats) -> float:
    def parts(tau_squared: float) -> tuple[Floats, Floats]:
        return 1 / (variances + tau_squared), estimates - pool(estimates, variances, tau_squared).estimate

    def deviance(tau_squared: float) -> float:
        weights, residuals = parts(tau_squared)
        return float(weights @ residuals**2 - np.log(weights).sum() + np.log(weights.sum()))

    def slope(tau_squared: float) -> float:
        weights, residuals = parts(tau_squared)
        return float(weights.sum() - weights @ weights / weights.sum() - weights**2 @ residuals**2)

    # The deviance can have several minima, so find each.
    grid = np.append(0, np.geomspace(variances.min() / 100, 2 * np.ptp(estimates) ** 2 + variances.max(), 60))
    slopes = np.array([slope(each) for each in grid])
    turns = np.flatnonzero((slopes[:-1] < 0) & (slopes[1:] >= 0))
    return min([0.0, *(brentq(slope, grid[at], grid[at + 1], xtol=1e-14) for at in turns)], key=deviance)
