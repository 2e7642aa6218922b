"""Follow-up as checked arrays, and the risk sets that every test sums over."""

from functools import cached_property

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

    def among(self, positions: NDArray[np.intp]) -> "RiskSets":
        """Those of some of the persons, without sorting again."""
        sets, stop, event = object.__new__(RiskSets), self.stop[positions], self.event[positions]
        has_event = np.bincount(stop, event, minlength=len(self) + 1) > 0
        renumbered = np.cumsum(has_event, dtype=np.intp)
        sets.event, sets.months = event, self.months[has_event[1:]]
        sets.start, sets.stop = renumbered[self.start[positions]], renumbered[stop]
        return sets

    def at_risk(self, weights: NDArray | None = None) -> Floats:
        """For each set, the sum of its persons' weights. By default their number."""
        return self.totals(weights)[0]

    def events(self, weights: NDArray | None = None) -> Floats:
        """For each set, the sum of the weights of those whose event is then. By default their number."""
        return self._leaving(weights)[1, 1:]

    def totals(self, weights: NDArray | None = None) -> tuple[Floats, Floats]:
        """What `at_risk` and `events` give, in one pass."""
        censored, failed = self._leaving(weights)
        change = censored + failed
        if self._has_late_start:
            change -= np.bincount(self.start, weights, minlength=len(self) + 1)
        # Sum from the end, where the sets are small, so that a small sum is not a difference of large ones.
        return np.cumsum(change[::-1])[::-1][1:], failed[1:]

    def totals_of_rows(self, weights: Floats) -> tuple[Floats, Floats]:
        """The same for each row of weights."""
        at_risk, failed = np.stack([self.totals(row) for row in weights], axis=1)
        return at_risk, failed

    def accumulated(self, per_set: np.ndarray, spared: Floats | None = None) -> Floats:
        """For each person, the sum over the sets that they are in, less `spared` of that of their event."""
        running = np.append(0, np.cumsum(per_set))
        at_exit = np.append(running, running if spared is None else running - np.append(0, spared))
        return at_exit[self._exit] - running[self.start] if self._has_late_start else at_exit[self._exit]

    @cached_property
    def _has_late_start(self) -> bool:
        return bool(self.start.any())

    @cached_property
    def _exit(self) -> NDArray[np.intp]:
        """Each person's `stop`, with those of events numbered after all the others."""
        return self.stop + self.event * (len(self) + 1)

    def _leaving(self, weights: NDArray | None) -> Floats:
        """By `stop`: a row of the summed weights of the censored, and a row of those of the others."""
        sums = np.bincount(self._exit, weights, minlength=2 * (len(self) + 1))
        return sums.astype(float, copy=False).reshape(2, -1)


class MergedSets:
    """Risk sets whose persons are counted by kind. It sums as `RiskSets` does, with a kind for a person."""

    def __init__(self, sets: RiskSets, kinds: NDArray[np.intp]) -> None:
        shape = kinds.max() + 1, len(sets) + 1
        first = kinds * shape[1]
        entered, left, failed = (
            np.bincount(first + at, weights, shape[0] * shape[1]).reshape(shape).astype(float)
            for at, weights in [(sets.start, None), (sets.stop, None), (sets.stop, sets.event)]
        )
        self._at_risk, self._failed = np.cumsum((entered - left)[:, :-1], axis=1), failed[:, 1:].copy()
        self.event = self._failed.sum(axis=1)

    def events(self, weights: NDArray | None = None) -> Floats:
        return self._failed.sum(axis=0) if weights is None else weights @ self._failed

    def totals_of_rows(self, weights: Floats) -> tuple[Floats, Floats]:
        return weights @ self._at_risk, weights @ self._failed

    def accumulated(self, per_set: np.ndarray, spared: Floats) -> Floats:
        return self._at_risk @ per_set - self._failed @ spared
