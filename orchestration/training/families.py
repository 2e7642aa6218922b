"""The families of models. A new one is a `Trainer`, its settings class, and a line here."""

from typing import Any

from oncohort.orchestration.training.patient_models import PatientTrainer
from oncohort.orchestration.training.rules.trainer import RulesTrainer
from oncohort.orchestration.training.somatic import SomaticTrainer
from oncohort.orchestration.training.trainer import Trainer

FAMILIES: dict[str, type[Trainer[Any]]] = {
    "patient": PatientTrainer,
    "rules": RulesTrainer,
    "somatic": SomaticTrainer,
}
