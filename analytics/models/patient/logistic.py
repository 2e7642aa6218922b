"""A Bayesian logistic model that integrates over whichever inputs are unknown."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.patient.encoding import Encoding
from oncohort.analytics.models.patient.features import derive_features, feature
from oncohort.analytics.models.patient.inputs import InputModel, Pattern
from oncohort.analytics.models.patient.linear import LinearLearner, effect_priors, study_columns
from oncohort.analytics.models.patient.specs import ModelSpec
from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.metrics import Z_95
from oncohort.analytics.stats.regression import posterior_mode

#: Prior standard deviations in log odds: of the intercept, and of a study's own.
INTERCEPT_SD, STUDY_SD = 2.5, 0.3
_ROUNDS = 3


@dataclass(eq=False)
class Logistic(LinearLearner):
    """The log odds are linear in the inputs, with an intercept of each study's own.

    Those intercepts keep a difference between studies from passing as the effect of an input. A
    prediction is for a new study, so it averages over them as it does over unknown inputs.
    """

    @classmethod
    def fit(cls, spec: ModelSpec, sample: Sample) -> Self:
        encoding = Encoding.learn(sample.features)
        matrix = encoding.matrix(sample.features)
        inputs = InputModel.learn(matrix, [feature(name) for name, _ in encoding.terms])
        scores, patterns = inputs.expect(matrix)
        of_study = study_columns(sample)
        design = np.column_stack([np.ones(len(scores)), scores, of_study])

        effects = effect_priors(spec, encoding, inputs)
        priors = [(0, INTERCEPT_SD), *effects, *[(0, STUDY_SD)] * of_study.shape[1]]
        mean, sd = np.array(priors, dtype=float).T
        weights, shared = mean, 1 + scores.shape[1]
        # How much the unknown inputs blur a row depends on the weights, so the two are settled in turn.
        for _ in range(_ROUNDS):
            blur = _blur(inputs.unknown_variance(patterns, weights[1:shared]))
            weights, covariance = posterior_mode(
                design * blur[:, np.newaxis], sample.outcome, mean, sd, weights
            )
        return cls(encoding, inputs, weights[:shared], covariance[:shared, :shared])

    @classmethod
    def of_priors(cls, spec: ModelSpec, rate: float) -> Self:
        """The model before any patient: the priors, each input's typical values, and this base rate."""
        nobody = derive_features(pd.DataFrame(), [name for name in spec.features if name in spec.priors])
        encoding = Encoding(dict.fromkeys(nobody.columns))
        inputs = InputModel.learn(encoding.matrix(nobody), [feature(name) for name in nobody.columns])
        mean, sd = np.array([(0, STUDY_SD), *effect_priors(spec, encoding, inputs)], dtype=float).T
        mean[0] = logit(rate) / _blur(mean @ mean + STUDY_SD**2)
        return cls(encoding, inputs, mean, np.diag(sd**2))

    def probability(self, features: pd.DataFrame) -> Floats:
        design, _ = self._design(features)
        return np.asarray(expit(design @ self.weights))

    def interval(self, features: pd.DataFrame) -> tuple[Floats, Floats]:
        design, _ = self._design(features)
        log_odds = design @ self.weights
        margin = Z_95 * ((design @ self.covariance) * design).sum(axis=1) ** 0.5
        return expit(log_odds - margin), expit(log_odds + margin)

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        """Relative to an average patient."""
        design, patterns = self._design(features)
        return self.encoding.by_feature(self.shares(design[:, 1:], patterns), features.index)

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        return cls(*cls.stored_effects(stored))

    def _design(self, features: pd.DataFrame) -> tuple[Floats, list[Pattern]]:
        scores, patterns = self.inputs.expect(self.encoding.matrix(features))
        blur = _blur(self.inputs.unknown_variance(patterns, self.weights[1:]) + STUDY_SD**2)
        return np.column_stack([np.ones(len(scores)), scores]) * blur[:, np.newaxis], patterns


def _blur(variance: Floats) -> Floats:
    """The probit approximation: the mean of expit(x) over a normal x is near expit(this * mean of x)."""
    return (1 + np.pi * variance / 8) ** -0.5
