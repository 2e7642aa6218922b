"""Naive Bayes and its tree-augmented form, as scikit-learn estimators."""

from abc import ABC, abstractmethod
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_is_fitted, validate_data

from oncohort.analytics.errors import did_you_mean
from oncohort.analytics.networks.counts import PairCounts
from oncohort.analytics.networks.encoding import (
    NetworkError,
    State,
    as_frame,
    encode_features,
    encode_labels,
    has_names,
    observed_states,
)
from oncohort.analytics.networks.inference import class_log_posterior
from oncohort.analytics.networks.structure import Forest, spanning_forest

#: Classes times the square of all features' states: two classes leave room for 2,500 binary features.
MAX_COUNTS = 50_000_000


class NetworkClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A network in which each feature depends on the class and on at most one other feature.

    A feature's states are text, numbers or booleans. None, NaN and pd.NA are unknown, and so is a state
    that `fit` never saw. A frame's columns are matched by name, and one that is absent is unknown.

    Attributes:
        classes_: In the order of `predict_proba`'s columns.
        states_: Each feature's states, by name. The columns of an array are named x0, x1, ...
        arcs_: The (parent, child) arcs between features. The class is also a parent of every feature.
        mutual_information_: Between each feature and the class, in nats.
        conditional_mutual_information_: Between each two features given the class, in nats.
    """

    imaginary_sample_size: float

    @abstractmethod
    def _learn_forest(self, counts: PairCounts, names: list[str]) -> Forest: ...

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from every value that is known; no row is dropped for a gap."""
        if not (isinstance(self.imaginary_sample_size, Real) and 0 < self.imaginary_sample_size < np.inf):
            raise NetworkError(f"imaginary_sample_size must be above 0, not {self.imaginary_sample_size!r}.")
        frame = as_frame(X)
        if frame.columns.empty:
            raise NetworkError("A classifier needs at least one feature, and X has no columns.")
        validate_data(self, frame, y, skip_check_array=True)
        classes, labels = encode_labels(y)
        check_consistent_length(frame, labels)

        names = list(frame.columns) if has_names(frame) else [f"x{i}" for i in range(frame.shape[1])]
        states = [observed_states(column) for _, column in frame.items()]
        n_states = [len(known) for known in states]
        if len(classes) * sum(n_states) ** 2 > MAX_COUNTS:
            raise NetworkError(
                f"The features have {sum(n_states):,} states in all, which is too many to count in pairs. "
                f"'{names[np.argmax(n_states)]}' has {max(n_states):,}: bin measurements, and leave IDs out."
            )
        counts = PairCounts.tally(encode_features(frame, states), labels, n_states)
        forest = self._learn_forest(counts, names)
        return self._keep(classes, dict(zip(names, states, strict=True)), counts, forest)

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self, "classes_")
        codes = encode_features(self._in_fitted_order(as_frame(X)), list(self.states_.values()))
        return class_log_posterior(codes, self._counts, self._forest, self.imaginary_sample_size)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The exact probability of each class, given what is known of each row."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> NDArray[Any]:
        most_probable = self.predict_log_proba(X).argmax(axis=1)
        return self.classes_[most_probable]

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
        """The fitted model as values that `json.dumps` takes."""
        check_is_fitted(self, "classes_")
        return {
            "parameters": {name: np.asarray(value).item() for name, value in self.get_params().items()},
            "has_feature_names": hasattr(self, "feature_names_in_"),
            "classes": self.classes_.tolist(),
            "states": list(self.states_.items()),
            "forest": list(self._forest.items()),
            "class_counts": self._counts.classes.tolist(),
            "pair_counts": self._counts.pairs.ravel().tolist(),
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        """The model that `to_dict` described."""
        model, states, classes = cls(**stored["parameters"]), dict(stored["states"]), stored["classes"]
        model.n_features_in_ = len(states)
        if stored["has_feature_names"]:
            model.feature_names_in_ = np.array(list(states), dtype=object)
        n_states = [len(known) for known in states.values()]
        pairs = np.reshape(stored["pair_counts"], (len(classes), sum(n_states), sum(n_states)))
        counts = PairCounts(n_states, np.array(stored["class_counts"]), pairs.astype(np.int64))
        return model._keep(np.array(classes), states, counts, dict(stored["forest"]))

    def _keep(
        self, classes: NDArray[Any], states: dict[str, list[State]], counts: PairCounts, forest: Forest
    ) -> Self:
        self.classes_, self.states_, self._counts, self._forest = classes, states, counts, forest
        return self

    def _in_fitted_order(self, frame: pd.DataFrame) -> pd.DataFrame:
        if not (hasattr(self, "feature_names_in_") and has_names(frame)):
            return validate_data(self, frame, reset=False, skip_check_array=True)
        for name in frame.columns:
            if name not in self.states_:
                raise NetworkError(f"The model has no feature '{name}'.{did_you_mean(name, self.states_)}")
        return frame.reindex(columns=list(self.states_))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags


class NaiveBayes(NetworkClassifier):
    """Naive Bayes on categorical features: they are independent once the class is given.

    Args:
        imaginary_sample_size: The weight, in rows, of the uniform prior on each probability table.
    """

    def __init__(self, imaginary_sample_size: float = 1) -> None:
        self.imaginary_sample_size = imaginary_sample_size

    def _learn_forest(self, counts: PairCounts, names: list[str]) -> Forest:
        return dict.fromkeys(range(len(names)))


class TreeAugmentedNB(NetworkClassifier):
    """Tree-augmented naive Bayes (Friedman, Geiger and Goldszmidt, Machine Learning 29, 1997).

    Features are joined by the maximum spanning tree on their mutual information given the class.
    Two that never vary in the same rows are not joined, so the tree may be a forest.

    Args:
        root: The name or position of the feature that arcs point away from. By default the first.
        imaginary_sample_size: The weight, in rows, of the uniform prior on each probability table.
    """

    def __init__(self, root: str | int | None = None, imaginary_sample_size: float = 1) -> None:
        self.root = root
        self.imaginary_sample_size = imaginary_sample_size

    def _learn_forest(self, counts: PairCounts, names: list[str]) -> Forest:
        return spanning_forest(counts, self._root_position(names))

    def _root_position(self, names: list[str]) -> int:
        if self.root is None:
            return 0
        if isinstance(self.root, str) and self.root in names:
            return names.index(self.root)
        if isinstance(self.root, Integral) and self.root in range(len(names)):
            return int(self.root)
        raise NetworkError(f"The root '{self.root}' is not a feature.{did_you_mean(str(self.root), names)}")
