"""The `[models.NAME]` tables: one class for each family, told apart by `kind`."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from oncohort.orchestration.settings.default_models import DEFAULT_MODELS
from oncohort.orchestration.settings.model_base import ModelName
from oncohort.orchestration.settings.patient_model import PatientModel
from oncohort.orchestration.settings.rules_model import RulesModel
from oncohort.orchestration.settings.tumors import SomaticModel

Model = Annotated[
    PatientModel | RulesModel | SomaticModel,
    Field(discriminator="kind"),
]


def _over_defaults(tables: Any) -> Any:
    """A table with the name of a built-in model changes only the keys that it has."""
    if not (isinstance(tables, dict) and all(isinstance(table, dict) for table in tables.values())):
        return tables
    return {name: DEFAULT_MODELS.get(name, {}) | tables.get(name, {}) for name in DEFAULT_MODELS | tables}


Models = Annotated[
    dict[ModelName, Model], BeforeValidator(_over_defaults), Field(default={}, validate_default=True)
]
