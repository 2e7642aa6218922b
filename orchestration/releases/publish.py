"""Turning a tested build into a release, in one atomic step."""

from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import duckdb

from oncohort.analytics.storage.releases import (
    RECORD_FILE,
    WAREHOUSE_FILE,
    DataVersion,
    ModelEntry,
    Release,
    StudySummary,
    current_release,
    release_folders,
)
from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.releases.changes import compare
from oncohort.orchestration.releases.inputs import Inputs, is_intact
from oncohort.orchestration.releases.warehouse_file import write_warehouse
from oncohort.orchestration.runtime import files
from oncohort.orchestration.settings.base import GENE_REFERENCE

_STUDY_SUMMARY = """
    select study_id, source, checksum, version, n_patients, n_samples, n_mutations,
        (select count(*) from survival where survival.study_id = studies.study_id) as n_outcomes,
        (select count(*) from survival where survival.study_id = studies.study_id and event) as n_events
    from studies
"""


def publish(
    inputs: Inputs,
    build: duckdb.DuckDBPyConnection,
    tables: Mapping[str, DataVersion],
    models: dict[str, ModelEntry],
) -> None:
    """Make the build the current release, and delete the oldest ones."""
    workspace, before = inputs.workspace, current_release(inputs.workspace)
    folder = workspace.releases / _next_release_id(workspace)
    reference = inputs.landings.get(GENE_REFERENCE)
    # The bytes of a study that has gone must not linger in the new file.
    is_reusable = (
        before and before.landings.keys() <= inputs.landings.keys() and before.tables.keys() == tables.keys()
    )
    reusable = before if before and is_reusable and is_intact(workspace, before) else None
    with files.temporary_folder(workspace.scratch / "release") as draft:
        file = draft / WAREHOUSE_FILE
        write_warehouse(file, build, tables, reusable)
        studies = _summarise(file)
        release = Release(
            folder=folder,
            release_id=folder.name,
            published_at=files.timestamp(),
            code_version=version("oncohort"),
            fingerprint=inputs.fingerprint,
            studies=studies,
            gene_reference=reference.checksum if reference else None,
            models=models,
            changes=compare(file, studies, models, before),
            landings={study_id: landed.folder.name for study_id, landed in inputs.landings.items()},
            tables=dict(tables),
            warehouse_checksum=files.checksum(file),
        )
        files.write_text(draft / RECORD_FILE, release.to_json())
        for file in draft.iterdir():
            # DuckDB's own shell opens a writable file read-write, which would lock everyone else out.
            file.chmod(0o444)
        workspace.releases.mkdir(exist_ok=True)
        draft.rename(folder)
    _make_current(workspace, folder)
    for old in release_folders(workspace)[: -inputs.settings.warehouse.keep_releases]:
        delete_release(workspace, old)


def delete_release(workspace: Workspace, folder: Path) -> None:
    """Moved away first, so that no half-deleted release is ever listed."""
    with files.temporary_folder(workspace.scratch / "deleted") as bin_folder:
        folder.rename(bin_folder / folder.name)


def _next_release_id(workspace: Workspace) -> str:
    """A running number and the day, so that IDs sort by age."""
    numbers = [int(folder.name.partition("-")[0]) for folder in release_folders(workspace)]
    return f"{max(numbers, default=0) + 1:05d}-{datetime.now(UTC):%Y%m%d}"


def _summarise(file: Path) -> dict[str, StudySummary]:
    with open_read_only(file) as connection:
        rows = connection.sql(_STUDY_SUMMARY).to_arrow_table().to_pylist()
    return {row.pop("study_id"): row for row in rows}


def _make_current(workspace: Workspace, folder: Path) -> None:
    link = workspace.root / ".current"
    link.unlink(missing_ok=True)
    link.symlink_to(folder.relative_to(workspace.root))
    if not workspace.current.is_symlink() and (workspace.current / RECORD_FILE).exists():
        # Some ways of copying a workspace turn the link into a folder.
        files.remove_tree(workspace.current)
    link.replace(workspace.current)
