"""The log-rank test, as R's `survdiff` gives it."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components
from statsmodels.duration.survfunc import survdiff

from oncohort.analytics.stats.significance import ChiSquare
from oncohort.analytics.survival.follow_up import RiskSets, label_codes

__all__ = ["ChiSquare", "log_rank"]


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
    groups = label_codes(group, len(sets.event), "group")
    # Skip risk sets in which everyone has the event: they have no variance. Skip groups left in no set.
    is_present = np.array([sets.at_risk(groups == code) > 0 for code in range(groups.max() + 1)])
    is_present &= sets.at_risk() > sets.events()
    compared = np.flatnonzero(is_present.any(axis=1))
    # Unless shared sets lead from each group to every other, the variance has no inverse.
    if len(compared) < 2 or connected_components(is_present[compared] @ is_present[compared].T)[0] > 1:
        return None
    kept = np.isin(groups, compared)
    # statsmodels cannot take strata with entry times, so it gets the sets' numbers, which hold both.
    chi_square, _ = survdiff(sets.stop[kept], sets.event[kept], groups[kept], entry=sets.start[kept])
    return ChiSquare.of(chi_square, len(compared) - 1)
