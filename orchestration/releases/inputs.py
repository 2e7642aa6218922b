"""Everything that the next release is made from, read at one moment."""

from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from oncohort.analytics.cohorts.encoding import to_json
from oncohort.analytics.cohorts.store import read_cohorts
from oncohort.analytics.storage.named_files import files_in
from oncohort.analytics.storage.releases import Release, current_release
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.curation.inputs import settings_rows
from oncohort.orchestration.models.versions import lost_numbers
from oncohort.orchestration.runtime import files
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources.landings import landed_sources

if TYPE_CHECKING:
    from oncohort.orchestration.analyses.inputs import AnalysisInput


class Inputs:
    """It needs neither Dagster nor dbt, so a refresh with nothing to do loads neither."""

    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        self.workspace, self.settings = workspace, settings
        self.landings = landed_sources(workspace, settings)
        checksums = {study_id: landed.checksum for study_id, landed in self.landings.items()}
        self.settings_rows = settings_rows(settings, checksums)
        by_file, self.cohort_problems = read_cohorts(workspace)
        self.cohorts = list(by_file.values())
        self.cohorts_fingerprint = files.fingerprint([to_json(cohort) for cohort in self.cohorts])
        self._analysis_files = {
            file.name: _checksum_if_readable(file) for file in files_in(workspace.analyses)
        }
        self.model_fingerprints = {name: self._of_model(name) for name in settings.enabled_models}

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that could change a release."""
        return files.fingerprint(
            {study_id: landed.folder.name for study_id, landed in self.landings.items()},
            self.settings_rows,
            self.cohorts_fingerprint,
            self._analysis_files,
            self.model_fingerprints,
            files.code_fingerprint("oncohort.analytics", "oncohort.orchestration", "oncohort.dbt_project"),
            version("oncohort"),
        )

    @cached_property
    def analyses(self) -> "dict[str, AnalysisInput]":
        """Read only for a build, since that loads SciPy. An edit since `fingerprint` calls for another."""
        from oncohort.orchestration.analyses.inputs import read_analyses

        return read_analyses(self.workspace)

    def are_published(self) -> bool:
        release = current_release(self.workspace)
        return bool(
            release and release.fingerprint == self.fingerprint and is_intact(self.workspace, release)
        )

    def _of_model(self, name: str) -> str:
        """Of all that decides a model, apart from its tables and its method."""
        model = self.settings.models[name]
        wanted = (model.saved_cohort() or "").casefold()
        return files.fingerprint(
            model.model_dump(mode="json"),
            [to_json(cohort) for cohort in self.cohorts if cohort.name.casefold() == wanted],
            [file.is_file() and files.checksum(file) for file in model.input_files(self.workspace.root)],
            lost_numbers(self.workspace, name),
        )


def _checksum_if_readable(file: Path) -> str | None:
    try:
        return files.checksum(file)
    except OSError:
        return None


def is_intact(workspace: Workspace, release: Release) -> bool:
    """Whether its warehouse is as it was written. A release of format 1 has no checksum to tell by."""
    if not release.warehouse_file.exists():
        return False
    (checksum,) = files.checksums([release.warehouse_file], workspace.scratch / "warehouse_checksum.json")
    return release.warehouse_checksum in {checksum, None}
