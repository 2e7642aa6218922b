"""Erasing a study from everything that oncohort wrote."""

from oncohort.analytics.cohorts.erasing import erase_ids_of_study
from oncohort.analytics.storage.model_versions import MODEL_FILE
from oncohort.analytics.storage.releases import RECORD_FILE, kept_releases
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.assets.refresh import refresh
from oncohort.orchestration.models.versions import purge_study
from oncohort.orchestration.releases.publish import delete_release
from oncohort.orchestration.runtime.files import read_cache, remove_tree, write_json
from oncohort.orchestration.runtime.lock import being_served, writing_to
from oncohort.orchestration.settings.file import delete_study, load_settings


def purge_everywhere(workspace: Workspace, study_id: str) -> None:
    """Erase a study, even one that was removed earlier. The user's own files are not touched."""
    is_listed = study_id in load_settings(workspace).sources
    with being_served(workspace), writing_to(workspace):
        holding = [release for release in kept_releases(workspace) if study_id in release.studies]
        is_downloaded = study_id in {folder.name for folder in workspace.raw.glob("*/")}
        if is_listed or not (holding or is_downloaded or study_id in _studies_in_models(workspace)):
            delete_study(workspace, study_id)
        purge_study(workspace, study_id)
        erase_ids_of_study(workspace, study_id)
        for folder in [workspace.raw / study_id, workspace.landing / study_id, *workspace.scratch.glob("*/")]:
            remove_tree(folder)
        if holding:
            refresh(workspace, check_sources=False)
        for release in holding:
            if release.folder.exists():
                delete_release(workspace, release)
        for release in kept_releases(workspace):
            record = read_cache(release.folder / RECORD_FILE)
            if record["changes"]["studies"].pop(study_id, None):
                write_json(release.folder / RECORD_FILE, record)


def _studies_in_models(workspace: Workspace) -> set[str]:
    stored = (read_cache(file).get("model", {}) for file in workspace.models.glob(f"*/*/{MODEL_FILE}"))
    return {study_id for model in stored for study_id in model.get("scored_studies", [])}
