"""The cohorts that the demo comes with."""

from oncohort.analytics.cohorts import Cohort, Field, Gene, save_cohort, saved_cohorts
from oncohort.analytics.storage.workspace import Workspace

_TREATED = (Field("cancer_type", ("nsclc",)), Field("is_immunotherapy", ("true",)))

DEMO_COHORTS = (
    Cohort(
        _TREATED, "Lung on immunotherapy", "Simulated lung cancer patients who had a checkpoint inhibitor"
    ),
    Cohort(
        (*_TREATED, Field("histology", ("adenocarcinoma",)), Gene("KRAS")),
        "KRAS adenocarcinoma",
        "Of the lung patients on immunotherapy, those with a KRAS-mutant adenocarcinoma",
    ),
    Cohort(
        (*_TREATED, Gene("STK11") | Gene("KEAP1")),
        "STK11 or KEAP1",
        "Of the lung patients on immunotherapy, those with either gene mutated",
    ),
    Cohort(
        (*_TREATED, Field("tmb_per_mb", at_least=10)),
        "TMB high",
        "Of the lung patients on immunotherapy, those with at least 10 mutations per Mb",
    ),
)


def save_demo_cohorts(workspace: Workspace) -> None:
    """Save the demo's cohorts, except those that the user has changed."""
    taken = {name.casefold() for name in saved_cohorts(workspace)}
    for cohort in DEMO_COHORTS:
        if cohort.name.casefold() not in taken:
            save_cohort(cohort, workspace)
