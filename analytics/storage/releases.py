"""Published releases, and what each one says about itself."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace, check_format

WAREHOUSE_FILE = "warehouse.duckdb"
RECORD_FILE = "release.json"


@dataclass(frozen=True)
class Release:
    """One immutable warehouse, with the record that was published beside it."""

    folder: Path
    release_id: str
    published_at: str
    code_version: str
    #: Of the landings, settings and code that it was built from.
    fingerprint: str
    #: By study ID: its source, checksum and row counts.
    studies: dict[str, dict[str, Any]]
    #: The checksum of the gene reference, if there was one.
    gene_reference: str | None
    #: Against the release before: `studies` with their counts, and `models` with their old and new version.
    changes: dict[str, dict[str, Any]]
    #: By model name: `versions` (all that count), `current` (one of them, or None) and `note`.
    models: dict[str, dict[str, Any]]

    @classmethod
    def read(cls, folder: Path) -> "Release":
        record = json.loads((folder / RECORD_FILE).read_text(encoding="utf-8"))
        check_format(record.pop("format_version"), folder / RECORD_FILE)
        return cls(folder=folder, **record)

    @property
    def warehouse_file(self) -> Path:
        return self.folder / WAREHOUSE_FILE


def current_release(workspace: Workspace) -> Release | None:
    """The release that `current` points to now; it stays the same one however long it is held."""
    folder = workspace.current.resolve()
    return Release.read(folder) if (folder / RECORD_FILE).exists() else None


def kept_releases(workspace: Workspace) -> list[Release]:
    """Every release on disk, oldest first."""
    return [Release.read(file.parent) for file in sorted(workspace.releases.glob(f"*/{RECORD_FILE}"))]


def find_release(workspace: Workspace, release_id: str | None = None) -> Release:
    """The named release, else the current one."""
    if release_id is not None:
        kept = {release.release_id: release for release in kept_releases(workspace)}
        if release_id not in kept:
            raise OncohortError(f"There is no release '{release_id}'. Kept: {', '.join(kept) or 'none'}.")
        return kept[release_id]
    if release := current_release(workspace):
        return release
    if workspace.settings_file.exists():
        raise OncohortError(f"Nothing is published in {workspace.root} yet. Run `oncohort refresh`.")
    raise OncohortError(
        f"{workspace.root} is not an oncohort workspace. Run `oncohort init` or `oncohort demo` there, "
        "or name another folder with --workspace."
    )
