"""Bayesian rules as a learner of one class's probability."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import logit

from oncohort.analytics.models.learner import Learner, Sample
from oncohort.analytics.rules import BayesianRuleClassifier
from oncohort.analytics.rules.rule_set import RuleSet
from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.shapley import shapley_values


class RuleSpec(NamedTuple):
    classifier: BayesianRuleClassifier
    #: The class whose probability is wanted.
    positive: Any


@dataclass(frozen=True, eq=False)
class RuleLearner(Learner[RuleSpec]):
    rules: RuleSet
    positive: Any

    @classmethod
    def fit(cls, spec: RuleSpec, sample: Sample) -> Self:
        return cls(spec.classifier.fit(sample.features, sample.outcome).rule_set_, spec.positive)

    @property
    def genes(self) -> list[str]:
        return [parent.name for parent in self.rules.parents]

    def bins(self, features: pd.DataFrame) -> NDArray[np.intp]:
        """The range that each gene's value is in. A gene without a column is unknown."""
        return self.rules.bins(features.reindex(columns=self.genes).to_numpy(float).T)

    def probability(self, features: pd.DataFrame) -> Floats:
        return self._probability(self.bins(features))

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        """Shapley values, against a sample of which nothing is known."""
        distinct, position = np.unique(self.bins(features), axis=0, return_inverse=True)
        values = [shapley_values(lambda bins: logit(self._probability(bins)), row) for row in distinct]
        return pd.DataFrame(np.array(values)[position], features.index, self.genes)

    def to_stored(self) -> dict[str, Any]:
        return {"rules": self.rules.to_dict(), "positive": self.positive}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        return cls(RuleSet.from_dict(stored["rules"]), stored["positive"])

    def _probability(self, bins: NDArray[np.intp]) -> Floats:
        return self.rules.probabilities(bins)[:, list(self.rules.classes).index(self.positive)]
