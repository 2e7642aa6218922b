"""The learners' average, with its thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from oncohort.analytics.models.learner import Learner, Sample
from oncohort.analytics.models.somatic.features import EVIDENCE, OPTIONAL, design_matrix
from oncohort.analytics.models.somatic.learners import STARTER, Training, class_of

#: The names of three scores, beside those of the learners.
MODEL, VAF_ALONE, PURECN = "model", "vaf_alone", "purecn"
#: Each optional feature is hidden in a copy of this share of the rows. LightGBM reads NaN as 0 in a column
#: that had none in training.
_SHARE_HIDDEN = 0.1
#: With fewer somatic indels than this, they take the threshold of all calls.
_FEWEST_FOR_THRESHOLD = 20
#: A call is too close to tell if its odds are within this factor of the threshold's.
_CLOSE_ODDS = 3
#: With no labels to tune it on, VAF alone calls a variant somatic up to this fraction.
_USUAL_VAF_LIMIT = 0.35


@dataclass(frozen=True)
class SomaticClassifier:
    features: list[str]
    learners: dict[str, Learner[Training]]
    #: For each score, two thresholds: from which an SNV is called somatic, and from which an indel is.
    thresholds: dict[str, list[float]]
    #: What a TMB counts: the calls that reach their threshold, or a half, or each call by its probability.
    tmb_rule: Literal["threshold", "half", "expected"] = "threshold"

    @classmethod
    def starter(cls) -> Self:
        limits = {MODEL: 0.5, STARTER: 0.5, VAF_ALONE: 1 - _USUAL_VAF_LIMIT}
        thresholds = {name: [limit, limit] for name, limit in limits.items()}
        return cls(list(EVIDENCE), {STARTER: class_of(STARTER)()}, thresholds, "expected")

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
        trained = {name: class_of(name).fit(spec, sample) for name in learners}
        fitted = cls(used, trained, {}, "half" if as_paper else "threshold")
        tuning = training if as_paper else validation
        for name, score in fitted.scores(tuning).items():
            fitted.thresholds[name] = _thresholds(tuning, score)
        # PureCN has learned from none of these patients, so its cut is tuned on the larger part.
        called = training[training["purecn_probability"].notna()]
        if _labels(called).any():
            fitted.thresholds[PURECN] = _thresholds(
                called, called["purecn_probability"].to_numpy(dtype=float)
            )
        return fitted

    def scores(self, candidates: pd.DataFrame) -> dict[str, np.ndarray]:
        matrix = design_matrix(candidates, self.features)
        each = {name: learner.probability(matrix) for name, learner in self.learners.items()}
        average = np.mean([*each.values()], axis=0)
        if "starter_probability" in self.features:
            # A lab's own tumors hold too few hotspots to learn what they mean.
            at_least = candidates["starter_probability"].where(candidates["hotspot_evidence"] > 0, 0)
            average = np.maximum(average, at_least.to_numpy())
        return {MODEL: average, **each, VAF_ALONE: 1 - candidates["vaf"].to_numpy()}

    def predict(self, candidates: pd.DataFrame) -> pd.DataFrame:
        """NAME_score, NAME_call and NAME_in_tmb for each score, and the model's own verdicts."""
        is_indel = candidates["is_indel"].to_numpy(dtype=int)
        columns: dict[str, np.ndarray] = {}
        scores = self.scores(candidates)
        scores[PURECN] = candidates["purecn_probability"].to_numpy(dtype=float)
        thresholds = {name: np.array(self.thresholds.get(name, [0.5, 0.5]))[is_indel] for name in scores}
        for name, score in scores.items():
            is_called = score >= thresholds[name]
            in_tmb = {"threshold": is_called, "half": score >= 0.5, "expected": score}[self.tmb_rule]
            columns |= {f"{name}_score": score, f"{name}_call": is_called, f"{name}_in_tmb": in_tmb * 1.0}
        # A driver that has lost its other allele reads like a germline variant. In a nearly pure tumor so
        # does any clonal mutation, and only a database can speak against it.
        is_in_doubt = candidates["driver_reason"].notna()
        if STARTER in self.learners:
            is_in_doubt |= candidates["is_nearly_pure"].fillna(False) & (candidates["database_evidence"] >= 0)
        return pd.DataFrame(columns, index=candidates.index).assign(
            probability=scores[MODEL],
            is_predicted_somatic=columns[f"{MODEL}_call"],
            share_in_tmb=columns[f"{MODEL}_in_tmb"],
            threshold=thresholds[MODEL],
            verdict=verdicts(scores[MODEL], thresholds[MODEL], is_in_doubt.to_numpy(dtype=bool)),
        )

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
        return {
            "features": self.features,
            "learners": learners,
            "thresholds": self.thresholds,
            "tmb_rule": self.tmb_rule,
        }

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        learners = {name: class_of(name).from_stored(each) for name, each in stored["learners"].items()}
        return cls(stored["features"], learners, stored["thresholds"], stored.get("tmb_rule", "threshold"))


def uncertain_range(threshold: Any) -> tuple[Any, Any]:
    """The probabilities between which a call is too close to tell."""
    lower = threshold / (threshold + _CLOSE_ODDS * (1 - threshold))
    return lower, _CLOSE_ODDS * threshold / (_CLOSE_ODDS * threshold + 1 - threshold)


def describe_thresholds(of_snvs: float, of_indels: float) -> str:
    snvs, indels = (
        "{:.2f} (uncertain from {:.2f} to {:.2f})".format(each, *uncertain_range(each))
        for each in (of_snvs, of_indels)
    )
    return snvs if snvs == indels else f"{snvs} for SNVs, {indels} for indels"


def verdicts(probability: np.ndarray, threshold: np.ndarray, is_in_doubt: np.ndarray) -> np.ndarray:
    """A call that `is_in_doubt` is never called germline, however low its probability."""
    lower, upper = uncertain_range(threshold)
    is_germline = (probability <= lower) & ~is_in_doubt
    return np.select([probability >= upper, is_germline], ["somatic", "germline"], "uncertain")


def best_f1_threshold(is_somatic: np.ndarray, score: np.ndarray) -> float:
    """The threshold with the best F1, halfway between the last score called and the first not called."""
    values, places = np.unique(-score, return_inverse=True)
    hits, called = np.bincount(places, is_somatic).cumsum(), np.bincount(places).cumsum()
    best = int((hits / (called + is_somatic.sum())).argmax())
    return float(-values[best : best + 2].mean())


def _thresholds(candidates: pd.DataFrame, score: np.ndarray) -> list[float]:
    is_somatic, is_indel = _labels(candidates), candidates["is_indel"].to_numpy(dtype=bool)
    return [
        best_f1_threshold(is_somatic[rows], score[rows])
        if is_somatic[rows].sum() >= _FEWEST_FOR_THRESHOLD
        else best_f1_threshold(is_somatic, score)
        for rows in (~is_indel, is_indel)
    ]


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
