"""Erasing a study from everything that oncohort wrote."""

from collections.abc import Callable

from oncohort.analytics.cohorts.erasing import erase_ids_of_study
from oncohort.analytics.cohorts.store import unreadable_cohorts
from oncohort.analytics.exploration.store import erase_ids, unreadable_analyses
from oncohort.analytics.storage.releases import RECORD_FILE, kept_releases, release_folders
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.models.versions import purge_study, studies_in_models
from oncohort.orchestration.releases.publish import delete_release
from oncohort.orchestration.runtime.console import warn
from oncohort.orchestration.runtime.files import remove_tree, write_text
from oncohort.orchestration.runtime.lock import being_served, writing_to
from oncohort.orchestration.settings.file import delete_study, erase_links_to, load_settings


def purge_everywhere(workspace: Workspace, study_id: str, republish: Callable[[], object]) -> None:
    """Erase a study, even one that was removed earlier. The user's own files are not touched."""
    is_listed = study_id in load_settings(workspace).sources
    with being_served(workspace), writing_to(workspace):
        # A release whose record is damaged may hold the study.
        clean = {
            release.folder
            for release in kept_releases(workspace)
            if study_id not in {*release.studies, *release.landings}
        }
        holding = set(release_folders(workspace)) - clean
        is_stored = study_id in {
            *(folder.name for folder in [*workspace.raw.glob("*/"), *workspace.landing.glob("*/")]),
            *(name for release in kept_releases(workspace) for name in release.studies),
            *studies_in_models(workspace),
        }
        if is_listed or not is_stored:
            # It refuses an ID that the workspace has never had.
            delete_study(workspace, study_id)
        erase_links_to(workspace, study_id)
        purge_study(workspace, study_id)
        erase_ids(workspace, erase_ids_of_study(workspace, study_id))
        for problem in [*unreadable_cohorts(workspace), *unreadable_analyses(workspace)]:
            warn(f"{problem} Any IDs in it are not erased.")
        for folder in [workspace.raw / study_id, workspace.landing / study_id, *workspace.scratch.glob("*/")]:
            remove_tree(folder)
        for file in workspace.scratch.iterdir():
            if file.suffix != ".lock":
                file.unlink()
        if holding:
            republish()
        for folder in holding.intersection(release_folders(workspace)):
            delete_release(workspace, folder)
        for release in kept_releases(workspace):
            if release.changes["studies"].pop(study_id, None):
                write_text(release.folder / RECORD_FILE, release.to_json())
