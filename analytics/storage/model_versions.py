"""Reading the model versions in a workspace, of any family: models/<name>/<version>/."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.storage.formats import DamagedFileError, Schema, StoredFile
from oncohort.analytics.storage.releases import Release, find_release
from oncohort.analytics.storage.workspace import Workspace

MODEL_FILE = "model.json"
CONTENT_FILE = "content.json"


class Description(Schema):
    """What a family says of a model that it has trained."""

    outcome: str
    n_patients: int
    #: None where the outcome is not a yes or no.
    n_positive: int | None
    training_studies: list[str]
    #: Every study that the version's files hold anything of. Purging one of them deletes the version.
    scored_studies: list[str]
    is_simulated: bool
    #: Its size and performance, as in "528 patients, cross-validated AUC 0.70 (0.65 to 0.75)".
    summary: str
    #: Why its validation may flatter it, if there is a reason.
    warning: str | None = None
    training_method: str = "trained from nothing"


def _flatten_and_add_provenance(stored: dict[str, Any]) -> dict[str, Any]:
    return {**stored["model"], "method": None, "libraries": {}}


class VersionInfo(Description, StoredFile):
    """A version's model.json. Its format version also covers the other files of the folder."""

    migrations = (_flatten_and_add_provenance,)

    name: str
    version: int
    family: str
    #: The model's table in the settings, with its `kind`.
    settings: dict[str, Any]
    #: ISO 8601, in UTC.
    trained_at: str
    data_fingerprint: str
    #: By reason, how many were left out when it was trained.
    exclusions: dict[str, int]
    #: A fingerprint of the code that trained it.
    method: str | None
    #: The version of oncohort and of each library that it was trained with.
    libraries: dict[str, str]


@dataclass(frozen=True)
class StoredVersion:
    folder: Path
    info: VersionInfo

    @classmethod
    def read(cls, folder: Path) -> "StoredVersion":
        return cls(folder, VersionInfo.read(folder / MODEL_FILE))

    @cached_property
    def content(self) -> dict[str, Any]:
        """The fitted model, in its family's own terms."""
        try:
            return dict(json.loads((self.folder / CONTENT_FILE).read_bytes()))
        except (FileNotFoundError, ValueError) as error:
            raise DamagedFileError(self.folder / CONTENT_FILE) from error

    @property
    def table_names(self) -> list[str]:
        return sorted(file.stem for file in self.folder.glob("*.parquet"))

    def table(self, name: str) -> pd.DataFrame:
        return pd.read_parquet(self.folder / f"{name}.parquet")


def find_version(
    workspace: Workspace, name: str, version: int | None = None, release: Release | None = None
) -> StoredVersion:
    """A version that the release names; by default the current one, of the current release."""
    entries = (release or find_release(workspace)).models
    if name not in entries:
        hint = did_you_mean(name, entries) or f" Models: {', '.join(entries) or 'none'}."
        raise OncohortError(f"There is no model '{name}'.{hint}")
    entry = entries[name]
    number = entry["current"] if version is None else version
    if number is None:
        raise OncohortError(f"Model '{name}' was {entry['note']}.")
    if number not in entry["versions"]:
        kept = ", ".join(map(str, entry["versions"])) or "none"
        raise OncohortError(f"Model '{name}' has no version {version}. Its versions: {kept}.")
    return StoredVersion.read(version_folder(workspace, name, number))


def version_folder(workspace: Workspace, name: str, version: int) -> Path:
    return workspace.models / name / str(version)
