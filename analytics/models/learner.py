"""What every kind of model provides, in every family."""

from abc import ABC, abstractmethod
from importlib import import_module
from typing import Any, Generic, NamedTuple, Self, TypeVar

import pandas as pd
from numpy.typing import NDArray

from oncohort.analytics.errors import MissingLibraryError
from oncohort.analytics.stats import Floats

SpecT = TypeVar("SpecT")


class Sample(NamedTuple):
    """Rows to learn from."""

    features: pd.DataFrame
    #: True or false, except that rules can learn several classes.
    outcome: NDArray[Any]
    #: Each row's study, for a learner that allows for differences between them.
    studies: NDArray[Any] | None = None
    #: For a model of survival, the time to the event or to censoring. `outcome` is then the event.
    months: Floats | None = None


class Learner(ABC, Generic[SpecT]):
    """A fitted model of the probability of one outcome. Any feature of any row can be missing."""

    @classmethod
    @abstractmethod
    def fit(cls, spec: SpecT, sample: Sample) -> Self:
        """The same spec and sample give the same model."""

    @abstractmethod
    def probability(self, features: pd.DataFrame) -> Floats: ...

    @abstractmethod
    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        """How far each feature moves each row's log odds."""

    @abstractmethod
    def to_stored(self) -> Any:
        """Values that `json.dumps` takes. Users keep them, so every key is spelled out and never changes."""

    @classmethod
    @abstractmethod
    def from_stored(cls, stored: Any) -> Self: ...


def learner_class(path: str) -> Any:
    """The class at a path such as `patient.logistic.Logistic`. Its library loads only when it is needed."""
    module, _, name = path.rpartition(".")
    try:
        return getattr(import_module(f"{__package__}.{module}"), name)
    except ModuleNotFoundError as error:
        remedy = "Install oncohort's `tabnet` extra" if name == "TabNet" else "Install oncohort again"
        raise MissingLibraryError(
            f"The model needs {error.name}, which is not installed. {remedy}."
        ) from None
