"""Harrell's concordance (Statistics in Medicine 15, 1996), with the infinitesimal jackknife's interval."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.metrics import Z_95, Estimate

Integers = NDArray[np.intp]


class Concordance:
    """Of the pairs in which one person is known to outlive the other, the share where they score higher.

    Tied scores count a half, and whoever is censored at the time of an event outlives it. With `strata`,
    only pairs within a stratum count. This is R's `survival::concordance`, in n log n time.
    """

    def __init__(
        self, months: ArrayLike, event: ArrayLike, score: ArrayLike, strata: ArrayLike | None = None
    ) -> None:
        has_event = np.asarray(event, dtype=bool)
        width = 2 * len(has_event)
        first = np.zeros(len(has_event), dtype=np.intp) if strata is None else _ranks(strata) * width
        key = first + 2 * _ranks(months) + ~has_event
        rank, order = _ranks(score), np.argsort(key, kind="stable")
        failed = order[has_event[order]]

        start, stop = key[order].searchsorted(key, "right"), key[order].searchsorted(first + width)
        n_later = (stop - start) * has_event
        n_later_above = n_later - _count_below(rank[order], start, stop, rank) * has_event
        start, stop = key[failed].searchsorted(first), key[failed].searchsorted(key)
        n_pairs = n_later + stop - start
        n_agreeing = n_later_above + _count_below(rank[failed], start, stop, rank)

        # Each pair has been counted once for each of its persons.
        total = n_pairs.sum() or np.nan
        self._value = float(n_agreeing.sum() / total)
        self._influence: Floats = 2 * (n_agreeing - self._value * n_pairs) / total

    @property
    def estimate(self) -> Estimate:
        """NaN if no pair can be compared."""
        return _with_interval(self._value, self._influence, least=0)

    def less(self, other: "Concordance") -> Estimate:
        """The paired difference from another score's concordance on the same persons."""
        return _with_interval(self._value - other._value, self._influence - other._influence, least=-1)


def _with_interval(value: float, influence: Floats, least: float) -> Estimate:
    margin = Z_95 * float(influence @ influence) ** 0.5
    return Estimate(value, max(value - margin, least), min(value + margin, 1))


def _ranks(values: ArrayLike) -> Integers:
    return np.unique(np.asarray(values), return_inverse=True)[1]


def _count_below(values: Integers, start: Integers, stop: Integers, limits: Integers) -> Floats:
    """For each limit, how many of `values[start:stop]` are below it, with a half for each that equals it.

    This walks a wavelet matrix: from the highest bit down, the values are sorted by that bit, and each
    range follows those that agree with its limit so far.
    """
    n_below = np.zeros(len(limits))
    for bit in reversed(range(int(limits.max()).bit_length())):
        is_zero, goes_up = (values >> bit) % 2 == 0, (limits >> bit) % 2 == 1
        zeros = np.append(0, is_zero.cumsum())
        n_below += goes_up * (zeros[stop] - zeros[start])
        start, stop = (np.where(goes_up, zeros[-1] + end - zeros[end], zeros[end]) for end in (start, stop))
        values = np.concatenate([values[is_zero], values[~is_zero]])
    return n_below + (stop - start) / 2
