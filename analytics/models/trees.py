"""LightGBM's boosted trees, for every family that uses them."""

from dataclasses import dataclass
from typing import Any, Self

import lightgbm
import numpy as np
import pandas as pd

from oncohort.analytics.models.learner import Sample
from oncohort.analytics.stats import Floats

_ALWAYS = {"objective": "binary", "deterministic": True, "verbosity": -1}


@dataclass(eq=False)
class Trees:
    """Trees on a frame of numbers. They have all the methods of a `Learner` but `fit`."""

    booster: lightgbm.Booster
    #: The threads that a prediction uses. 0 means one for each core.
    n_threads: int = 0

    @classmethod
    def grow(
        cls,
        parameters: dict[str, Any],
        n_trees: int,
        sample: Sample,
        *,
        weights: Floats | None = None,
        offsets: Floats | None = None,
        validation: Sample | None = None,
        patience: int = 0,
    ) -> Self:
        """Start from log odds of `offsets`. Stop once `patience` more trees do not help on `validation`."""
        rows = lightgbm.Dataset(
            sample.features.to_numpy(), sample.outcome, weight=weights, init_score=offsets
        )
        watched = validation and [rows.create_valid(validation.features.to_numpy(), validation.outcome)]
        stop = validation and [lightgbm.early_stopping(patience, verbose=False)]
        booster = lightgbm.train(_ALWAYS | parameters, rows, n_trees, watched, callbacks=stop)
        return cls(booster, parameters.get("num_threads", 0))

    def probability(self, features: pd.DataFrame) -> Floats:
        return np.asarray(self.booster.predict(features.to_numpy(), num_threads=self.n_threads))

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        """SHAP values. Trees learn from what is unknown too, so an unknown feature can contribute."""
        values = self.booster.predict(features.to_numpy(), pred_contrib=True, num_threads=self.n_threads)
        return pd.DataFrame(np.asarray(values)[:, :-1], features.index, features.columns)

    def to_stored(self) -> str:
        return str(self.booster.model_to_string())

    @classmethod
    def from_stored(cls, stored: str, n_threads: int = 0) -> Self:
        return cls(lightgbm.Booster(model_str=stored), n_threads)
