"""Reading the model versions in a workspace: models/<name>/<version>/."""

import json
from pathlib import Path

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.models.trained import TrainedModel
from oncohort.analytics.releases import find_release
from oncohort.analytics.workspace import Workspace, check_format

MODEL_FILE = "model.json"


class DamagedModelError(OncohortError):
    """A version whose files are missing or cannot be read."""


def load_model(workspace: Workspace, name: str) -> TrainedModel:
    """The version of a model that the current release names."""
    entries = find_release(workspace).models
    if name not in entries:
        hint = did_you_mean(name, entries) or f" Models: {', '.join(entries) or 'none'}."
        raise OncohortError(f"There is no model '{name}'.{hint}")
    if entries[name]["current"] is None:
        raise OncohortError(f"Model '{name}' was {entries[name]['note']}.")
    return read_model(version_folder(workspace, name, entries[name]["current"]))


def version_folder(workspace: Workspace, name: str, version: int) -> Path:
    return workspace.models / name / str(version)


def read_model(folder: Path) -> TrainedModel:
    file = folder / MODEL_FILE
    try:
        stored = json.loads(file.read_text(encoding="utf-8"))
        check_format(stored["format_version"], file)
        return TrainedModel.from_dict(stored["model"])
    except (FileNotFoundError, KeyError, TypeError, ValueError) as error:
        raise DamagedModelError(
            f"{file} is missing or damaged. Run `oncohort refresh` to train the model again."
        ) from error
