"""A trained patient model, ready to predict."""

import os
from dataclasses import dataclass
from typing import Any

import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.models.patient.features import derive_features, input_fields
from oncohort.analytics.models.patient.learner import PatientLearner, class_of
from oncohort.analytics.models.patient.specs import ModelSpec, is_gene
from oncohort.analytics.storage.model_versions import StoredVersion, VersionInfo, find_version
from oncohort.analytics.storage.workspace import Workspace

FAMILY = "patient"


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """One version of a model.

    Its methods take records shaped as `patient_records(connection, model.genes)` gives them. Absent
    columns are unknown, and other columns are ignored.
    """

    spec: ModelSpec
    learner: PatientLearner
    info: VersionInfo

    @classmethod
    def of(cls, stored: StoredVersion) -> "TrainedModel":
        info = stored.info
        if info.family != FAMILY:
            raise OncohortError(
                f"{info.name} is a {info.settings['kind']} model, not one of patients' outcomes."
            )
        settings = {key: value for key, value in stored.content["spec"].items() if key != "name"}
        spec = ModelSpec.model_validate(settings)
        return cls(spec, class_of(spec).from_stored(stored.content["learner"]), info)

    @property
    def name(self) -> str:
        return self.info.name

    @property
    def input_fields(self) -> list[str]:
        """The columns that it reads, apart from its genes."""
        return input_fields(name for name in self.learner.columns if not is_gene(name))

    @property
    def genes(self) -> list[str]:
        return list(filter(is_gene, self.learner.columns))

    @property
    def outcome_rate(self) -> float:
        """Among the persons learned from."""
        return (self.info.n_positive or 0) / self.info.n_patients

    def features(self, records: pd.DataFrame) -> pd.DataFrame:
        return derive_features(records, self.learner.columns, self.spec.unprofiled_as_wild_type)

    def predict(self, records: pd.DataFrame) -> pd.DataFrame:
        """Each record's `probability`, with the `lower` and `upper` ends of its 95% credible interval.

        LightGBM has no interval. `is_predicted_positive` means above `outcome_rate`.
        """
        features = self.features(records)
        probability = self.learner.probability(features)
        lower, upper = self.learner.interval(features) or (None, None)
        columns = {
            "probability": probability,
            "lower": lower,
            "upper": upper,
            "is_predicted_positive": probability > self.outcome_rate,
            "n_known_features": features.notna().sum(axis="columns"),
        }
        return pd.DataFrame(columns, index=records.index)


def stored_content(name: str, spec: ModelSpec, learner: PatientLearner) -> dict[str, Any]:
    """What `TrainedModel.of` reads."""
    return {"spec": {"name": name, **spec.model_dump()}, "learner": learner.to_stored()}


def load_model(
    name: str, version: int | None = None, *, workspace: str | os.PathLike[str] | None = None
) -> TrainedModel:
    """A model of patients' outcomes; by default the current version, in `connect`'s workspace."""
    return TrainedModel.of(find_version(Workspace.locate(workspace), name, version))
