"""The counts that a network learns from. They add over patients, and nothing else is kept of the data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

ROWS_AT_A_TIME = 4096


@dataclass(frozen=True, eq=False)
class PairCounts:
    """Per class, how many rows have each pair of states; a row counts wherever both are known."""

    #: Of each feature. The states of all features are numbered end to end.
    n_states: list[int]
    #: Rows in each class.
    classes: NDArray[np.int64]
    #: Indexed by class, state, state. The diagonal counts single states.
    pairs: NDArray[np.int64]

    @classmethod
    def tally(cls, codes: NDArray[np.int32], labels: NDArray[np.intp], n_states: list[int]) -> "PairCounts":
        classes = np.bincount(labels)
        feature_of_state = np.repeat(np.arange(len(n_states)), n_states)
        code_of_state = np.concatenate([np.arange(n) for n in n_states])
        pairs = np.zeros((len(classes), sum(n_states), sum(n_states)), dtype=np.int64)
        for label in range(len(classes)):
            rows = codes[labels == label]
            for start in range(0, len(rows), ROWS_AT_A_TIME):
                block = rows[start : start + ROWS_AT_A_TIME, feature_of_state]
                # Floats multiply far faster than integers, and sums this small are exact.
                has_state = (block == code_of_state).astype(np.float32)
                pairs[label] += (has_state.T @ has_state).astype(np.int64)
        return cls(n_states, classes, pairs)

    def family(self, child: int, parent: int | None) -> NDArray[np.int64]:
        """Counts by class, parent's state and child's state. No parent is like a parent of one state."""
        states = self._states_of(child)
        if parent is None:
            return self.pairs[:, states, states].diagonal(axis1=1, axis2=2)[:, np.newaxis, :]
        return self.pairs[:, self._states_of(parent), states]

    def mutual_information(self) -> NDArray[np.float64]:
        """Between each feature and the class, in nats, over the rows where the feature is known."""
        single = self.pairs.diagonal(axis1=1, axis2=2)
        known = single @ self._membership
        n_known = known.sum(axis=0)
        by_state = _n_log_n(single).sum(axis=0) - _n_log_n(single.sum(axis=0))
        total = by_state @ self._membership - _n_log_n(known).sum(axis=0) + _n_log_n(n_known)
        return np.maximum(total, 0) / np.maximum(n_known, 1)

    def conditional_mutual_information(self) -> NDArray[np.float64]:
        """Between each two features given the class, in nats, over the rows where both are known."""
        membership, margins = self._membership, self._margins
        joint = membership.T @ _n_log_n(self.pairs).sum(axis=0) @ membership
        marginal = membership.T @ _n_log_n(margins).sum(axis=0)
        total = joint - marginal - marginal.T + _n_log_n(membership.T @ margins).sum(axis=0)
        return np.maximum(total, 0) / np.maximum(self.n_together(), 1)

    def n_together(self) -> NDArray[np.float64]:
        """For each two features, the rows where both are known."""
        return self._membership.T @ self._margins.sum(axis=0)

    def vary_together(self) -> NDArray[np.bool_]:
        """For each two features, whether each takes two states or more among the rows that have both."""
        varies = self._membership.T @ (self._margins.sum(axis=0) > 0) > 1
        return varies & varies.T

    def _states_of(self, feature: int) -> slice:
        start = sum(self.n_states[:feature])
        return slice(start, start + self.n_states[feature])

    @cached_property
    def _membership(self) -> NDArray[np.float64]:
        """By state and feature: 1 where the state is that feature's."""
        return np.repeat(np.eye(len(self.n_states)), self.n_states, axis=0)

    @cached_property
    def _margins(self) -> NDArray[np.float64]:
        """By class, state and feature: the rows in that state where that feature is known."""
        return self.pairs @ self._membership


def _n_log_n(counts: NDArray[np.number]) -> NDArray[np.float64]:
    return xlogy(counts, counts)
