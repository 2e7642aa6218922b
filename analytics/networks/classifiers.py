"""Naive Bayes and its tree-augmented form, as scikit-learn estimators that learn and unlearn exactly."""

from abc import ABC, abstractmethod
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_consistent_length

from oncohort.analytics.errors import did_you_mean
from oncohort.analytics.networks.base import ExactClassifier
from oncohort.analytics.networks.constraints import Edges, resolve
from oncohort.analytics.networks.counts import PairCounts
from oncohort.analytics.networks.encoding import check_classes
from oncohort.analytics.networks.inference import Network
from oncohort.analytics.networks.structure import Forest, heaviest_first, spanning_forest
from oncohort.analytics.stats.checks import EstimatorError, as_labels, require_number


class NetworkClassifier(ExactClassifier, ABC):
    """A network in which each feature depends on the class and on at most one other feature.

    It keeps counts alone, and its structure follows from them. So however rows were learned and
    unlearned, it equals a fit on the rows that remain.

    Attributes:
        arcs_: The (parent, child) arcs between features. The class is also a parent of every feature.
        mutual_information_: Between each feature and the class, in nats.
        conditional_mutual_information_: Between each two features given the class, in nats.
    """

    imaginary_sample_size: float

    @abstractmethod
    def _learn_forest(self, counts: PairCounts) -> Forest: ...

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from every value that is known; no row is dropped for a gap."""
        return self._learn(PairCounts.tally(*self._start(X, y)))

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Learn from more rows, which may bring new states and classes.

        `classes` is needed only where the first rows are all of one class.
        """
        declared = [] if classes is None else as_labels(classes).tolist()
        if not hasattr(self, "classes_"):
            return self._learn(PairCounts.tally(*self._start(X, y), declared))
        return self._learn(self._counts.plus(self._tally(X, y, declared)))

    def unlearn(self, X: Any, y: Any) -> Self:
        """Forget rows, given as they were learned. To correct a row, learn the new and unlearn the old."""
        forgotten = self._tally(X, y, [])
        return self._learn(self._counts.minus(forgotten))

    @property
    def arcs_(self) -> list[tuple[str, str]]:
        names = list(self.states_)
        by_child = sorted(self._forest.items())
        return [(names[parent], names[child]) for child, parent in by_child if parent is not None]

    @property
    def mutual_information_(self) -> "pd.Series[float]":
        return pd.Series(self._counts.mutual_information(), index=list(self.states_))

    @property
    def conditional_mutual_information_(self) -> pd.DataFrame:
        names = list(self.states_)
        return pd.DataFrame(self._counts.conditional_mutual_information(), index=names, columns=names)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "forest": list(self._forest.items()),
            "class_counts": self._counts.classes.tolist(),
            "pair_counts": self._counts.pairs.ravel().tolist(),
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        model = super().from_dict(stored)
        size = sum(map(len, model.states_.values()))
        pairs = np.array(stored["pair_counts"], dtype=np.int64).reshape(len(model.classes_), size, size)
        counts = PairCounts(model.states_, stored["classes"], np.array(stored["class_counts"]), pairs)
        return model._keep(counts, dict(stored["forest"]))

    def _tally(self, X: Any, y: Any, declared: list[Any]) -> PairCounts:
        frame = self._in_fitted_order(X)
        check_consistent_length(frame, labels := as_labels(y))
        return PairCounts.tally(frame, labels, declared)

    def _learn(self, counts: PairCounts) -> Self:
        require_number("imaginary_sample_size", self.imaginary_sample_size)
        check_classes(counts.labels)
        return self._keep(counts, self._learn_forest(counts))

    def _keep(self, counts: PairCounts, forest: Forest) -> Self:
        label = len(forest)
        parents = [(label,) if (other := forest[child]) is None else (label, other) for child in range(label)]
        families: list[NDArray[np.int64]] = [counts.family(child, forest[child]) for child in range(label)]
        self._network = Network([*parents, ()], [*families, counts.classes], self.imaginary_sample_size)
        self.classes_, self.states_ = np.array(counts.labels), counts.states
        self._counts, self._forest = counts, forest
        return self


class NaiveBayes(NetworkClassifier):
    """Naive Bayes on categorical features: they are independent once the class is given.

    Args:
        imaginary_sample_size: The weight, in rows, of the uniform prior on each probability table.
        required: Pairs of features that are joined all the same.
        forbidden: Pairs of features that may not be joined.
    """

    def __init__(
        self, imaginary_sample_size: float = 1, *, required: Edges = (), forbidden: Edges = ()
    ) -> None:
        self.imaginary_sample_size = imaginary_sample_size
        self.required = required
        self.forbidden = forbidden

    def _learn_forest(self, counts: PairCounts) -> Forest:
        required, _ = resolve(self.required, self.forbidden, list(counts.states), is_directed=False)
        return spanning_forest(counts, 0, required, [])


class TreeAugmentedNB(NetworkClassifier):
    """Tree-augmented naive Bayes (Friedman, Geiger and Goldszmidt, Machine Learning 29, 1997).

    Features are joined by the maximum spanning tree on their mutual information given the class.
    Two that never vary in the same rows are not joined, so the tree may be a forest.

    Args:
        root: The name or position of the feature that arcs point away from. By default the first.
        imaginary_sample_size: The weight, in rows, of the uniform prior on each probability table.
        required: Pairs of features that must be joined. The root decides in which direction.
        forbidden: Pairs of features that may not be joined, in either direction.
    """

    def __init__(
        self,
        root: str | int | None = None,
        imaginary_sample_size: float = 1,
        *,
        required: Edges = (),
        forbidden: Edges = (),
    ) -> None:
        self.root = root
        self.imaginary_sample_size = imaginary_sample_size
        self.required = required
        self.forbidden = forbidden

    def _learn_forest(self, counts: PairCounts) -> Forest:
        names = list(counts.states)
        required, forbidden = resolve(self.required, self.forbidden, names, is_directed=False)
        allowed = [pair for pair in heaviest_first(counts) if pair not in forbidden]
        return spanning_forest(counts, self._root_position(names), required, allowed)

    def _root_position(self, names: list[str]) -> int:
        if self.root is None:
            return 0
        if isinstance(self.root, str) and self.root in names:
            return names.index(self.root)
        if isinstance(self.root, Integral) and self.root in range(len(names)):
            return int(self.root)
        raise EstimatorError(f"The root '{self.root}' is not a feature.{did_you_mean(str(self.root), names)}")
