"""The gradient-boosted learners."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
import xgboost

from oncohort.analytics.models.learner import Learner, Sample
from oncohort.analytics.models.somatic.learners import Training
from oncohort.analytics.models.trees import Trees
from oncohort.analytics.stats import Floats

_PATIENCE = 20
_MOST_ROUNDS = 2_000


class LightGbm(Trees, Learner[Training]):
    @classmethod
    def fit(cls, spec: Training, sample: Sample) -> Self:
        parameters = {
            "num_leaves": 30,
            "learning_rate": 0.1,
            "bagging_fraction": 0.7,
            "feature_fraction": 0.7,
            "bagging_seed": 2018,
            "force_row_wise": True,
        }
        if spec.as_paper:
            # The paper sets `bagging_frequency`, which LightGBM does not know, so its model does not bag.
            return cls.grow(parameters, 10_000, sample)
        parameters |= {"bagging_freq": 5, "min_data_in_leaf": 40, "max_bin": 63}
        return cls.grow(parameters, _MOST_ROUNDS, sample, validation=spec.validation, patience=_PATIENCE)


@dataclass(frozen=True)
class XgBoost(Learner[Training]):
    booster: xgboost.Booster

    @classmethod
    def fit(cls, spec: Training, sample: Sample) -> Self:
        parameters: dict[str, Any] = {"objective": "binary:logistic"}
        rows, watched = (
            xgboost.DMatrix(each.features.to_numpy(), each.outcome) for each in (sample, spec.validation)
        )
        if spec.as_paper:
            return cls(xgboost.train(parameters, rows, 100))
        booster = xgboost.train(
            parameters | {"eta": 0.2, "max_depth": 5, "max_bin": 64},
            rows,
            _MOST_ROUNDS,
            evals=[(watched, "validation")],
            early_stopping_rounds=_PATIENCE // 2,
            verbose_eval=False,
        )
        return cls(booster[: booster.best_iteration + 1])

    def probability(self, features: pd.DataFrame) -> Floats:
        return np.asarray(self.booster.inplace_predict(features.to_numpy()), dtype=float)

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        values = self.booster.predict(xgboost.DMatrix(features.to_numpy()), pred_contribs=True)
        return pd.DataFrame(values[:, :-1], features.index, features.columns)

    def to_stored(self) -> str:
        return str(self.booster.save_raw("json").decode())

    @classmethod
    def from_stored(cls, stored: str) -> Self:
        return cls(xgboost.Booster(model_file=bytearray(stored.encode())))
