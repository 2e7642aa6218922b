"""Published releases, and what each one says about itself."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field
from typing_extensions import TypedDict

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.formats import Schema, StoredFile
from oncohort.analytics.storage.workspace import Workspace

if TYPE_CHECKING:
    import duckdb

WAREHOUSE_FILE = "warehouse.duckdb"
RECORD_FILE = "release.json"


class DataVersion(Schema):
    """What a table or model was made from. An asset is stale when this differs from what it would be now."""

    #: A fingerprint of its own code and of all code upstream.
    method: str
    #: A fingerprint of the inputs and settings: by study for a table that is built study by study, and
    #: else under the one key `*`.
    inputs: dict[str, str]


class StudySummary(TypedDict):
    source: str
    checksum: str
    version: str | None
    n_patients: int
    n_samples: int
    n_mutations: int
    n_outcomes: int
    n_events: int


class ModelEntry(TypedDict):
    family: str
    versions: list[int]
    #: One of `versions`, or None if the model was skipped.
    current: int | None
    is_pinned: bool
    #: The current version in one line, or why there is none.
    note: str
    #: The rows of `model_exclusions`.
    exclusions: list[dict[str, Any]]


class Changes(TypedDict):
    #: By study: its `state`, and how many `patients`, `calls` and `outcomes` were added, removed or changed.
    studies: dict[str, dict[str, Any]]
    #: By model: its current version before and now.
    models: dict[str, list[int | None]]


def _add_provenance(record: dict[str, Any]) -> dict[str, Any]:
    """Version 1 did not record these, so its next refresh publishes again."""
    return record | {"landings": {}, "tables": {}, "warehouse_checksum": None}


class Release(StoredFile):
    """One immutable warehouse, with the record that was published beside it."""

    migrations = (_add_provenance,)

    folder: Path = Field(exclude=True)
    release_id: str
    published_at: str
    code_version: str
    #: Of the landings, settings, cohorts and code that it was built from.
    fingerprint: str
    studies: dict[str, StudySummary]
    #: The checksum of the gene reference, if there was one.
    gene_reference: str | None
    models: dict[str, ModelEntry]
    #: Against the release before.
    changes: Changes
    #: By study, the fingerprint of the landing that it holds.
    landings: dict[str, str]
    tables: dict[str, DataVersion]
    warehouse_checksum: str | None

    @property
    def is_first(self) -> bool:
        return _number(self.release_id) == "1"

    @property
    def warehouse_file(self) -> Path:
        return self.folder / WAREHOUSE_FILE


def release_folders(workspace: Workspace) -> list[Path]:
    """Oldest first, damaged ones included."""
    return sorted(workspace.releases.glob("[0-9]*-*/"))


def kept_releases(workspace: Workspace) -> list[Release]:
    """Every release whose record can be read, oldest first."""
    return [release for folder in release_folders(workspace) if (release := _read_if_whole(folder))]


def current_release(workspace: Workspace) -> Release | None:
    """The release that `current` points to now; None if there is none, or its record is damaged."""
    return _read_if_whole(workspace.current.resolve())


def release_of(connection: "duckdb.DuckDBPyConnection") -> Release | None:
    """The release that a connection reads; None for a warehouse that belongs to none."""
    files = connection.execute("select path from duckdb_databases() where path is not null").fetchall()
    return next(filter(None, (_read_if_whole(Path(file).parent) for (file,) in files)), None)


def find_release(workspace: Workspace, release_id: str | None = None) -> Release:
    """The release with this ID or running number, else the current one."""
    folder = workspace.current.resolve()
    if release_id is not None:
        kept = {folder.name: folder for folder in release_folders(workspace)}
        release_id = {_number(name): name for name in kept}.get(release_id.lstrip("0"), release_id)
        if release_id not in kept:
            raise OncohortError(f"There is no release '{release_id}'. Kept: {', '.join(kept) or 'none'}.")
        folder = kept[release_id]
    if folder.exists():
        return Release.read(folder / RECORD_FILE, folder=folder)
    if workspace.settings_file.exists():
        raise OncohortError(f"Nothing is published in {workspace.root} yet. Run `oncohort refresh`.")
    raise OncohortError(
        f"{workspace.root} is not an oncohort workspace. Run `oncohort init` or `oncohort demo` there, "
        "or name another folder with --workspace."
    )


def _number(release_id: str) -> str:
    return release_id.partition("-")[0].lstrip("0")


def _read_if_whole(folder: Path) -> Release | None:
    return Release.read_if_whole(folder / RECORD_FILE, folder=folder)
