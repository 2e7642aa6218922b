"""What every fitted network classifier can answer."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_is_fitted, validate_data

from oncohort.analytics.errors import did_you_mean
from oncohort.analytics.networks.bif import as_bif
from oncohort.analytics.networks.encoding import (
    UNKNOWN,
    State,
    as_frame,
    column_names,
    distinct_rows,
    encode_features,
    has_names,
)
from oncohort.analytics.networks.explanations import class_contributions, class_quantiles, feature_posterior
from oncohort.analytics.networks.inference import Network
from oncohort.analytics.stats.checks import EstimatorError, as_labels


class ExactClassifier(ClassifierMixin, BaseEstimator):
    """A Bayesian network over categorical features and a class, solved exactly.

    A feature's states are text, numbers or booleans. None, NaN and pd.NA are unknown, and so is a state
    that training never saw. A frame's columns are matched by name, and one that is absent is unknown.

    Attributes:
        classes_: In the order of `predict_proba`'s columns.
        class_name_: The class's node: the name of `y`, else "class".
        states_: Each feature's states, by name. The columns of an array are named x0, x1, ...
    """

    classes_: NDArray[Any]
    class_name_: str
    states_: dict[str, list[State]]
    _network: Network

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        distinct, position = distinct_rows(self._findings(X)[0])
        return log_softmax(self._network.log_joint(distinct), axis=1).take(position, axis=0)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The exact probability of each class, given what is known of each row."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> NDArray[Any]:
        most_probable = self.predict_log_proba(X).argmax(axis=1)
        return self.classes_[most_probable]

    def posteriors(self, X: Any) -> pd.DataFrame:
        """The exact `probability` of each `state` of each unknown `node`, class first. The index is X's."""
        codes, index = self._findings(X)
        by_node = [(self.class_name_, self.classes_.tolist(), np.arange(len(codes)), self.predict_proba(X))]
        for feature, (name, states) in enumerate(self.states_.items()):
            if len(rows := np.flatnonzero(codes[:, feature] == UNKNOWN)) and states:
                by_node.append((name, states, rows, feature_posterior(self._network, codes[rows], feature)))
        parts = [
            pd.DataFrame(
                {"node": name, "state": np.array(states * len(rows), dtype=object), "probability": p.ravel()},
                index=rows.repeat(len(states)),
            )
            for name, states, rows, p in by_node
        ]
        result = pd.concat(parts).sort_index(kind="stable")
        return result.set_axis(index[result.index])

    def credible_interval(self, X: Any, level: float = 0.95, *, label: Any = None) -> pd.DataFrame:
        """The `lower` and `upper` ends of a class's probability: by default the last class's, such as True.

        It shows how uncertain the tables are, and takes the structure as given.
        """
        if not 0 < level < 1:
            raise EstimatorError(f"level must lie between 0 and 1, not {level!r}.")
        codes, index = self._findings(X)
        tails = [(1 - level) / 2, (1 + level) / 2]
        ends = class_quantiles(self._network, codes, self._position(label), tails)
        return pd.DataFrame(ends, index=index, columns=["lower", "upper"])

    def contributions(self, X: Any, *, label: Any = None) -> pd.DataFrame:
        """Each finding's effect on the log odds of a class, by default the last; 0 for an unknown.

        These are Shapley values: a row's sum is its log odds less those of a row with nothing known.
        """
        codes, index = self._findings(X)
        values = class_contributions(self._network, codes, self._position(label))
        return pd.DataFrame(values, index=index, columns=list(self.states_))

    def to_bif(self) -> str:
        """The text of a BIF file, for bnlearn's `read.bif` or pgmpy's `BIFReader`."""
        check_is_fitted(self, "classes_")
        return as_bif(self._network, self.states_ | {self.class_name_: self.classes_.tolist()})

    def _start(self, X: Any, y: Any) -> tuple[pd.DataFrame, NDArray[Any]]:
        """Forget any earlier fit, and give the named features and the labels of a new one."""
        if hasattr(self, "classes_"):
            del self.classes_
        frame = as_frame(X)
        if frame.columns.empty:
            raise EstimatorError("A classifier needs at least one feature, and X has no columns.")
        validate_data(self, frame, y, skip_check_array=True)
        check_consistent_length(frame, labels := as_labels(y))
        names = column_names(frame)
        self.class_name_ = y.name if isinstance(getattr(y, "name", None), str) else "class"
        while self.class_name_ in names:
            self.class_name_ += "_"
        return frame.set_axis(names, axis="columns"), labels

    def _findings(self, X: Any) -> tuple[NDArray[np.int32], pd.Index]:
        frame = self._in_fitted_order(X)
        return encode_features(frame, list(self.states_.values()))[0], frame.index

    def _in_fitted_order(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self, "classes_")
        frame = as_frame(X)
        if not (hasattr(self, "feature_names_in_") and has_names(frame)):
            validate_data(self, frame, reset=False, skip_check_array=True)
            return frame.set_axis(list(self.states_), axis="columns")
        if (names := frame.columns.tolist()) == list(self.states_):
            return frame
        for name in names:
            if name not in self.states_:
                raise EstimatorError(f"The model has no feature '{name}'.{did_you_mean(name, self.states_)}")
        return frame.reindex(columns=list(self.states_))

    def _position(self, label: Any) -> int:
        classes = self.classes_.tolist()
        if label is not None and label not in classes:
            raise EstimatorError(f"The model has no class {label!r}. Its classes are {classes}.")
        return len(classes) - 1 if label is None else classes.index(label)

    def to_dict(self) -> dict[str, Any]:
        """The fitted model as values that `json.dumps` takes."""
        check_is_fitted(self, "classes_")
        return {
            "parameters": {
                name: np.asarray(sorted(value) if isinstance(value, set) else value).tolist()
                for name, value in self.get_params().items()
            },
            "has_feature_names": hasattr(self, "feature_names_in_"),
            "class_name": self.class_name_,
            "classes": self.classes_.tolist(),
            "states": list(self.states_.items()),
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        """The model that `to_dict` described."""
        model = cls(**stored["parameters"])
        model.classes_, model.states_ = np.array(stored["classes"]), dict(stored["states"])
        model.class_name_, model.n_features_in_ = stored["class_name"], len(model.states_)
        if stored["has_feature_names"]:
            model.feature_names_in_ = np.array(list(model.states_), dtype=object)
        return model

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags
