"""The learner for a lab with no labelled tumor. It adds up the evidence that `evidence.weigh` found."""

from typing import Any, Self

import pandas as pd
from scipy.special import expit

from oncohort.analytics.models.learner import Learner, Sample
from oncohort.analytics.models.somatic.learners import Training
from oncohort.analytics.stats import Floats


class Starter(Learner[Training]):
    """Its features are log odds already, so it has nothing to fit or to store."""

    @classmethod
    def fit(cls, spec: Training, sample: Sample) -> Self:
        return cls()

    def probability(self, features: pd.DataFrame) -> Floats:
        return expit(features.to_numpy(dtype=float).sum(axis=1))

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        return features

    def to_stored(self) -> None:
        return None

    @classmethod
    def from_stored(cls, stored: Any) -> Self:
        return cls()
