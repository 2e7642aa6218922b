"""The kinds of model. A new one is an estimator and a line in KINDS."""

from typing import Any, Protocol, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.models.specs import ModelSpec
from oncohort.analytics.networks import NaiveBayes, TreeAugmentedNB


class Estimator(Protocol):
    """A scikit-learn classifier that takes missing values, learns only in `fit`, and is stored as JSON."""

    def fit(self, X: Any, y: Any) -> Self: ...

    def predict_proba(self, X: Any) -> NDArray[np.float64]: ...

    def to_dict(self) -> dict[str, Any]: ...

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self: ...


KINDS: dict[str, type[Estimator]] = {
    "naive_bayes": NaiveBayes,
    "tan": TreeAugmentedNB,
}


def estimator_class(kind: str) -> type[Estimator]:
    if kind not in KINDS:
        raise OncohortError(f"There is no kind of model named '{kind}'.{did_you_mean(kind, KINDS)}")
    return KINDS[kind]


def fit_estimator(spec: ModelSpec, features: pd.DataFrame, outcome: "pd.Series[bool]") -> Estimator:
    return estimator_class(spec.kind)(**spec.parameters).fit(features, outcome)


def outcome_probability(estimator: Estimator, features: pd.DataFrame) -> "pd.Series[float]":
    """For each row, the probability that the outcome is true."""
    return pd.Series(estimator.predict_proba(features)[:, 1], index=features.index)
