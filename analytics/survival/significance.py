"""The log-rank test, as R's `survdiff` gives it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components
from scipy.stats import chi2
from statsmodels.duration.survfunc import survdiff

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.survival.curves import checked_follow_up


class LogRank(NamedTuple):
    chi_square: float
    degrees_of_freedom: int
    p: float


def log_rank(
    months: ArrayLike, event: ArrayLike, group: ArrayLike, *, strata: ArrayLike | None = None
) -> LogRank | None:
    """Test whether groups have the same survival (Mantel, Cancer Chemotherapy Reports 50, 1966).

    Returns None where the data hold no such comparison: one group, no event, or groups that share no stratum.

    Args:
        months: Each person's time to the event or to censoring.
        event: Whether the event was seen then.
        group: Each person's group.
        strata: If given, persons are compared only within their stratum, such as their study.
    """
    times, events = checked_follow_up(months, event)
    persons = pd.DataFrame({"months": times, "event": events})
    persons["group"] = _codes(group, len(times), "group")
    persons["stratum"] = 0 if strata is None else _codes(strata, len(times), "stratum")
    compared = _informative(persons)
    n_groups = compared["group"].nunique()
    if n_groups < 2 or not _are_linked(compared):
        return None
    columns = (compared[name].to_numpy() for name in ["months", "event", "group"])
    chi_square, _ = survdiff(*columns, strata=compared["stratum"].to_numpy())
    # statsmodels takes 1 - cdf, which rounds a small p to zero.
    return LogRank(float(chi_square), n_groups - 1, float(chi2.sf(chi_square, n_groups - 1)))


def _codes(labels: ArrayLike, n_persons: int, name: str) -> np.ndarray:
    codes, _ = pd.factorize(np.asarray(labels, dtype=object))
    if len(codes) != n_persons or (codes < 0).any():
        raise OncohortError(f"The log-rank test needs a known {name} for each of the {n_persons} persons.")
    return codes


def _informative(persons: pd.DataFrame) -> pd.DataFrame:
    """Those at risk at their stratum's first event, if anyone outlives it. The rest add nothing."""
    first_event = persons["months"].where(persons["event"]).groupby(persons["stratum"]).transform("min")
    is_at_risk = persons["months"] >= first_event
    outlives = is_at_risk & ((persons["months"] > first_event) | ~persons["event"])
    return persons[is_at_risk & outlives.groupby(persons["stratum"]).transform("any")]


def _are_linked(persons: pd.DataFrame) -> bool:
    """Whether shared strata lead from each group to every other. If not, the variance has no inverse."""
    membership = pd.crosstab(persons["group"], persons["stratum"]).to_numpy()
    return bool(connected_components(membership @ membership.T)[0] == 1)
