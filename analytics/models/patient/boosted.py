"""LightGBM, with small trees and settings that are fixed, so that nothing is tuned."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.patient.encoding import EncodedLearner, Encoding
from oncohort.analytics.models.patient.learner import Change
from oncohort.analytics.models.patient.specs import ModelSpec
from oncohort.analytics.models.trees import Trees
from oncohort.analytics.stats import Floats

N_TREES = 80
#: A model that has been continued up to this size starts from nothing again.
MOST_TREES = 2 * N_TREES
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


@dataclass(eq=False)
class Boosted(EncodedLearner):
    trees: Trees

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
            or not 0 < n_trees <= MOST_TREES - self.trees.booster.num_trees()
        ):
            return None
        self.trees = _boost(self.encoding, sample, n_trees, self.trees)
        return f"continued with {n_trees} more trees"

    def probability(self, features: pd.DataFrame) -> Floats:
        return self.trees.probability(_numbers(self.encoding, features))

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        by_column = self.trees.contributions(_numbers(self.encoding, features))
        return self.encoding.by_feature(by_column.to_numpy()[:, 1:], features.index)

    def to_stored(self) -> dict[str, Any]:
        return {"states": self.encoding.states, "booster": self.trees.to_stored()}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        return cls(Encoding(stored["states"]), Trees.from_stored(stored["booster"], n_threads=1))


def _numbers(encoding: Encoding, features: pd.DataFrame) -> pd.DataFrame:
    """The encoded features, after a constant column: LightGBM refuses a matrix without columns."""
    return pd.DataFrame(np.column_stack([np.zeros(len(features)), encoding.matrix(features)]))


def _boost(encoding: Encoding, sample: Sample, n_trees: int, start: Trees | None = None) -> Trees:
    # LightGBM takes an unknown value for 0 unless it has seen one, so it gets a row of them, of no weight.
    n_rows = len(sample.outcome)
    padded = Sample(
        _numbers(encoding, sample.features).reindex(range(n_rows + 1)), np.append(sample.outcome, 0)
    )
    return Trees.grow(_PARAMETERS, n_trees, padded, weights=np.append(np.ones(n_rows), 0), start=start)
