"""The places that studies come from. A new source is one `Source` and one line here."""

from typing import Any

from oncohort.analytics.workspace import Workspace
from oncohort.orchestration.settings import Settings
from oncohort.orchestration.sources.base import Source
from oncohort.orchestration.sources.cbioportal.source import CBioPortalSource
from oncohort.orchestration.sources.geo.source import GeoSource
from oncohort.orchestration.sources.hgnc import HgncSource
from oncohort.orchestration.sources.table import TableSource
from oncohort.orchestration.sources.tcga.source import TcgaSource
from oncohort.orchestration.sources.tumors.source import TumorSource

SOURCES: dict[str, type[Source[Any]]] = {
    "cbioportal": CBioPortalSource,
    "geo": GeoSource,
    "hgnc": HgncSource,
    "table": TableSource,
    "tcga": TcgaSource,
    "tumors": TumorSource,
}


def source_of(workspace: Workspace, settings: Settings, study_id: str) -> Source[Any]:
    study = settings.sources[study_id]
    return SOURCES[study.source](workspace, settings, study_id, study)
