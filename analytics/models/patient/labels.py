"""Models, their features and their cohorts in plain words."""

from oncohort.analytics.models.patient.features import feature
from oncohort.analytics.models.patient.specs import outcome_label
from oncohort.analytics.text.wording import sentence

RESEARCH_ONLY = "For research only. These models are not validated for treating patients."
#: The metrics that say how well a model ranks patients. Each model has one of them.
RANKINGS = {"auc": "AUC", "concordance": "concordance"}


def node_label(name: str, outcome: str) -> str:
    """The label of a network's node, which is a feature or the model's outcome."""
    return sentence(outcome_label(name)) if name == outcome else feature(name).label


def cohort_label(cohort: str) -> str:
    return {"all": "All", "to_date": "All to date"}.get(cohort, cohort)
