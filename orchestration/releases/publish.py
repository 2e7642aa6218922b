"""Turning a tested build into a release, in one atomic step."""

from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from oncohort.analytics.cohorts.store import read_cohorts
from oncohort.analytics.storage.releases import (
    RECORD_FILE,
    WAREHOUSE_FILE,
    Release,
    current_release,
    kept_releases,
)
from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.analytics.storage.workspace import FORMAT_VERSION, Workspace
from oncohort.orchestration.curation.build import built_fingerprint
from oncohort.orchestration.models.tables import model_tables
from oncohort.orchestration.releases.changes import compare
from oncohort.orchestration.releases.copying import start_from
from oncohort.orchestration.releases.warehouse_file import write_warehouse
from oncohort.orchestration.runtime import files
from oncohort.orchestration.runtime.console import warn
from oncohort.orchestration.settings.base import GENE_REFERENCE

_STUDY_SUMMARY = """
    select study_id, source, checksum, version, n_patients, n_samples, n_mutations,
        (select count(*) from survival where survival.study_id = studies.study_id) as n_outcomes,
        (select count(*) from survival where survival.study_id = studies.study_id and event) as n_events
    from studies
"""


def publish(workspace: Workspace, models: dict[str, dict[str, Any]], keep: int) -> Release:
    """Make the build the current release, and delete all but the last `keep` releases."""
    fingerprint, before = built_fingerprint(workspace), current_release(workspace)
    cohorts, problems = read_cohorts(workspace)
    for problem in problems:
        warn(problem)
    folder = workspace.releases / _next_release_id(workspace)
    with files.temporary_folder(workspace.scratch / "release") as draft:
        start_from(before, draft / WAREHOUSE_FILE, workspace.build_file)
        write_warehouse(
            draft / WAREHOUSE_FILE, workspace.build_file, model_tables(workspace, models), cohorts.values()
        )
        record: dict[str, Any] = {
            "format_version": FORMAT_VERSION,
            "release_id": folder.name,
            "published_at": files.timestamp(),
            "code_version": version("oncohort"),
            "fingerprint": fingerprint,
            "studies": _summarise(draft / WAREHOUSE_FILE),
            "gene_reference": _reference_checksum(workspace),
            "models": models,
        }
        record["changes"] = compare(draft / WAREHOUSE_FILE, record, before)
        files.write_json(draft / RECORD_FILE, record)
        for file in draft.iterdir():
            # DuckDB's own shell opens a writable file read-write, which would lock everyone else out.
            file.chmod(0o444)
        workspace.releases.mkdir(exist_ok=True)
        draft.rename(folder)
    _make_current(workspace, folder)
    earlier = [release for release in reversed(kept_releases(workspace)) if release.folder != folder]
    for release in earlier[keep - 1 :]:
        delete_release(workspace, release)
    return Release.read(folder)


def delete_release(workspace: Workspace, release: Release) -> None:
    """Moved away first, so that no half-deleted release is ever listed."""
    with files.temporary_folder(workspace.scratch / "deleted") as bin_folder:
        release.folder.rename(bin_folder / release.release_id)


def _next_release_id(workspace: Workspace) -> str:
    """The day and a running number, so that IDs sort by age."""
    numbers = [int(release.release_id.partition("-")[0]) for release in kept_releases(workspace)]
    return f"{max(numbers, default=0) + 1:05d}-{datetime.now(UTC):%Y%m%d}"


def _summarise(file: Path) -> dict[str, dict[str, Any]]:
    with open_read_only(file) as connection:
        rows = connection.sql(_STUDY_SUMMARY).to_arrow_table().to_pylist()
    return {row.pop("study_id"): row for row in rows}


def _reference_checksum(workspace: Workspace) -> str | None:
    with open_read_only(workspace.build_file) as connection:
        return dict(connection.execute("from settings.options").fetchall()).get(GENE_REFERENCE)


def _make_current(workspace: Workspace, folder: Path) -> None:
    link = workspace.root / ".current"
    link.unlink(missing_ok=True)
    link.symlink_to(folder.relative_to(workspace.root))
    if not workspace.current.is_symlink() and (workspace.current / RECORD_FILE).exists():
        # Some ways of copying a workspace turn the link into a folder.
        files.remove_tree(workspace.current)
    link.replace(workspace.current)
