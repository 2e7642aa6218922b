"""A trained patient model, ready to predict."""

import os
import warnings
from dataclasses import dataclass
from typing import Any

import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.models.patient.built_in import BUILT_IN, FROM_PRIORS, PRIOR_RATES, answers_from_priors
from oncohort.analytics.models.patient.features import as_learned, derive_features, input_fields
from oncohort.analytics.models.patient.learner import PatientLearner, class_of
from oncohort.analytics.models.patient.logistic import Logistic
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
    #: Among the persons learned from.
    outcome_rate: float

    @classmethod
    def of(cls, stored: StoredVersion) -> "TrainedModel":
        info = stored.info
        if info.family != FAMILY:
            raise OncohortError(
                f"{info.name} is a {info.settings['kind']} model, not one of patients' outcomes."
            )
        settings = {key: value for key, value in stored.content["spec"].items() if key != "name"}
        spec = ModelSpec.model_validate(settings)
        rate = (
            stored.content["outcome_rate"] if info.n_positive is None else info.n_positive / info.n_patients
        )
        return cls(spec, class_of(spec).from_stored(stored.content["learner"]), info, rate)

    @classmethod
    def of_priors(cls, name: str) -> "TrainedModel":
        """A built-in model as it is before any patient. It is version 0, and is stored nowhere."""
        spec = ModelSpec.model_validate(BUILT_IN[name])
        info = VersionInfo(
            name=name,
            version=0,
            family=FAMILY,
            settings=BUILT_IN[name],
            outcome=spec.outcome,
            n_patients=0,
            n_positive=0,
            training_studies=[],
            scored_studies=[],
            is_simulated=False,
            summary="its priors alone",
            warning=FROM_PRIORS.format(name=name),
            training_method="set from its priors",
            trained_at="",
            data_fingerprint="",
            exclusions={},
            method=None,
            libraries={},
        )
        return cls(spec, Logistic.of_priors(spec, PRIOR_RATES[name]), info, PRIOR_RATES[name])

    @property
    def is_from_priors(self) -> bool:
        return self.info.version == 0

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

    def features(self, records: pd.DataFrame) -> pd.DataFrame:
        return as_learned(derive_features(records, self.learner.columns), self.spec)

    def predict(self, records: pd.DataFrame) -> pd.DataFrame:
        """Each record's `probability`, with the `lower` and `upper` ends of its 95% credible interval.

        LightGBM has no interval. `is_predicted_positive` means above `outcome_rate`, and is missing if no
        feature is known. A model of survival also gives that at 6, 12 and 24 months.
        """
        known = derive_features(records, self.learner.columns)
        features = as_learned(known, self.spec)
        scores = self.learner.scores(features)
        probability = scores.pop("probability")
        lower, upper = self.learner.interval(features) or (None, None)
        columns = {"probability": probability, "lower": lower, "upper": upper}
        columns |= verdicts(probability, self.outcome_rate, known.notna())
        return pd.DataFrame(columns, index=records.index).assign(**scores.to_dict("series"))

    def curves(self, records: pd.DataFrame) -> pd.DataFrame:
        """Each record's predicted `survival` at each of `months`, with its 95% band, on its own index."""
        if (curves := self.learner.curves(self.features(records))) is None:
            raise OncohortError(f"Only a cox model has a curve, and {self.name} is a {self.spec.kind} model.")
        return curves


def verdicts(
    probability: pd.Series, rate: pd.Series | float, has_value: pd.DataFrame
) -> dict[str, pd.Series]:
    """How many features each record has, and its verdict. With none, it has only the base rate."""
    n_known = has_value.sum(axis="columns")
    is_positive = (probability > rate).astype("boolean").where(n_known > 0)
    return {"is_predicted_positive": is_positive, "n_known_features": n_known}


def stored_content(name: str, spec: ModelSpec, learner: PatientLearner, rate: float) -> dict[str, Any]:
    """What `TrainedModel.of` reads."""
    return {"spec": {"name": name, **spec.model_dump()}, "learner": learner.to_stored(), "outcome_rate": rate}


def load_model(
    name: str, version: int | None = None, *, workspace: str | os.PathLike[str] | None = None
) -> TrainedModel:
    """A model of patients' outcomes; by default the current version, in `connect`'s workspace.

    With nothing to learn from, `ici_benefit` and `ici_response` answer from their priors, with a warning.
    """
    located = Workspace.locate(workspace)
    if version is None and answers_from_priors(located, name):
        warnings.warn(FROM_PRIORS.format(name=name), stacklevel=2)
        return TrainedModel.of_priors(name)
    return TrainedModel.of(find_version(located, name, version))
