"""The counts that a network learns from. They add over patients, and nothing else is kept of the data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import xlogy

from oncohort.analytics.networks.encoding import State, encode_features, in_order
from oncohort.analytics.stats.checks import EstimatorError

ROWS_AT_A_TIME = 4096
#: Classes times the square of all features' states: two classes leave room for 2,500 binary features.
MAX_COUNTS = 50_000_000


@dataclass(frozen=True, eq=False)
class PairCounts:
    """Per class, how many rows have each pair of states; a row counts wherever both are known."""

    #: Each feature's states. The states of all features are numbered end to end.
    states: dict[str, list[State]]
    labels: list[State]
    #: Rows in each class.
    classes: NDArray[np.int64]
    #: Indexed by class, state, state. The diagonal counts single states.
    pairs: NDArray[np.int64]

    @classmethod
    def zeros(cls, states: dict[str, list[State]], labels: list[State]) -> "PairCounts":
        size = sum(map(len, states.values()))
        if len(labels) * size**2 > MAX_COUNTS:
            widest = max(states, key=lambda name: len(states[name]))
            raise EstimatorError(
                f"The features have {size:,} states in all, which is too many to count in pairs. "
                f"'{widest}' has {len(states[widest]):,}: bin measurements, and leave IDs out."
            )
        if len({isinstance(label, str) for label in labels}) > 1:
            raise EstimatorError(f"The classes mix text and numbers: {labels}.")
        classes = np.zeros(len(labels), dtype=np.int64)
        return cls(states, labels, classes, np.zeros((len(labels), size, size), dtype=np.int64))

    @classmethod
    def tally(cls, frame: pd.DataFrame, labels: NDArray[Any], declared: Sequence[State] = ()) -> "PairCounts":
        codes, observed = encode_features(frame)
        states = dict(zip(frame.columns.tolist(), observed, strict=True))
        counts = cls.zeros(states, in_order([*np.unique(labels).tolist(), *declared]))
        feature_of_state = np.repeat(np.arange(len(states)), counts.n_states)
        code_of_state = np.concatenate([np.arange(n) for n in counts.n_states])
        for position, label in enumerate(counts.labels):
            rows = codes[labels == label]
            counts.classes[position] = len(rows)
            for start in range(0, len(rows), ROWS_AT_A_TIME):
                block = rows[start : start + ROWS_AT_A_TIME, feature_of_state]
                # Floats multiply far faster than integers, and sums this small are exact.
                has_state = (block == code_of_state).astype(np.float32)
                counts.pairs[position] += (has_state.T @ has_state).astype(np.int64)
        return counts

    def plus(self, other: "PairCounts") -> "PairCounts":
        states = {name: in_order([*known, *other.states[name]]) for name, known in self.states.items()}
        total = self.zeros(states, in_order([*self.labels, *other.labels]))
        position = {state: position for position, state in enumerate(total._named_states)}
        for part in self, other:
            labels = np.array([total.labels.index(label) for label in part.labels], dtype=int)
            own = np.array([position[state] for state in part._named_states], dtype=int)
            total.classes[labels] += part.classes
            total.pairs[np.ix_(labels, own, own)] += part.pairs
        return total

    def minus(self, other: "PairCounts") -> "PairCounts":
        """The states and classes that no row has any longer are dropped."""
        rest = self.plus(replace(other, classes=-other.classes, pairs=-other.pairs))
        if not rest._is_possible():
            raise EstimatorError("The model never learned some of these rows, so none was unlearned.")
        has_label, has_state = rest.classes > 0, rest.pairs.sum(axis=(0, 1)) > 0
        states: dict[str, list[State]] = {name: [] for name in rest.states}
        for name, state in compress(rest._named_states, has_state):
            states[name].append(state)
        pairs = rest.pairs[np.ix_(has_label, has_state, has_state)]
        return PairCounts(states, list(compress(rest.labels, has_label)), rest.classes[has_label], pairs)

    def family(self, child: int, parent: int | None) -> NDArray[np.int64]:
        """Counts by class, the parent's state if there is a parent, and the child's state."""
        states = self._states_of(child)
        if not self.n_states[child]:
            return np.zeros((len(self.labels), 1), dtype=np.int64)
        if parent is None:
            return self.pairs[:, states, states].diagonal(axis1=1, axis2=2)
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

    @cached_property
    def n_states(self) -> list[int]:
        return [len(known) for known in self.states.values()]

    def _is_possible(self) -> bool:
        """Whether no count is negative, those of the rows with one or both of two features unknown too."""
        single = self.pairs.diagonal(axis1=1, axis2=2)
        known = (single @ self._membership)[:, np.newaxis]
        either_known = known + known.mT - self._membership.T @ self._margins
        unknown = [single[..., np.newaxis] - self._margins, self.classes.reshape(-1, 1, 1) - either_known]
        return all((counts >= 0).all() for counts in [self.pairs, *unknown])

    @cached_property
    def _named_states(self) -> list[tuple[str, State]]:
        return [(name, state) for name, known in self.states.items() for state in known]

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
