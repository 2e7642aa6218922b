"""The places that studies come from. A new source is one `Source` and one line here."""

from typing import Any

from oncohort.analytics.workspace import Workspace
from oncohort.orchestration.settings import Settings
from oncohort.orchestration.sources.base import Source
from oncohort.orchestration.sources.cbioportal.source import CBioPortalSource

SOURCES: dict[str, type[Source[Any]]] = {
    "cbioportal": CBioPortalSource,
}


def source_of(workspace: Workspace, settings: Settings, study_id: str) -> Source[Any]:
    study = settings.studies[study_id]
    return SOURCES[study.source](workspace, settings, study_id, study)
