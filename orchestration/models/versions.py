"""Writing, checking and deleting the versions in models/<name>/."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from oncohort.analytics.storage.formats import DamagedFileError
from oncohort.analytics.storage.model_versions import (
    CONTENT_FILE,
    MODEL_FILE,
    StoredVersion,
    VersionInfo,
    version_folder,
)
from oncohort.analytics.storage.releases import kept_releases
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.runtime import files

CHECKSUM_FILE = "checksums.json"
#: Holds an empty file for each number that was ever given out. It outlives both releases and versions.
NUMBERS_FOLDER = ".published"


def write_version(
    workspace: Workspace, info: VersionInfo, content: dict[str, Any], tables: dict[str, pd.DataFrame]
) -> StoredVersion:
    """Store a version whole or not at all."""
    folder = version_folder(workspace, info.name, info.version)
    with files.temporary_folder(folder.with_name("draft")) as draft:
        for name, rows in tables.items():
            rows.to_parquet(draft / f"{name}.parquet", index=False)
        files.write_text(draft / MODEL_FILE, info.to_json())
        files.write_text(draft / CONTENT_FILE, json.dumps(content))
        files.write_json(draft / CHECKSUM_FILE, {file.name: files.checksum(file) for file in draft.iterdir()})
        draft.rename(folder)
    _reserve_numbers(workspace, info.name)
    return StoredVersion(folder, info)


def used_numbers(workspace: Workspace, name: str) -> list[int]:
    """Those of its versions, present or not. None is given out again."""
    home = workspace.models / name
    on_disk = [path.name for path in [*home.glob("*"), *home.glob(f"{NUMBERS_FOLDER}/*")]]
    entries = [release.models[name] for release in kept_releases(workspace) if name in release.models]
    released = {number for entry in entries for number in entry["versions"]}
    return sorted({int(number) for number in on_disk if number.isdecimal()} | released)


def intact_versions(workspace: Workspace, name: str) -> list[StoredVersion]:
    """Those whose files are all there, as they were written; oldest first."""
    found = (_read_if_intact(version_folder(workspace, name, n)) for n in used_numbers(workspace, name))
    return list(filter(None, found))


def lost_numbers(workspace: Workspace, name: str) -> list[int]:
    """Of the versions that are damaged or deleted."""
    intact = {stored.info.version for stored in intact_versions(workspace, name)}
    return [number for number in used_numbers(workspace, name) if number not in intact]


def studies_in_models(workspace: Workspace) -> set[str]:
    found = map(_read_if_intact, workspace.models.glob("*/*/"))
    return {study_id for stored in found if stored for study_id in stored.info.scored_studies}


def purge_study(workspace: Workspace, study_id: str) -> None:
    """Delete every version that learned from or scored the study, or that is too damaged to tell."""
    for home in workspace.models.glob("*/"):
        _reserve_numbers(workspace, home.name)
        for folder in list(home.glob("[!.]*/")):
            info = VersionInfo.read_if_whole(folder / MODEL_FILE)
            if info is None or study_id in info.scored_studies:
                files.remove_tree(folder)


def _reserve_numbers(workspace: Workspace, name: str) -> None:
    folder = workspace.models / name / NUMBERS_FOLDER
    folder.mkdir(exist_ok=True)
    for number in used_numbers(workspace, name):
        (folder / str(number)).touch()


def _read_if_intact(folder: Path) -> StoredVersion | None:
    with suppress(DamagedFileError, FileNotFoundError):
        stored, expected = StoredVersion.read(folder), files.read_cache(folder / CHECKSUM_FILE)
        if expected and all(files.checksum(folder / name) == written for name, written in expected.items()):
            return stored
    return None
