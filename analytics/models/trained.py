"""A trained model, ready to predict."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from oncohort.analytics.models.features import derive_features, input_fields
from oncohort.analytics.models.kinds import Estimator, estimator_class, outcome_probability
from oncohort.analytics.models.specs import ModelSpec
from oncohort.analytics.models.store import Description, find_version
from oncohort.analytics.networks.classifiers import NetworkClassifier
from oncohort.analytics.workspace import Workspace


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """One version of a model, with what it learned from."""

    spec: ModelSpec
    estimator: Estimator
    info: Description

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
        is_positive = probability > self.info.n_positive / self.info.n_patients
        return pd.DataFrame({"probability": probability, "is_predicted_positive": is_positive})

    def edges(self) -> pd.DataFrame:
        """A network's arcs, weighted by mutual information. Other kinds of model have none."""
        arcs: list[tuple[Any, ...]] = []
        if isinstance(network := self.estimator, NetworkClassifier):
            given_class = network.conditional_mutual_information_
            arcs += [(self.spec.outcome, *to_feature) for to_feature in network.mutual_information_.items()]
            arcs += [(parent, child, given_class.loc[parent, child]) for parent, child in network.arcs_]
        return pd.DataFrame(arcs, columns=["parent", "child", "weight"])


def load_model(workspace: Workspace, name: str) -> TrainedModel:
    stored = find_version(workspace, name)
    spec = ModelSpec.from_dict(stored.content["spec"])
    return TrainedModel(spec, estimator_class(spec.kind).from_dict(stored.content["estimator"]), stored.info)
