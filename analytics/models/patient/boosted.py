"""LightGBM, with small trees and settings that are fixed, so that nothing is tuned."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit

from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.patient.encoding import EncodedLearner, Encoding
from oncohort.analytics.models.patient.features import feature
from oncohort.analytics.models.patient.inputs import InputModel
from oncohort.analytics.models.patient.specs import ModelSpec
from oncohort.analytics.models.trees import Trees
from oncohort.analytics.stats import Floats

N_TREES = 80
#: A study's own rate is pulled towards that of all, as if by this many more patients.
POOLED_WEIGHT = 10
_PARAMETERS = {
    "learning_rate": 0.05,
    "num_leaves": 4,
    "min_data_in_leaf": 10,
    "lambda_l2": 10,
    "max_bin": 63,
    "feature_pre_filter": False,
    "force_col_wise": True,
    "num_threads": 1,
}


class _Node(NamedTuple):
    #: The mean log odds that its tree adds for the patients who reached it in training, and their number.
    mean: float
    n_patients: int
    #: The column, the threshold and both children; None for a leaf.
    split: "tuple[int, float, _Node, _Node] | None" = None


@dataclass(eq=False)
class Boosted(EncodedLearner):
    """Trees that learn nothing from a value's being unknown, which mostly tells the study.

    They start from each study's own rate, and grow on the expected values of unknown inputs. In a
    prediction an unknown input takes both sides of a split, in the shares that the training patients did.
    """

    trees: Trees
    #: None in versions from oncohort 0.1.0, whose trees send an unknown value to one side.
    intercept: float | None

    @classmethod
    def fit(cls, spec: ModelSpec, sample: Sample) -> Self:
        encoding = Encoding.learn(sample.features)
        matrix = encoding.matrix(sample.features)
        inputs = InputModel.learn(matrix, [feature(name) for name, _ in encoding.terms])
        expected = inputs.mean + inputs.sd * inputs.expect(matrix)[0]
        filled = _padded(np.where(np.isnan(matrix), expected, matrix))
        signs = [int(np.sign(spec.priors.get(name, [0])[0])) for name, _ in encoding.terms]
        parameters = _PARAMETERS | {"monotone_constraints": [0, *signs]}
        trees = Trees.grow(
            parameters, N_TREES, Sample(filled, sample.outcome), offsets=_study_log_odds(sample)
        )
        model = cls(encoding, trees, 0)
        log_odds = model._log_odds(sample.features)
        model.intercept = brentq(lambda shift: expit(log_odds + shift).mean() - _rate(sample), -30, 30)
        return model

    def probability(self, features: pd.DataFrame) -> Floats:
        if self.intercept is None:
            return self.trees.probability(_padded(self.encoding.matrix(features)))
        return np.asarray(expit(self.intercept + self._log_odds(features)))

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        """What each input's splits add to the mean of the patients before them."""
        if self.intercept is None:
            shares = self.trees.contributions(_padded(self.encoding.matrix(features))).to_numpy()
        else:
            shares = self._shares(features)
        return self.encoding.by_feature(shares[:, 1:], features.index)

    def to_stored(self) -> dict[str, Any]:
        return {
            "states": self.encoding.states,
            "booster": self.trees.to_stored(),
            "intercept": self.intercept,
        }

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        trees = Trees.from_stored(stored["booster"], n_threads=1)
        return cls(Encoding(stored["states"]), trees, stored.get("intercept"))

    @cached_property
    def _roots(self) -> list[_Node]:
        return [_node(tree["tree_structure"]) for tree in self.trees.booster.dump_model()["tree_info"]]

    def _log_odds(self, features: pd.DataFrame) -> Floats:
        return sum(root.mean for root in self._roots) + self._shares(features).sum(axis=1)

    def _shares(self, features: pd.DataFrame) -> Floats:
        columns = np.ascontiguousarray(_padded(self.encoding.matrix(features)).to_numpy().T)
        is_unknown, shares = np.isnan(columns), np.zeros_like(columns)
        pending: list[tuple[_Node, Floats | float]] = [(root, 1.0) for root in self._roots]
        while pending:
            node, weight = pending.pop()
            if node.split:
                column, threshold, left, right = node.split
                usual = left.n_patients / node.n_patients
                goes_left = np.where(is_unknown[column], usual, columns[column] <= threshold)
                shares[column] += weight * (goes_left - usual) * (left.mean - right.mean)
                pending += [(left, weight * goes_left), (right, weight * (1 - goes_left))]
        return shares.T


def _node(dumped: dict[str, Any]) -> _Node:
    if "leaf_value" in dumped:
        return _Node(dumped["leaf_value"], max(dumped.get("leaf_count", 1), 1))
    left, right = _node(dumped["left_child"]), _node(dumped["right_child"])
    n_patients = left.n_patients + right.n_patients
    mean = (left.mean * left.n_patients + right.mean * right.n_patients) / n_patients
    return _Node(mean, n_patients, (dumped["split_feature"], dumped["threshold"], left, right))


def _padded(matrix: Floats) -> pd.DataFrame:
    """After a constant column: LightGBM refuses a matrix without columns."""
    return pd.DataFrame(np.column_stack([np.zeros(len(matrix)), matrix]))


def _rate(sample: Sample) -> float:
    """Never 0 or 1, so that its log odds are finite."""
    return float(sample.outcome.sum() + 0.5) / (len(sample.outcome) + 1)


def _study_log_odds(sample: Sample) -> Floats:
    study = np.unique(np.asarray(sample.studies, dtype=str), return_inverse=True)[1]
    n_positive = np.bincount(study, sample.outcome) + POOLED_WEIGHT * _rate(sample)
    return np.asarray(logit(n_positive / (np.bincount(study) + POOLED_WEIGHT))[study])
