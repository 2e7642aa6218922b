"""How fresh each study is.

This lives beside the landed data and not in a release, so that a failed check leaves the release untouched.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from oncohort.analytics.storage.workspace import Workspace

STATE_FILE = "state.json"


@dataclass(frozen=True)
class StudyState:
    """What the last refresh learned about one study. Times are ISO 8601, in UTC."""

    #: Names the last good landing; None if the study has never landed.
    fingerprint: str | None = None
    landed_at: str | None = None
    #: When the source was last found to match the landing.
    checked_at: str | None = None
    #: Why the last attempt failed; None if it worked.
    error: str | None = None

    @property
    def label(self) -> str:
        if self.error is None:
            return "up to date" if self.fingerprint else "not loaded yet"
        return "stale" if self.fingerprint else "failed"


def state_file(workspace: Workspace, study_id: str) -> Path:
    return workspace.landing / study_id / STATE_FILE


def study_state(workspace: Workspace, study_id: str) -> StudyState:
    file = state_file(workspace, study_id)
    return StudyState(**json.loads(file.read_text(encoding="utf-8"))) if file.exists() else StudyState()


def study_states(workspace: Workspace) -> dict[str, StudyState]:
    """The state of every study that a refresh has tried, by study ID."""
    files = sorted(workspace.landing.glob(f"*/{STATE_FILE}"))
    return {file.parent.name: study_state(workspace, file.parent.name) for file in files}
