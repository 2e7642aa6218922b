"""Keeping each study's landing up to date: landing/<study>/<fingerprint>/, named by its state file."""

import hashlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from pydantic import Field

from oncohort.analytics.errors import OncohortError, cause_of
from oncohort.analytics.storage.formats import StoredFile
from oncohort.analytics.storage.freshness import state_file, study_state
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.contracts.tables import landing_tables
from oncohort.orchestration.runtime import files
from oncohort.orchestration.runtime.offline import is_offline
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources.base import Source

RECORD_FILE = "landing.json"


def _add_table_checksums(record: dict[str, Any]) -> dict[str, Any]:
    """Version 1 has none, so the checksum of the study's files stands in for each."""
    return record | {"tables": {Path(name).stem: record["checksum"] for name in record["sizes"]}}


class LandedStudy(StoredFile):
    """A study's last good landing."""

    migrations = (_add_table_checksums,)

    folder: Path = Field(exclude=True)
    #: Of the study's input files.
    checksum: str
    #: In bytes, by Parquet file.
    sizes: dict[str, int]
    #: The checksum of each landed table.
    tables: dict[str, str]


def landed_study(workspace: Workspace, study_id: str) -> LandedStudy | None:
    """None if the study has never landed, or if a file of its landing is lost or cut off."""
    home = workspace.landing / study_id
    # With a damaged state file, the landing is the one that is left in the study's folder.
    name = study_state(workspace, study_id).fingerprint or "[0-9a-f]" * 20
    for folder in home.glob(name):
        landed = LandedStudy.read_if_whole(folder / RECORD_FILE, folder=folder)
        if landed and landed.sizes == _sizes(folder):
            return landed
    return None


def landed_sources(workspace: Workspace, settings: Settings) -> dict[str, LandedStudy]:
    """By ID, the landing of each study and of each reference."""
    return {name: landed for name in sorted(settings.sources) if (landed := landed_study(workspace, name))}


def is_landed(source: Source[Any]) -> bool:
    """Whether the landing was made from today's files, settings and reader."""
    landed = landed_study(source.workspace, source.study_id)
    return landed is not None and landed.folder.name == _identify(source)[0]


def confirm_unchanged(source: Source[Any]) -> bool:
    """As `is_landed`, and if so that is recorded as a successful check."""
    if not is_landed(source):
        return False
    # Offline, a download is still usable, but nothing is known of the source.
    checked = {} if source.uses_network and is_offline() else {"checked_at": files.timestamp()}
    _update_state(source.workspace, source.study_id, fingerprint=_identify(source)[0], error=None, **checked)
    return True


def land(source: Source[Any]) -> None:
    """Read the study into a new landing, which replaces the last one only once it is whole."""
    home = source.workspace.landing / source.study_id
    with files.temporary_folder(home / "draft") as draft:
        with _refusing_changes(source), closing(Landing(draft, source.study_id)) as landing:
            fingerprint, checksum = _identify(source)
            source.land(landing)
        tables = {file.stem: files.checksum(file) for file in draft.glob("*.parquet")}
        landed = LandedStudy(folder=draft, checksum=checksum, sizes=_sizes(draft), tables=tables)
        files.write_text(draft / RECORD_FILE, landed.to_json())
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
    """If the block fails, mark the study stale with the cause, and go on: one study stops no other."""
    try:
        yield
    except Exception as error:
        _update_state(workspace, study_id, error=cause_of(error))


def forget_other_studies(workspace: Workspace, settings: Settings) -> None:
    for folder in workspace.landing.glob("*/"):
        if folder.name not in settings.sources:
            files.remove_tree(folder)


def reader_fingerprint() -> str:
    """Of the code and seeds that decide what is landed."""
    packages = (f"oncohort.orchestration.{name}" for name in ("contracts", "formats", "settings", "sources"))
    seeds = [vocabulary.seed(name) for name in vocabulary.READER_SEEDS]
    return files.fingerprint(files.code_fingerprint(*packages), seeds, landing_tables())


@contextmanager
def _refusing_changes(source: Source[Any]) -> Iterator[None]:
    """A checksum cannot tell this: a file that is rewritten with the same content is short meanwhile."""
    before = {file: files.write_signature(file) for file in source.input_files()}
    try:
        yield
    finally:
        for file in [*before, *source.input_files()]:
            if not file.exists() or files.write_signature(file) != before.get(file):
                raise OncohortError(f"{file} changed while it was read. Refresh again once it is whole.")


def _identify(source: Source[Any]) -> tuple[str, str]:
    """The fingerprint of all that decides a landing, and the checksum of its input files alone."""
    inputs = source.input_files()
    checksums = files.checksums(inputs, source.workspace.landing / source.study_id / "checksums.json")
    names = [file.name for file in inputs]
    fingerprint = files.fingerprint(names, checksums, source.study.reader_settings(), reader_fingerprint())
    of_all = hashlib.sha256("".join(checksums).encode()).hexdigest()
    return fingerprint, checksums[0] if len(checksums) == 1 else of_all


def _sizes(folder: Path) -> dict[str, int]:
    return {file.name: file.stat().st_size for file in folder.glob("*.parquet")}


def _update_state(workspace: Workspace, study_id: str, **changes: str | None) -> None:
    state = study_state(workspace, study_id).model_copy(update=changes)
    files.write_text(state_file(workspace, study_id), state.to_json())
