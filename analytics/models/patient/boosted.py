"""LightGBM, with small trees and settings that are fixed, so that nothing is tuned."""

from dataclasses import dataclass
from typing import Any, Self

import lightgbm
import numpy as np
import pandas as pd

from oncohort.analytics.models.learner import Change, Learner, Sample
from oncohort.analytics.models.patient.encoding import Encoding
from oncohort.analytics.models.patient.specs import ModelSpec
from oncohort.analytics.stats import Floats

N_TREES = 80
#: A model that has been continued up to this size starts from nothing again.
MOST_TREES = 2 * N_TREES
_PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.05,
    "num_leaves": 4,
    "min_data_in_leaf": 10,
    "lambda_l2": 10,
    "max_bin": 63,
    "feature_pre_filter": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


@dataclass(eq=False)
class Boosted(Learner):
    encoding: Encoding
    booster: lightgbm.Booster

    @property
    def columns(self) -> list[str]:
        return list(self.encoding.states)

    @classmethod
    def fit(cls, spec: ModelSpec, sample: Sample) -> Self:
        encoding = Encoding.learn(sample.features)
        return cls(encoding, _boost(encoding, sample, N_TREES))

    def update(self, sample: Sample, change: Change) -> str | None:
        """Add trees in proportion to the new patients. They are fitted to all, so that none is forgotten."""
        n_trees = int(np.ceil(N_TREES * len(change.added.outcome) / len(sample.outcome)))
        kinds = [
            {name: states is None for name, states in each.states.items()}
            for each in (self.encoding, Encoding.learn(sample.features))
        ]
        if (
            len(change.removed.outcome)
            or kinds[0] != kinds[1]
            or not 0 < n_trees <= MOST_TREES - self.booster.num_trees()
        ):
            return None
        self.booster = _boost(self.encoding, sample, n_trees, self.booster)
        return f"continued with {n_trees} more trees"

    def probability(self, features: pd.DataFrame) -> Floats:
        return self._predict(features)

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        """SHAP values. Trees learn from what is unknown too, so an unknown feature can contribute."""
        shares = self._predict(features, pred_contrib=True)[:, 1:-1]
        return self.encoding.by_feature(shares, features.index)

    def categories(self, name: str) -> list[str] | None:
        return self.encoding.states[name]

    def to_dict(self) -> dict[str, Any]:
        return {"states": self.encoding.states, "booster": self.booster.model_to_string()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls(Encoding(stored["states"]), lightgbm.Booster(model_str=stored["booster"]))

    def _predict(self, features: pd.DataFrame, **options: Any) -> Floats:
        return np.asarray(self.booster.predict(_matrix(self.encoding, features), num_threads=1, **options))


def _matrix(encoding: Encoding, features: pd.DataFrame) -> Floats:
    """With a constant first column, because LightGBM refuses a matrix without columns."""
    return np.column_stack([np.zeros(len(features)), encoding.matrix(features)])


def _boost(
    encoding: Encoding, sample: Sample, n_trees: int, start: lightgbm.Booster | None = None
) -> lightgbm.Booster:
    matrix = _matrix(encoding, sample.features)
    # Without a gap to learn from, LightGBM would take an unknown value for 0. This row is all gaps.
    rows = np.vstack([matrix, np.full(matrix.shape[1], np.nan)])
    data = lightgbm.Dataset(rows, [*sample.outcome, 0], weight=[*np.ones(len(matrix)), 0], params=_PARAMETERS)
    return lightgbm.train(_PARAMETERS, data, n_trees, init_model=start)
