"""Writing, checking and deleting the versions in models/<name>/."""

import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from oncohort.analytics.models.store import MODEL_FILE, DamagedModelError, read_model, version_folder
from oncohort.analytics.models.trained import TrainedModel
from oncohort.analytics.releases import kept_releases
from oncohort.analytics.workspace import FORMAT_VERSION, Workspace

CHECKSUM_FILE = "checksums.json"
#: Holds an empty file for each number that a release has named. It outlives both releases and versions.
PUBLISHED_FOLDER = ".published"


@dataclass(frozen=True)
class StoredVersion:
    folder: Path
    model: TrainedModel

    def table(self, name: str) -> pd.DataFrame:
        """This version's rows of a warehouse table, without the `model` and `version` columns."""
        return pd.read_parquet(self.folder / f"{name}.parquet")


def write_version(
    workspace: Workspace, model: TrainedModel, tables: dict[str, pd.DataFrame]
) -> StoredVersion:
    """Store a version whole or not at all."""
    folder = version_folder(workspace, model.name, model.version)
    partial = folder.with_suffix(".partial")
    partial.mkdir(parents=True)
    stored = {"format_version": FORMAT_VERSION, "model": model.to_dict()}
    (partial / MODEL_FILE).write_text(json.dumps(stored), encoding="utf-8")
    for name, rows in tables.items():
        rows.to_parquet(partial / f"{name}.parquet", index=False)
    checksums = {file.name: _checksum(file) for file in sorted(partial.iterdir())}
    (partial / CHECKSUM_FILE).write_text(json.dumps(checksums), encoding="utf-8")
    return StoredVersion(partial.rename(folder), model)


def intact_versions(workspace: Workspace, name: str, versions: list[int]) -> list[StoredVersion]:
    """Those of the versions whose files are all there, as they were written."""
    folders = [version_folder(workspace, name, version) for version in versions]
    readable = [StoredVersion(folder, model) for folder in folders if (model := _read_if_whole(folder))]
    return [version for version in readable if _matches_checksums(version.folder)]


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
        model = _read_if_whole(folder)
        if model is None or study_id in model.scored_studies:
            shutil.rmtree(folder)


def _read_if_whole(folder: Path) -> TrainedModel | None:
    try:
        return read_model(folder)
    except DamagedModelError:
        return None


def _matches_checksums(folder: Path) -> bool:
    try:
        expected = json.loads((folder / CHECKSUM_FILE).read_text(encoding="utf-8"))
        return all(_checksum(folder / name) == checksum for name, checksum in expected.items())
    except (FileNotFoundError, ValueError):
        return False


def _checksum(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
