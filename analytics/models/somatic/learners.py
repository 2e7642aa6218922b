"""The gradient-boosted learners, behind what they have in common with TabNet."""

from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np

from oncohort.analytics.errors import MissingLibraryError

#: A matrix, and whether each row is somatic.
Labelled = tuple[np.ndarray, np.ndarray]
_PATIENCE = 20
_MOST_ROUNDS = 2_000


class Learner(Protocol):
    @classmethod
    def fit(cls, training: Labelled, validation: Labelled, as_paper: bool) -> Self: ...

    @classmethod
    def from_stored(cls, stored: Any) -> Self: ...

    def to_stored(self) -> Any:
        """Values that `json.dumps` takes."""

    def probabilities(self, matrix: np.ndarray) -> np.ndarray: ...

    def contributions(self, matrix: np.ndarray) -> np.ndarray:
        """Of each cell to its row's verdict."""


@dataclass(frozen=True)
class LightGbm:
    booster: Any

    @classmethod
    def fit(cls, training: Labelled, validation: Labelled, as_paper: bool) -> Self:
        import lightgbm

        settings = {
            "objective": "binary",
            "num_leaves": 30,
            "learning_rate": 0.1,
            "bagging_fraction": 0.7,
            "feature_fraction": 0.7,
            "bagging_seed": 2018,
            "verbosity": -1,
            "deterministic": True,
            "force_row_wise": True,
        }
        rows = lightgbm.Dataset(*training)
        if as_paper:
            # Its `bagging_frequency` is no setting of LightGBM's, so the paper's model does not bag.
            return cls(lightgbm.train(settings, rows, 10_000))
        stop = lightgbm.early_stopping(_PATIENCE, verbose=False)
        settings |= {"bagging_freq": 5, "min_data_in_leaf": 40, "max_bin": 63}
        return cls(
            lightgbm.train(settings, rows, _MOST_ROUNDS, [rows.create_valid(*validation)], callbacks=[stop])
        )

    @classmethod
    def from_stored(cls, stored: str) -> Self:
        import lightgbm

        return cls(lightgbm.Booster(model_str=stored))

    def to_stored(self) -> str:
        return str(self.booster.model_to_string())

    def probabilities(self, matrix: np.ndarray) -> np.ndarray:
        return np.asarray(self.booster.predict(matrix))

    def contributions(self, matrix: np.ndarray) -> np.ndarray:
        return np.asarray(self.booster.predict(matrix, pred_contrib=True))[:, :-1]


@dataclass(frozen=True)
class XgBoost:
    booster: Any

    @classmethod
    def fit(cls, training: Labelled, validation: Labelled, as_paper: bool) -> Self:
        import xgboost

        settings: dict[str, Any] = {"objective": "binary:logistic"}
        rows = xgboost.DMatrix(*training)
        if as_paper:
            return cls(xgboost.train(settings, rows, 100))
        booster = xgboost.train(
            settings | {"eta": 0.2, "max_depth": 5, "max_bin": 64},
            rows,
            _MOST_ROUNDS,
            evals=[(xgboost.DMatrix(*validation), "validation")],
            early_stopping_rounds=_PATIENCE // 2,
            verbose_eval=False,
        )
        return cls(booster[: booster.best_iteration + 1])

    @classmethod
    def from_stored(cls, stored: str) -> Self:
        import xgboost

        return cls(xgboost.Booster(model_file=bytearray(stored.encode())))

    def to_stored(self) -> str:
        return str(self.booster.save_raw("json").decode())

    def probabilities(self, matrix: np.ndarray) -> np.ndarray:
        return np.asarray(self.booster.inplace_predict(matrix), dtype=float)

    def contributions(self, matrix: np.ndarray) -> np.ndarray:
        import xgboost

        return np.asarray(self.booster.predict(xgboost.DMatrix(matrix), pred_contribs=True))[:, :-1]


def learner_class(name: str) -> type[Learner]:
    if name != "tabnet":
        return LightGbm if name == "lightgbm" else XgBoost
    try:
        from oncohort.analytics.models.somatic.tabnet import TabNet
    except ImportError:
        raise MissingLibraryError("TabNet is not installed: install oncohort's `tabnet` extra.") from None
    return TabNet
