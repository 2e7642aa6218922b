"""The settings of the model that tells somatic from germline calls."""

from typing import Annotated, Literal

from pydantic import Field

from oncohort.orchestration.settings.model_base import ModelSettings


class SomaticModel(ModelSettings):
    built_in = {"somatic": {"kind": "somatic"}}

    kind: Literal["somatic"]
    #: The probability is their average.
    learners: Annotated[list[Literal["lightgbm", "xgboost", "tabnet"]], Field(min_length=1)] = [
        "lightgbm",
        "xgboost",
    ]
    preset: Literal["early_stopping", "paper"] = "early_stopping"
    folds: int = Field(default=5, ge=2, le=20)
    #: Whether the starter model's tumors take their burden and clonality from the TCGA studies.
    starter_from_tcga: bool = False
