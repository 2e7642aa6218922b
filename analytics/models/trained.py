"""A trained model, ready to predict."""

from dataclasses import dataclass, fields
from typing import Any

import pandas as pd

from oncohort.analytics.models.features import derive_features, input_fields
from oncohort.analytics.models.kinds import Estimator, estimator_class, outcome_probability
from oncohort.analytics.models.specs import ModelSpec
from oncohort.analytics.networks.classifiers import NetworkClassifier


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """One version of a model, with what it learned from."""

    spec: ModelSpec
    estimator: Estimator
    version: int
    #: ISO 8601, in UTC.
    trained_at: str
    data_fingerprint: str
    is_simulated: bool
    n_patients: int
    n_positive: int
    training_studies: list[str]
    #: Includes the training studies.
    scored_studies: list[str]
    #: Why its validation may flatter it, if there is a reason.
    warning: str | None

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def input_fields(self) -> tuple[str, ...]:
        """The columns of `patient_records` that it reads."""
        return input_fields(self.spec)

    @property
    def genes(self) -> tuple[str, ...]:
        return self.spec.genes

    def predict(self, records: pd.DataFrame) -> pd.DataFrame:
        """The `probability` of the outcome for each record, and whether it is above the training rate.

        Records are shaped as `patient_records(connection, model.genes)` gives them. Absent columns are
        unknown, and other columns are ignored.
        """
        probability = outcome_probability(self.estimator, derive_features(records, self.spec))
        is_positive = probability > self.n_positive / self.n_patients
        return pd.DataFrame({"probability": probability, "is_predicted_positive": is_positive})

    def edges(self) -> pd.DataFrame:
        """A network's arcs, weighted by mutual information. Other kinds of model have none."""
        arcs: list[tuple[Any, ...]] = []
        if isinstance(network := self.estimator, NetworkClassifier):
            given_class = network.conditional_mutual_information_
            arcs += [(self.spec.outcome, *to_feature) for to_feature in network.mutual_information_.items()]
            arcs += [(parent, child, given_class.loc[parent, child]) for parent, child in network.arcs_]
        return pd.DataFrame(arcs, columns=["parent", "child", "weight"])

    def to_dict(self) -> dict[str, Any]:
        plain = {field.name: getattr(self, field.name) for field in fields(self)}
        return plain | {"spec": self.spec.to_dict(), "estimator": self.estimator.to_dict()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "TrainedModel":
        spec = ModelSpec.from_dict(stored["spec"])
        estimator = estimator_class(spec.kind).from_dict(stored["estimator"])
        return cls(**stored | {"spec": spec, "estimator": estimator})
