"""What `oncohort add cbioportal` writes to the settings, once it has had a look at the study."""

import os
from pathlib import Path
from typing import Any

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.runtime.console import warn
from oncohort.orchestration.runtime.offline import is_offline
from oncohort.orchestration.settings.file import checked_study_id, existing, load_settings, stored_path
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources.cbioportal.folder import open_study
from oncohort.orchestration.sources.cbioportal.settings import CBioPortalStudy
from oncohort.orchestration.sources.cbioportal.source import CBioPortalSource
from oncohort.orchestration.sources.download import DownloadError


def describe_study(
    workspace: Workspace, id_or_path: str, panels: Path | None, download_panels: bool
) -> tuple[str, dict[str, Any]]:
    """The study's ID and its entry."""
    settings = load_settings(workspace)
    entry: dict[str, Any] = {"source": "cbioportal", "path": None}
    if panels is not None:
        entry["panels"] = stored_path(workspace, panels)
    if download_panels:
        entry["download_panels"] = True
    path = Path(id_or_path).expanduser()
    if path.exists() or os.sep in id_or_path or path.suffix in {".gz", ".tgz", ".tar"}:
        scratch = workspace.scratch / f"adding-{os.getpid()}"
        with open_study(existing(path), scratch) as study:
            study_id = study.meta.get("cancer_study_identifier") or path.resolve().name.partition(".")[0]
        return checked_study_id(study_id), entry | {"path": stored_path(workspace, path)}
    study_id = checked_study_id(id_or_path)
    if not is_offline():
        _ask_datahub(workspace, settings, study_id)
    return study_id, entry


def _ask_datahub(workspace: Workspace, settings: Settings, study_id: str) -> None:
    source = CBioPortalSource(workspace, settings, study_id, CBioPortalStudy(source="cbioportal"))
    try:
        source.check_id()
    except DownloadError as error:
        warn(f"The ID could not be checked: {error}")
