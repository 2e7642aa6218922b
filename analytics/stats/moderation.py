"""Variances moderated by empirical Bayes (Smyth, Statistical Applications in Genetics 3, 2004)."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import digamma, polygamma

from oncohort.analytics.stats import Floats

#: With fewer genes there is too little to learn the variances' spread from.
MIN_GENES = 3


def moderated_variances(variances: Floats, degrees_of_freedom: Floats) -> tuple[Floats, Floats]:
    """Each gene's variance, drawn towards that of all genes, and its degrees of freedom after that.

    The variances must be above zero. The result is that of limma's `eBayes` with its defaults.
    """
    if len(variances) < MIN_GENES:
        return variances, degrees_of_freedom
    half = degrees_of_freedom / 2
    floored = np.maximum(variances, 1e-5 * np.median(variances))
    logs = np.log(floored) - digamma(half) + np.log(half)
    excess = logs.var(ddof=1) - polygamma(1, half).mean()
    if excess < 1e-8:
        # The genes differ no more than chance has them, so they share one variance.
        return np.full(len(half), floored.mean()), np.full(len(half), degrees_of_freedom.sum())
    prior_half = brentq(lambda x: polygamma(1, x) - excess, 1e-6, 1e9)
    prior = np.exp(logs.mean() + digamma(prior_half) - np.log(prior_half))
    moderated = (prior_half * prior + half * variances) / (prior_half + half)
    return moderated, np.minimum(2 * (half + prior_half), degrees_of_freedom.sum())
