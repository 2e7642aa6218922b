"""What Dagster's daemon and UI load: the graph of the workspace in ONCOHORT_WORKSPACE, and its automation."""

import dagster as dg

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.automation.triggers import triggers
from oncohort.orchestration.definitions import build_definitions
from oncohort.orchestration.settings.file import load_settings


@dg.definitions
def definitions() -> dg.Definitions:
    workspace = Workspace.locate()
    return dg.Definitions.merge(
        build_definitions(workspace), triggers(workspace, load_settings(workspace).schedule)
    )
