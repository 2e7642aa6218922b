"""The log-rank test, as R's `survdiff` gives it."""

from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse.csgraph import connected_components

from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.significance import ChiSquare
from oncohort.analytics.survival.follow_up import RiskSets, label_codes

__all__ = ["ChiSquare", "log_rank", "pairwise_log_ranks"]


def log_rank(
    months: ArrayLike,
    event: ArrayLike,
    group: ArrayLike,
    *,
    strata: ArrayLike | None = None,
    entry: ArrayLike | None = None,
) -> ChiSquare | None:
    """Test whether groups have the same survival (Mantel, Cancer Chemotherapy Reports 50, 1966).

    Returns None where the data hold no such comparison: one group, no event, or groups that share no stratum.

    Args:
        months: Each person's time to the event or to censoring.
        event: Whether the event was seen then.
        group: Each person's group.
        strata: If given, persons are compared only within their stratum, such as their study.
        entry: When each came under observation, if that was after time 0.
    """
    sets = RiskSets(months, event, entry, strata)
    return _log_rank(_counts(sets, label_codes(group, len(sets.event), "group")))


def pairwise_log_ranks(sets: RiskSets, groups: NDArray[np.intp]) -> dict[tuple[int, int], ChiSquare]:
    """The test of each two groups that can be compared, by their numbers."""
    counts = _counts(sets, groups)
    tests = {pair: _log_rank(counts[list(pair)]) for pair in combinations(range(len(counts)), 2)}
    return {pair: test for pair, test in tests.items() if test}


def _counts(sets: RiskSets, groups: NDArray[np.intp]) -> Floats:
    """For each group, a row of its persons in each risk set and a row of its events."""
    return np.array([sets.totals(groups == code) for code in range(groups.max() + 1)])


def _log_rank(counts: Floats) -> ChiSquare | None:
    # Skip risk sets in which everyone or nobody has the event: they have no variance.
    n, d = counts.sum(axis=0)
    has_variance = (d > 0) & (d < n)
    counts, n, d = counts[:, :, has_variance], n[has_variance], d[has_variance]
    # Skip groups left in no set.
    counts = counts[counts[:, 0].any(axis=1)]
    shares, events = counts[:, 0] / n, counts[:, 1]
    # Unless shared sets lead from each group to every other, the variance has no inverse.
    if len(counts) < 2 or connected_components(shares @ shares.T > 0)[0] > 1:
        return None
    excess, weighted = events.sum(axis=1) - shares @ d, shares * (d * (n - d) / (n - 1))
    variance = np.diag(weighted.sum(axis=1)) - weighted @ shares.T
    return ChiSquare.of(excess[1:] @ np.linalg.solve(variance[1:, 1:], excess[1:]), len(counts) - 1)
