"""The saved analyses that the demo comes with."""

from oncohort.analytics.exploration.calls import Call
from oncohort.analytics.exploration.store import SavedAnalysis, save_analysis, saved_analyses
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.demo.cohorts import DEMO_COHORTS

_TREATED = DEMO_COHORTS[0]

DEMO_ANALYSES = (
    SavedAnalysis(
        "PFS by STK11",
        Call(
            _TREATED,
            "survival",
            {"endpoint": "PFS", "by": "STK11", "adjust": ["age_years", "sex"], "strata": ["study_id"]},
        ),
        "STK11 in the simulated lung patients on immunotherapy, adjusted for age and sex",
    ),
    SavedAnalysis(
        "PFS by PD-L1",
        Call(_TREATED, "survival", {"endpoint": "PFS", "by": "pdl1_category", "strata": ["study_id"]}),
        "PD-L1 in the simulated lung patients on immunotherapy",
    ),
)


def save_demo_analyses(workspace: Workspace) -> None:
    """One that is already saved stays as the user has it."""
    taken = {name.casefold() for name in saved_analyses(workspace)}
    for saved in DEMO_ANALYSES:
        if saved.name.casefold() not in taken:
            save_analysis(saved.call, saved.name, workspace, description=saved.description)
