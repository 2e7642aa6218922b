"""What `oncohort.toml` may hold."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Union

from pydantic import AfterValidator, BeforeValidator, Field

from oncohort.orchestration.registry import FAMILIES, SOURCES
from oncohort.orchestration.settings.base import (
    GENE_REFERENCE,
    REFERENCE_PREFIX,
    Section,
    SourceSettings,
    StudyId,
)
from oncohort.orchestration.settings.compute import Compute
from oncohort.orchestration.settings.model_base import ModelName, ModelSettings
from oncohort.orchestration.settings.references import Reference, ReferenceName
from oncohort.orchestration.settings.rules import StudyRules
from oncohort.orchestration.settings.schedule import Schedule
from oncohort.orchestration.settings.services import Network, Services

_STUDY_SOURCES = sorted(SOURCES.keys() - {GENE_REFERENCE, "reference"})
_STUDY_CLASSES = tuple(SOURCES[name].load("settings") for name in _STUDY_SOURCES)
_MODEL_CLASSES = tuple(family.load("settings") for family in FAMILIES.values())
BUILT_IN_MODELS = {name: table for family in _MODEL_CLASSES for name, table in family.built_in.items()}

if TYPE_CHECKING:
    Study = StudyRules
    Model = ModelSettings
    GeneReference = SourceSettings
else:
    Study = Annotated[Union[*_STUDY_CLASSES], Field(discriminator="source")]
    Model = Annotated[Union[*_MODEL_CLASSES], Field(discriminator="kind")]
    GeneReference = SOURCES[GENE_REFERENCE].load("settings")


def _over_built_in(tables: Any) -> Any:
    """A table with the name of a built-in model changes only the keys that it has."""
    if not (isinstance(tables, dict) and all(isinstance(table, dict) for table in tables.values())):
        return tables
    merged = {name: BUILT_IN_MODELS.get(name, {}) | tables.get(name, {}) for name in BUILT_IN_MODELS | tables}
    # Release 0.1.0 had neither this name nor its kind, so a table of another kind is the user's own model.
    if merged["ici_survival"]["kind"] != "cox":
        merged["ici_survival"] = tables["ici_survival"]
    return merged


def _check_patient(patient: str) -> str:
    if not re.fullmatch(r"[^:]+:.+", patient):
        raise ValueError(f"'{patient}' should read STUDY_ID:PATIENT_ID.")
    return patient


Patient = Annotated[str, AfterValidator(_check_patient)]
Models = Annotated[
    dict[ModelName, Model], BeforeValidator(_over_built_in), Field(default={}, validate_default=True)
]


class Persons(Section):
    link_suspected_duplicates: bool = False
    links: list[Annotated[list[Patient], Field(min_length=2)]] = []


class Warehouse(Section):
    #: The one before the current stays for readers who were just opening it.
    keep_releases: int = Field(default=5, ge=2)


class Settings(Section):
    format_version: int = Field(ge=1)
    studies: dict[StudyId, Study] = {}
    gene_reference: GeneReference | None = None
    references: dict[ReferenceName, Reference] = {}
    models: Models
    schedule: Schedule = Schedule()
    persons: Persons = Persons()
    services: Services = Services()
    compute: Compute = Compute()
    network: Network = Network()
    warehouse: Warehouse = Warehouse()

    @property
    def enabled_models(self) -> dict[str, ModelSettings]:
        return {name: model for name, model in self.models.items() if model.enabled}

    @property
    def reference_sources(self) -> dict[str, SourceSettings]:
        """The references, by the IDs that they are landed under."""
        others = {REFERENCE_PREFIX + name: reference for name, reference in self.references.items()}
        return {**({GENE_REFERENCE: self.gene_reference} if self.gene_reference else {}), **others}

    @property
    def sources(self) -> dict[str, SourceSettings]:
        """All that is landed."""
        return {**self.studies, **self.reference_sources}
