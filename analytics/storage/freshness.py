"""Whether the current release is behind its sources, and why.

This is kept outside the releases, so that a failed refresh leaves them untouched.
"""

import tomllib
from pathlib import Path

from filelock import FileLock, Timeout

from oncohort.analytics.storage.formats import StoredFile
from oncohort.analytics.storage.releases import Release
from oncohort.analytics.storage.workspace import Workspace
from oncohort.analytics.text.wording import moment

STATE_FILE = "state.json"


class StudyState(StoredFile):
    """What the last refresh learned about one study. Times are ISO 8601, in UTC."""

    #: Names the last good landing; None if the study has never landed.
    fingerprint: str | None = None
    landed_at: str | None = None
    #: When the source was last found to match the landing.
    checked_at: str | None = None
    #: Why the last attempt failed; None if it worked.
    error: str | None = None


class UnfinishedRefresh(StoredFile):
    """Written when a refresh starts, and deleted when it succeeds."""

    started_at: str
    #: How many refreshes in a row have not succeeded, this one included.
    n_tries: int
    #: None while it runs, and so also after it was killed.
    error: str | None = None

    @staticmethod
    def file_in(workspace: Workspace) -> Path:
        return workspace.scratch / "unfinished_refresh.json"

    @property
    def explanation(self) -> str:
        """For one that is no longer running."""
        ending = f"failed: {self.error}" if self.error else "was stopped before it finished."
        return f"The refresh of {moment(self.started_at)} {ending}"


def state_file(workspace: Workspace, study_id: str) -> Path:
    return workspace.landing / study_id / STATE_FILE


def study_state(workspace: Workspace, study_id: str) -> StudyState:
    file = state_file(workspace, study_id)
    if not file.exists():
        return StudyState()
    return StudyState.read_if_whole(file) or StudyState(error=f"{file} is damaged. A refresh replaces it.")


def study_states(workspace: Workspace) -> dict[str, StudyState]:
    """The state of every study that a refresh has tried, by study ID."""
    files = sorted(workspace.landing.glob(f"*/{STATE_FILE}"))
    return {file.parent.name: study_state(workspace, file.parent.name) for file in files}


def added_studies(workspace: Workspace) -> list[str]:
    """The IDs in the settings, loaded or not. Settings that cannot be read are for a command to report."""
    try:
        studies = tomllib.loads(workspace.settings_file.read_text(encoding="utf-8-sig")).get("studies")
    except (OSError, ValueError):
        return []
    return list(studies) if isinstance(studies, dict) else []


def freshness_label(study_id: str, state: StudyState, release: Release | None) -> str:
    if state.error is not None:
        return "stale" if release and study_id in {*release.studies, *release.landings} else "failed"
    if state.fingerprint is None:
        return "not loaded yet"
    # A release of format 1 does not say which landings it holds.
    is_unrecorded = release is not None and release.warehouse_checksum is None
    is_published = release is not None and release.landings.get(study_id) == state.fingerprint
    return "up to date" if is_published or is_unrecorded else "not published yet"


def failed_refresh(workspace: Workspace) -> UnfinishedRefresh | None:
    """The last refresh, if it failed or was killed and no other is running."""
    file = UnfinishedRefresh.file_in(workspace)
    if not file.exists() or is_being_written(workspace):
        return None
    return UnfinishedRefresh.read_if_whole(file)


def study_failures(workspace: Workspace) -> list[str]:
    return [
        f"{study_id}: {state.error}" for study_id, state in study_states(workspace).items() if state.error
    ]


def refresh_failures(workspace: Workspace) -> list[str]:
    """A sentence on the last refresh if it failed, and one on each source that did."""
    failed = failed_refresh(workspace)
    return [failed.explanation, *study_failures(workspace)] if failed else study_failures(workspace)


def is_being_written(workspace: Workspace) -> bool:
    try:
        with FileLock(workspace.lock_file, blocking=False):
            return False
    except Timeout:
        return True
    except PermissionError:
        # Someone who may only read the workspace cannot try the lock.
        return False
