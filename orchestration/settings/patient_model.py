"""The settings of a model of patients' outcomes."""

from typing import Literal

from oncohort.orchestration.settings.model_base import ModelSettings


class PatientModel(ModelSettings):
    kind: Literal["naive_bayes", "tan"]
    root: str | None = None
