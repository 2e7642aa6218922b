"""Why the current release is not what a refresh would publish now."""

from collections.abc import Iterator
from contextlib import suppress

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.freshness import refresh_failures, study_state
from oncohort.analytics.storage.releases import RECORD_FILE, current_release
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.releases.inputs import Inputs, is_intact
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources.base import source_of
from oncohort.orchestration.sources.landings import is_landed


def changed_sources(workspace: Workspace, settings: Settings) -> Iterator[str]:
    """Those whose landing is not of today's files. It uses no network."""
    for study_id in settings.sources:
        with suppress(OncohortError, OSError):
            if is_landed(source_of(workspace, settings, study_id)):
                continue
        yield study_id


def reasons_behind(workspace: Workspace, settings: Settings, changed: list[str]) -> Iterator[str]:
    yield from refresh_failures(workspace)
    release = current_release(workspace)
    if release is None:
        is_damaged = workspace.current.exists()
        yield f"{workspace.current / RECORD_FILE} is damaged." if is_damaged else "Nothing is published yet."
    elif not is_intact(workspace, release):
        yield f"{release.warehouse_file} is missing or damaged."
    elif release.fingerprint != Inputs(workspace, settings).fingerprint:
        yield "Data, settings, saved cohorts or analyses, models or oncohort itself have changed since."
    for study_id in changed:
        if (state := study_state(workspace, study_id)).error is None:
            cause = "its files or their reader have changed" if state.fingerprint else "not loaded yet"
            yield f"{study_id}: {cause}."
