"""The settings of a model of rules on expression. docs/rules.md explains each."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from oncohort.orchestration.settings.base import StudyId
from oncohort.orchestration.settings.model_base import ModelSettings

Strength = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class RulesModel(ModelSettings):
    method_packages = ("analytics.models.rules", "analytics.rules", "orchestration.models.rules")

    kind: Literal["rules"]
    study: StudyId
    outcome: str = "sample_class"
    classes: list[str] = []
    positive: str | None = None
    expected: list[str] = []
    expected_file: str | None = None
    expected_set: str | None = None
    unwanted: list[str] = []
    unwanted_file: str | None = None
    unwanted_set: str | None = None
    weights: dict[str, Strength] = {}
    discovery: bool = False
    prior_weight: Strength | None = None
    sweep: list[Strength] = Field(default=[0, 1, 2, 4, 6, 8, 10, 20], min_length=1, max_length=50)
    truth: list[str] = []
    max_parents: int = Field(default=8, ge=1, le=20)
    beam_width: int = Field(default=1, ge=1, le=1000)
    compare: bool = True
    n_folds: int = Field(default=10, ge=2, le=20)
    n_repeats: int = Field(default=5, ge=1, le=100)
    seed: int = Field(default=0, ge=0)

    def input_tables(self) -> list[str]:
        return [
            "clinical_attributes",
            "expression",
            "ici_outcomes",
            "patients",
            "probe_expression",
            "samples",
            "studies",
        ]

    def input_files(self, root: Path) -> list[Path]:
        return [root / Path(file).expanduser() for file in (self.expected_file, self.unwanted_file) if file]

    @model_validator(mode="after")
    def _check_prior(self) -> Self:
        for side in ("expected", "unwanted"):
            if getattr(self, f"{side}_set") and not getattr(self, f"{side}_file"):
                raise ValueError(f"`{side}_set` names a set of a GMT file, so it needs `{side}_file`.")
        if self.discovery and not (self.expected or self.expected_file):
            raise ValueError(
                "`discovery` penalises known markers: name them in `expected` or `expected_file`."
            )
        if len(self.classes) == 1:
            raise ValueError("`classes` needs two or more classes to tell apart.")
        return self
