"""The settings of a sheet of tumors, and of the model that tells their somatic calls."""

from typing import Annotated, Literal

from pydantic import Field

from oncohort.orchestration.settings.base import Section
from oncohort.orchestration.settings.model_base import ModelSettings
from oncohort.orchestration.settings.rules import StudyRules


class AnnotationFields(Section):
    """INFO fields, or parts of CSQ or ANN. Where none is named, the usual ones are looked for."""

    frequency_fields: list[str] = []
    cosmic_fields: list[str] = []
    context_field: str | None = None


class TumorStudy(StudyRules, AnnotationFields):
    source: Literal["tumors"]
    path: str
    #: Of a workbook.
    sheet: str | None = None
    #: A FASTA, for the bases around each variant.
    reference: str | None = None
    #: The genes that the assay covers, or "exome".
    panel: str | None = None


class SomaticModel(ModelSettings):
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
