"""Writing, checking and deleting the versions in models/<name>/."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from oncohort.analytics.storage.model_versions import (
    CONTENT_FILE,
    MODEL_FILE,
    DamagedModelError,
    StoredVersion,
    VersionInfo,
    version_folder,
)
from oncohort.analytics.storage.releases import kept_releases
from oncohort.analytics.storage.workspace import FORMAT_VERSION, Workspace
from oncohort.orchestration.runtime.files import checksum, remove_tree

CHECKSUM_FILE = "checksums.json"
#: Holds an empty file for each number that a release has named. It outlives both releases and versions.
PUBLISHED_FOLDER = ".published"


def write_version(
    workspace: Workspace, info: VersionInfo, content: dict[str, Any], tables: dict[str, pd.DataFrame]
) -> StoredVersion:
    """Store a version whole or not at all."""
    folder = version_folder(workspace, info.name, info.version)
    partial = folder.with_suffix(".partial")
    _write_tables(partial, tables)
    stored = {"format_version": FORMAT_VERSION, "model": asdict(info)}
    (partial / MODEL_FILE).write_text(json.dumps(stored), encoding="utf-8")
    (partial / CONTENT_FILE).write_text(json.dumps(content), encoding="utf-8")
    checksums = {file.name: checksum(file) for file in sorted(partial.iterdir())}
    (partial / CHECKSUM_FILE).write_text(json.dumps(checksums), encoding="utf-8")
    return StoredVersion(partial.rename(folder), info)


def write_current_tables(workspace: Workspace, name: str, tables: dict[str, pd.DataFrame]) -> None:
    """Hand rows to the publisher that are worked out anew for each release, and are part of no version."""
    remove_tree(_current_folder(workspace, name))
    _write_tables(_current_folder(workspace, name), tables)


def read_current_tables(workspace: Workspace, name: str) -> dict[str, pd.DataFrame]:
    return {file.stem: pd.read_parquet(file) for file in _current_folder(workspace, name).glob("*.parquet")}


def intact_versions(workspace: Workspace, name: str, versions: list[int]) -> list[StoredVersion]:
    """Those of the versions whose files are all there, as they were written."""
    found = (_read_if_whole(version_folder(workspace, name, version)) for version in versions)
    return [stored for stored in found if stored and _matches_checksums(stored.folder)]


def current_versions_are_intact(workspace: Workspace, entries: dict[str, dict[str, Any]]) -> bool:
    """False if a refresh has a model to train again, even though no data changed."""
    current = {name: entry["current"] for name, entry in entries.items() if entry["current"] is not None}
    return all(intact_versions(workspace, name, [version]) for name, version in current.items())


def record_published(workspace: Workspace) -> None:
    """Remember each version number that a release names, so that it is never given out again."""
    for release in kept_releases(workspace):
        for name, entry in release.models.items():
            for version in entry["versions"]:
                marker = workspace.models / name / PUBLISHED_FOLDER / str(version)
                marker.parent.mkdir(parents=True, exist_ok=True)
                marker.touch()


def published_numbers(workspace: Workspace, name: str) -> list[int]:
    return sorted(int(marker.name) for marker in (workspace.models / name / PUBLISHED_FOLDER).glob("[0-9]*"))


def delete_orphans(workspace: Workspace, name: str) -> None:
    """Delete what a refresh wrote and never published."""
    published = {str(number) for number in published_numbers(workspace, name)}
    for folder in (workspace.models / name).glob("[0-9]*/"):
        if folder.name not in published:
            shutil.rmtree(folder)


def purge_study(workspace: Workspace, study_id: str) -> None:
    """Delete every version that learned from or scored the study, or that is too damaged to tell."""
    record_published(workspace)
    for folder in list(workspace.models.glob("*/[0-9]*/")):
        stored = _read_if_whole(folder)
        if stored is None or study_id in stored.info.scored_studies:
            shutil.rmtree(folder)


def _read_if_whole(folder: Path) -> StoredVersion | None:
    try:
        return StoredVersion.read(folder)
    except DamagedModelError:
        return None


def _matches_checksums(folder: Path) -> bool:
    try:
        expected = json.loads((folder / CHECKSUM_FILE).read_text(encoding="utf-8"))
        return all(checksum(folder / name) == written for name, written in expected.items())
    except (FileNotFoundError, ValueError):
        return False


def _current_folder(workspace: Workspace, name: str) -> Path:
    return workspace.scratch / "current_tables" / name


def _write_tables(folder: Path, tables: dict[str, pd.DataFrame]) -> None:
    folder.mkdir(parents=True)
    for name, rows in tables.items():
        rows.to_parquet(folder / f"{name}.parquet", index=False)
