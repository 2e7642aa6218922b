"""The settings of the model that tells somatic from germline calls."""

from typing import Annotated, Literal

from pydantic import Field

from oncohort.orchestration.settings.model_base import ModelSettings


class SomaticModel(ModelSettings):
    built_in = {"somatic": {"kind": "somatic"}}
    method_packages = ("analytics.models.somatic", "orchestration.models.somatic")

    kind: Literal["somatic"]
    #: The probability is their average.
    learners: Annotated[list[Literal["lightgbm", "xgboost", "tabnet"]], Field(min_length=1)] = [
        "lightgbm",
        "xgboost",
    ]
    preset: Literal["early_stopping", "paper"] = "early_stopping"
    folds: int = Field(default=5, ge=2, le=20)
    #: Has no effect, since the starter model is no longer simulated. Older settings may still have it.
    starter_from_tcga: bool = False

    def input_tables(self) -> list[str]:
        """None of them may depend on its scores."""
        of_tumors = [f"int_tumor_{name}" for name in ("drivers", "features", "samples", "segments", "snps")]
        return [*of_tumors, "int_study_rules", "stg_clinical"]
