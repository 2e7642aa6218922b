"""Keeping each study's landing up to date: landing/<study>/<fingerprint>/, named by its state file."""

import hashlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.freshness import state_file, study_state
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.tables import landing_tables
from oncohort.orchestration.runtime import files
from oncohort.orchestration.runtime.console import say
from oncohort.orchestration.runtime.offline import is_offline
from oncohort.orchestration.settings.base import GENE_REFERENCE
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources.base import Source

RECORD_FILE = "landing.json"
_READER_CODE = "oncohort.orchestration.formats", "oncohort.orchestration.sources"


@dataclass(frozen=True)
class LandedStudy:
    """A study's last good landing."""

    study_id: str
    folder: Path
    checksum: str

    @property
    def fingerprint(self) -> str:
        return self.folder.name


def landed_study(workspace: Workspace, study_id: str) -> LandedStudy | None:
    """None if the study has never landed, or if a file of its landing is lost or cut off."""
    folder = workspace.landing / study_id / (study_state(workspace, study_id).fingerprint or "none")
    record = files.read_cache(folder / RECORD_FILE)
    if record and record["sizes"] == _sizes(folder):
        return LandedStudy(study_id, folder, record["checksum"])
    return None


def landed_studies(workspace: Workspace, settings: Settings) -> list[LandedStudy]:
    return [study for study_id in sorted(settings.studies) if (study := landed_study(workspace, study_id))]


def landed_reference(workspace: Workspace, settings: Settings) -> list[LandedStudy]:
    """The gene reference's landing, if there is one."""
    landed = landed_study(workspace, GENE_REFERENCE) if settings.gene_reference else None
    return [landed] if landed else []


def landed_sources(workspace: Workspace, settings: Settings) -> list[LandedStudy]:
    return [*landed_studies(workspace, settings), *landed_reference(workspace, settings)]


def confirm_unchanged(source: Source[Any]) -> bool:
    """Whether the landing matches the input files. If so, that is recorded as a successful check."""
    landed = landed_study(source.workspace, source.study_id)
    if landed is None or landed.fingerprint != _identify(source)[0]:
        return False
    # Offline, a download is still usable, but nothing is known of the source.
    checked = {} if source.uses_network and is_offline() else {"checked_at": files.timestamp()}
    _update_state(source.workspace, source.study_id, error=None, **checked)
    return True


def land(source: Source[Any]) -> None:
    """Read the study into a new landing, which replaces the last one only once it is whole."""
    say(f"Reading {source.study_id}")
    fingerprint, checksum = _identify(source)
    home = source.workspace.landing / source.study_id
    with files.temporary_folder(home / "draft") as draft:
        with closing(Landing(draft, source.study_id)) as landing:
            source.land(landing)
        files.write_json(draft / RECORD_FILE, {"checksum": checksum, "sizes": _sizes(draft)})
        files.remove_tree(home / fingerprint)
        draft.rename(home / fingerprint)
    now = files.timestamp()
    _update_state(
        source.workspace, source.study_id, fingerprint=fingerprint, landed_at=now, checked_at=now, error=None
    )
    for folder in home.glob("*/"):
        if folder.name != fingerprint:
            files.remove_tree(folder)


@contextmanager
def recording_failure(workspace: Workspace, study_id: str) -> Iterator[None]:
    """Mark the study stale, with the cause, if the block fails."""
    try:
        yield
    except Exception as error:
        cause = str(error) if isinstance(error, OncohortError | OSError) else f"unexpected {error!r}"
        _update_state(workspace, study_id, error=cause)
        raise OncohortError(cause) from error


def forget_other_studies(workspace: Workspace, settings: Settings) -> None:
    for folder in workspace.landing.glob("*/"):
        if folder.name not in settings.sources:
            files.remove_tree(folder)


def _identify(source: Source[Any]) -> tuple[str, str]:
    """The fingerprint of all that decides a landing, and the checksum of its input files alone."""
    inputs = source.input_files()
    checksums = files.checksums(inputs, source.workspace.landing / source.study_id / "checksums.json")
    fingerprint = files.fingerprint(
        [file.name for file in inputs],
        checksums,
        source.study.reader_settings(),
        files.code_fingerprint(*_READER_CODE),
        landing_tables(),
    )
    of_all = hashlib.sha256("".join(checksums).encode()).hexdigest()
    return fingerprint, checksums[0] if len(checksums) == 1 else of_all


def _sizes(folder: Path) -> dict[str, int]:
    return {file.name: file.stat().st_size for file in folder.glob("*.parquet")}


def _update_state(workspace: Workspace, study_id: str, **changes: str | None) -> None:
    state = replace(study_state(workspace, study_id), **changes)
    files.write_json(state_file(workspace, study_id), asdict(state))
