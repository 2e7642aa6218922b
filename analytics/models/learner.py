"""What each kind of patient model provides."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncohort.analytics.models.patient.specs import ModelSpec
from oncohort.analytics.stats import Floats


class Sample(NamedTuple):
    """Patients to learn from."""

    features: pd.DataFrame
    outcome: NDArray[np.bool_]
    studies: NDArray[Any]


class Change(NamedTuple):
    """From one version's patients to the next one's. A corrected patient is in both."""

    added: Sample
    removed: Sample


class Learner(ABC):
    """A fitted model of a yes-or-no outcome. It takes missing values, and is stored as JSON."""

    @property
    @abstractmethod
    def columns(self) -> list[str]:
        """The features that it reads."""

    @classmethod
    @abstractmethod
    def fit(cls, spec: ModelSpec, sample: Sample) -> Self: ...

    @abstractmethod
    def probability(self, features: pd.DataFrame) -> Floats: ...

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    @classmethod
    @abstractmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self: ...

    def update(self, sample: Sample, change: Change) -> str | None:
        """Become the model of `sample` and say how, or return None if that takes a new fit."""
        return None

    def interval(self, features: pd.DataFrame) -> tuple[Floats, Floats] | None:
        """The ends of each probability's 95% credible interval, if this kind has one."""
        return None

    @abstractmethod
    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        """How far each feature moves each row's log odds."""

    @abstractmethod
    def categories(self, name: str) -> list[str] | None:
        """The states that it knows of a feature that is text; None for a number or a flag."""

    def posteriors(self, features: pd.DataFrame) -> pd.DataFrame:
        """The `probability` of each `state` of each unknown `node`, if this kind models them."""
        return pd.DataFrame({"node": [], "state": [], "probability": []})

    def tables(self, spec: ModelSpec, sample: Sample) -> dict[str, pd.DataFrame]:
        """What it learned from the sample, as rows of the warehouse's model tables."""
        return {}
