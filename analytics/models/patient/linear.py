"""What the logistic and the Cox model share: a linear effect of each input, with a normal prior."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.patient.encoding import EncodedLearner, Encoding
from oncohort.analytics.models.patient.inputs import InputModel, Pattern
from oncohort.analytics.models.patient.specs import ModelSpec
from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.metrics import Z_95

#: The prior standard deviation of the effect of one standard deviation of an input with no prior of its own.
EFFECT_SD = 0.5
#: Smaller studies than these share an effect.
MOST_STUDIES = 40


@dataclass(eq=False)
class LinearLearner(EncodedLearner):
    inputs: InputModel
    #: Any intercept, then the effect of one standard deviation of each input.
    weights: Floats
    covariance: Floats

    def shares(self, scores: Floats, patterns: list[Pattern]) -> Floats:
        """Each known input's effect, with credit for what it says of the unknown ones."""
        shares = np.zeros_like(scores)
        for pattern in patterns:
            known = np.ix_(pattern.rows, pattern.is_known)
            shares[known] = scores[known] * (pattern.regression @ self.weights[self._effects])
        return shares

    def ranges(self) -> dict[str, tuple[float, float]]:
        reach = self.inputs.reach * self.inputs.sd
        ends = zip(self.encoding.terms, self.inputs.mean - reach, self.inputs.mean + reach, strict=True)
        return {name: (low, high) for (name, state), low, high in ends if state is None}

    def tables(self, spec: ModelSpec, sample: Sample) -> dict[str, pd.DataFrame]:
        sd = self.inputs.sd
        effect = self.weights[self._effects] / sd
        margin = Z_95 * np.diag(self.covariance)[self._effects] ** 0.5 / sd
        prior = np.reshape(effect_priors(spec, self.encoding, self.inputs), (-1, 2)) / sd[:, np.newaxis]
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

    @staticmethod
    def stored_effects(stored: dict[str, Any]) -> tuple[Encoding, InputModel, Floats, Floats]:
        weights = np.array(stored["weights"])
        covariance = np.reshape(stored["covariance"], (len(weights), len(weights)))
        return Encoding(stored["states"]), InputModel.from_stored(stored["inputs"]), weights, covariance

    @property
    def _effects(self) -> slice:
        return slice(len(self.weights) - len(self.inputs.sd), None)


def effect_priors(spec: ModelSpec, encoding: Encoding, inputs: InputModel) -> list[tuple[float, float]]:
    """The mean and standard deviation of each input's effect, per standard deviation of the input."""
    return [
        (spec.priors[name][0] * sd, spec.priors[name][1] * sd) if name in spec.priors else (0, EFFECT_SD)
        for (name, _), sd in zip(encoding.terms, inputs.sd, strict=True)
    ]


def study_columns(sample: Sample) -> NDArray[np.bool_]:
    """Whether each row is of each study. With these, a difference between studies is no input's effect."""
    largest = pd.Series(sample.studies).value_counts().index[:MOST_STUDIES]
    return largest.get_indexer(pd.Index(sample.studies))[:, np.newaxis] == np.arange(len(largest))
