"""Follow-up as checked arrays, and the risk sets that every test sums over."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.stats import Floats


def checked_follow_up(
    months: ArrayLike, event: ArrayLike, entry: ArrayLike | None = None
) -> tuple[Floats, NDArray[np.bool_], Floats]:
    """Times, events and entries. A missing value is refused, since a cast would make an event of it.

    Whoever entered by time 0 has an entry of minus infinity, and so is at risk at time 0 itself.
    """
    times, events = np.asarray(months, dtype=float), pd.Series(np.asarray(event))
    if not len(times) or len(times) != len(events):
        raise OncohortError(f"Survival needs one event flag per time, not {len(events)} for {len(times)}.")
    if not (np.isfinite(times) & (times >= 0)).all():
        raise OncohortError("Survival times must be known, and zero or more.")
    if not (events.dtype == bool or events.isin([0, 1]).all()):
        raise OncohortError("Each event flag must be true (1) or false (0).")
    entries = np.zeros(len(times)) if entry is None else np.asarray(entry, dtype=float)
    entries = np.where(entries <= 0, -np.inf, entries)
    if not (entries.shape == times.shape and (entries < times).all()):
        raise OncohortError("Each person needs a time of entry that is before their last follow-up.")
    return times, events.to_numpy(dtype=bool), entries


def label_codes(labels: ArrayLike, n_persons: int, name: str) -> NDArray[np.intp]:
    codes, _ = pd.factorize(labels if isinstance(labels, pd.Series) else np.asarray(labels, dtype=object))
    if len(codes) != n_persons or (codes < 0).any():
        raise OncohortError(f"The test needs a known {name} for each of the {n_persons} persons.")
    return codes


class RiskSets:
    """One risk set per stratum and time of an event, numbered in that order.

    A person is in the sets `start` to `stop - 1`, so that every sum over them is a cumulative sum.
    An event is in the person's last set.
    """

    def __init__(
        self,
        months: ArrayLike,
        event: ArrayLike,
        entry: ArrayLike | None = None,
        strata: ArrayLike | None = None,
    ) -> None:
        times, self.event, entries = checked_follow_up(months, event, entry)
        stratum = 0 if strata is None else label_codes(strata, len(times), "stratum")
        event_times = np.unique(times[self.event])
        width = len(event_times) + 1
        enters, leaves = (
            stratum * width + np.searchsorted(event_times, t, "right") for t in (entries, times)
        )
        keys = np.unique(leaves[self.event])
        self.months = event_times[keys % width - 1]
        self.start, self.stop = (np.searchsorted(keys, at, "right") for at in (enters, leaves))

    def __len__(self) -> int:
        return len(self.months)

    def at_risk(self, weights: NDArray | None = None) -> Floats:
        """For each set, the sum of its persons' weights. By default their number."""
        change = self._totals(self.stop, weights) - self._totals(self.start, weights)
        # Sum from the end, where the sets are small, so that a small sum is not a difference of large ones.
        return np.cumsum(change[::-1])[::-1][1:]

    def events(self, weights: NDArray | None = None) -> Floats:
        """For each set, the sum of the weights of those whose event is then. By default their number."""
        return self._totals(self.stop, self.event if weights is None else self.event * weights)[1:]

    def accumulated(self, per_set: np.ndarray) -> Floats:
        """For each person, the sum over the sets that they are in."""
        running = np.append(0, np.cumsum(per_set))
        return running[self.stop] - running[self.start]

    def _totals(self, positions: NDArray[np.intp], weights: NDArray | None) -> Floats:
        return np.bincount(positions, weights, minlength=len(self) + 1).astype(float)
