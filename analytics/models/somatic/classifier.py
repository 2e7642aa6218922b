"""The learners' average, with its thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from oncohort.analytics.models.learner import Learner, Sample
from oncohort.analytics.models.somatic.features import OPTIONAL, design_matrix
from oncohort.analytics.models.somatic.learners import Training, class_of

#: The names of two scores, beside those of the learners.
MODEL, VAF_ALONE = "model", "vaf_alone"
#: Each optional feature is hidden in a copy of this share of the rows. LightGBM reads NaN as 0 in a column
#: that had none in training.
_SHARE_HIDDEN = 0.1
#: With fewer somatic indels than this, they take the threshold of all calls.
_FEWEST_FOR_THRESHOLD = 20


@dataclass(frozen=True)
class SomaticClassifier:
    features: list[str]
    learners: dict[str, Learner[Training]]
    #: For each score, two thresholds: from which an SNV is called somatic, and from which an indel is.
    thresholds: dict[str, list[float]]

    @classmethod
    def fit(
        cls,
        training: pd.DataFrame,
        validation: pd.DataFrame,
        features: Sequence[str],
        learners: Sequence[str],
        as_paper: bool = False,
    ) -> Self:
        """`validation` holds other patients. They stop training and, unless `as_paper`, set thresholds."""
        used = [name for name in features if training[name].notna().any()]
        spec = Training(Sample(design_matrix(validation, used), _labels(validation)), as_paper)
        sample = _with_gaps(training, used)
        fitted = cls(used, {name: class_of(name).fit(spec, sample) for name in learners}, {})
        tuning = training if as_paper else validation
        is_somatic, is_indel = _labels(tuning), tuning["is_indel"].to_numpy(dtype=bool)
        for name, score in fitted.scores(tuning).items():
            fitted.thresholds[name] = [
                best_f1_threshold(is_somatic[rows], score[rows])
                if is_somatic[rows].sum() >= _FEWEST_FOR_THRESHOLD
                else best_f1_threshold(is_somatic, score)
                for rows in (~is_indel, is_indel)
            ]
        return fitted

    def scores(self, candidates: pd.DataFrame) -> dict[str, np.ndarray]:
        matrix = design_matrix(candidates, self.features)
        each = {name: learner.probability(matrix) for name, learner in self.learners.items()}
        return {MODEL: np.mean([*each.values()], axis=0), **each, VAF_ALONE: 1 - candidates["vaf"].to_numpy()}

    def predict(self, candidates: pd.DataFrame) -> pd.DataFrame:
        """For each score, the columns NAME_score and NAME_call."""
        is_indel, columns = candidates["is_indel"].to_numpy(dtype=int), {}
        for name, score in self.scores(candidates).items():
            columns[f"{name}_score"] = score
            columns[f"{name}_call"] = score >= np.array(self.thresholds[name])[is_indel]
        return pd.DataFrame(columns, index=candidates.index)

    def explain(self, candidates: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """By learner, each feature's part in each verdict: SHAP values in log odds, or TabNet's attention."""
        matrix = design_matrix(candidates, self.features)
        belongs = matrix.columns.to_numpy()[:, None] == np.array(self.features)
        return {
            name: pd.DataFrame(
                learner.contributions(matrix).to_numpy() @ belongs, candidates.index, self.features
            )
            for name, learner in self.learners.items()
        }

    def to_stored(self) -> dict[str, Any]:
        learners = {name: learner.to_stored() for name, learner in self.learners.items()}
        return {"features": self.features, "learners": learners, "thresholds": self.thresholds}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        learners = {name: class_of(name).from_stored(each) for name, each in stored["learners"].items()}
        return cls(stored["features"], learners, stored["thresholds"])


def best_f1_threshold(is_somatic: np.ndarray, score: np.ndarray) -> float:
    """The threshold with the best F1, halfway between the last score called and the first not called."""
    values, places = np.unique(-score, return_inverse=True)
    hits, called = np.bincount(places, is_somatic).cumsum(), np.bincount(places).cumsum()
    best = int((hits / (called + is_somatic.sum())).argmax())
    return float(-values[best : best + 2].mean())


def _labels(candidates: pd.DataFrame) -> np.ndarray:
    return candidates["is_somatic"].to_numpy(dtype=bool)


def _with_gaps(candidates: pd.DataFrame, features: list[str]) -> Sample:
    rng = np.random.default_rng(0)
    matrix, labels = design_matrix(candidates, features), _labels(candidates)
    optional = [name for name in features if name in OPTIONAL]
    copied = rng.choice(len(matrix), int(len(matrix) * _SHARE_HIDDEN * len(optional)), replace=False)
    copies = matrix.to_numpy()[copied]
    for number, name in enumerate(optional):
        # Files often lack several at once.
        is_hidden = (np.arange(len(copies)) % len(optional) == number) | (rng.random(len(copies)) < 0.25)
        copies[np.ix_(is_hidden, matrix.columns == name)] = np.nan
    rows = pd.DataFrame(np.vstack([matrix, copies]), columns=matrix.columns, copy=False)
    return Sample(rows, np.r_[labels, labels[copied]])
