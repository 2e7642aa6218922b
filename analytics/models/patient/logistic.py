"""A Bayesian logistic model that integrates over whichever inputs are unknown."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.patient.encoding import EncodedLearner, Encoding
from oncohort.analytics.models.patient.features import feature
from oncohort.analytics.models.patient.inputs import InputModel, Pattern
from oncohort.analytics.models.patient.specs import ModelSpec
from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.metrics import Z_95
from oncohort.analytics.stats.regression import posterior_mode

#: Prior standard deviations in log odds: of the intercept, of a study's own, and of the effect of one
#: standard deviation of an input that has no prior in the settings.
INTERCEPT_SD, STUDY_SD, EFFECT_SD = 2.5, 0.3, 0.5
#: Smaller studies than these share an intercept.
MOST_STUDIES = 40
_ROUNDS = 3


@dataclass(eq=False)
class Logistic(EncodedLearner):
    """The log odds are linear in the inputs, with an intercept of each study's own.

    Those intercepts keep a difference between studies from passing as the effect of an input. A
    prediction is for a new study, so it averages over them as it does over unknown inputs.
    """

    inputs: InputModel
    #: The intercept, then the effect of one standard deviation of each input.
    weights: Floats
    covariance: Floats

    @classmethod
    def fit(cls, spec: ModelSpec, sample: Sample) -> Self:
        encoding = Encoding.learn(sample.features)
        matrix = encoding.matrix(sample.features)
        inputs = InputModel.learn(matrix, [feature(name) for name, _ in encoding.terms])
        scores, patterns = inputs.expect(matrix)
        largest = pd.Series(sample.studies).value_counts().index[:MOST_STUDIES]
        of_study = largest.get_indexer(pd.Index(sample.studies))[:, np.newaxis] == np.arange(len(largest))
        design = np.column_stack([np.ones(len(scores)), scores, of_study])

        priors = [(0, INTERCEPT_SD), *_priors(spec, encoding, inputs), *[(0, STUDY_SD)] * len(largest)]
        mean, sd = np.array(priors, dtype=float).T
        weights, shared = mean, 1 + scores.shape[1]
        # How much the unknown inputs blur a row depends on the weights, so the two are settled in turn.
        for _ in range(_ROUNDS):
            blur = _blur(inputs.unknown_variance(patterns, weights[1:shared]))
            weights, covariance = posterior_mode(
                design * blur[:, np.newaxis], sample.outcome, mean, sd, weights
            )
        return cls(encoding, inputs, weights[:shared], covariance[:shared, :shared])

    def probability(self, features: pd.DataFrame) -> Floats:
        design, _ = self._design(features)
        return np.asarray(expit(design @ self.weights))

    def interval(self, features: pd.DataFrame) -> tuple[Floats, Floats]:
        design, _ = self._design(features)
        log_odds = design @ self.weights
        margin = Z_95 * ((design @ self.covariance) * design).sum(axis=1) ** 0.5
        return expit(log_odds - margin), expit(log_odds + margin)

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        """Relative to an average patient. A known input also gets credit for what it says of unknown ones."""
        design, patterns = self._design(features)
        shares = np.zeros_like(design[:, 1:])
        for pattern in patterns:
            known = np.ix_(pattern.rows, pattern.is_known)
            shares[known] = design[:, 1:][known] * (pattern.regression @ self.weights[1:])
        return self.encoding.by_feature(shares, features.index)

    def tables(self, spec: ModelSpec, sample: Sample) -> dict[str, pd.DataFrame]:
        effect = self.weights[1:] / self.inputs.sd
        margin = Z_95 * np.diag(self.covariance)[1:] ** 0.5 / self.inputs.sd
        prior = np.reshape(_priors(spec, self.encoding, self.inputs), (-1, 2)) / self.inputs.sd[:, np.newaxis]
        rows = pd.DataFrame(self.encoding.terms, columns=["feature", "state"]).assign(
            reference=[
                state and next(iter(self.encoding.states[name] or []), None)
                for name, state in self.encoding.terms
            ],
            coefficient=effect,
            lower=effect - margin,
            upper=effect + margin,
            prior_mean=prior[:, 0],
            prior_sd=prior[:, 1],
            n_known=(~np.isnan(self.encoding.matrix(sample.features))).sum(axis=0),
        )
        return {"model_coefficients": rows}

    def to_stored(self) -> dict[str, Any]:
        return {
            "states": self.encoding.states,
            "inputs": self.inputs.to_stored(),
            "weights": self.weights.tolist(),
            "covariance": self.covariance.tolist(),
        }

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        inputs = InputModel.from_stored(stored["inputs"])
        return cls(
            Encoding(stored["states"]), inputs, np.array(stored["weights"]), np.array(stored["covariance"])
        )

    def _design(self, features: pd.DataFrame) -> tuple[Floats, list[Pattern]]:
        scores, patterns = self.inputs.expect(self.encoding.matrix(features))
        blur = _blur(self.inputs.unknown_variance(patterns, self.weights[1:]) + STUDY_SD**2)
        return np.column_stack([np.ones(len(scores)), scores]) * blur[:, np.newaxis], patterns


def _blur(variance: Floats) -> Floats:
    """The probit approximation: the mean of expit(x) over a normal x is near expit(this * mean of x)."""
    return (1 + np.pi * variance / 8) ** -0.5


def _priors(spec: ModelSpec, encoding: Encoding, inputs: InputModel) -> list[tuple[float, float]]:
    """The mean and standard deviation of each input's effect, per standard deviation of the input."""
    return [
        (spec.priors[name][0] * sd, spec.priors[name][1] * sd) if name in spec.priors else (0, EFFECT_SD)
        for (name, _), sd in zip(encoding.terms, inputs.sd, strict=True)
    ]
