"""What `oncohort add reference` writes into the settings."""

from pathlib import Path
from typing import Any

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.analytics.text.wording import counted, some_of
from oncohort.orchestration.formats.references.gene_sets import odd_members
from oncohort.orchestration.runtime.console import say, warn
from oncohort.orchestration.runtime.files import checksum
from oncohort.orchestration.settings.file import existing, load_settings, stored_path
from oncohort.orchestration.sources.references.catalog import downloads_of, known_file
from oncohort.orchestration.sources.references.reading import part_of, read_file
from oncohort.orchestration.sources.references.source import unzipped

#: References of several files, to which a later command adds.
_OF_SEVERAL_FILES = {"gene_sets", "domains"}


def entry_for_download(workspace: Workspace, name: str) -> dict[str, Any]:
    for published in downloads_of(name):
        say(f"{published.version} will be downloaded. Licence: {published.licence}.")
    before = load_settings(workspace).references.get(name)
    return (
        {"files": before.files, "download": True} if before and before.files and name == "gene_sets" else {}
    )


def entry_for_files(workspace: Workspace, name: str, paths: list[Path]) -> dict[str, Any]:
    """Every file is read first, so that a damaged one is not added."""
    before = load_settings(workspace).references.get(name)
    given: dict[str, str] = {}
    for file in [file for path in paths for file in _files_in(name, existing(path))]:
        _describe(name, file)
        if (part := part_of(name, file)) in given:
            raise OncohortError(f"{given[part]} and {file} both stand for {part}. Give one of them.")
        given[part] = stored_path(workspace, file)
    is_extended = before is not None and name in _OF_SEVERAL_FILES
    if before and is_extended:
        given = _still_there(workspace, name, before.files) | given
    is_downloaded = before is not None and is_extended and before.is_downloaded
    if name == "domains" and len(given) == 2:
        is_downloaded = False
    elif name == "domains" and not is_downloaded:
        warn(
            "Without UniProt's table of entries, lengths and genes, only common cancer genes get domains. "
            "Add it in the same way."
            if "Pfam" in given
            else "This gives the lengths of proteins. For their domains, add Pfam's file in the same way."
        )
    return {"files": list(given.values()), **({"download": True} if is_downloaded else {})}


def _files_in(name: str, path: Path) -> list[Path]:
    """Of a folder, every GMT file, or the last by name of each published file's versions."""
    if not path.is_dir():
        return [path]
    patterns = [published.pattern for published in downloads_of(name)]
    matches = [sorted(path.glob(pattern)) for pattern in patterns]
    files = [file for versions in matches for file in (versions if name == "gene_sets" else versions[-1:])]
    if not files:
        raise OncohortError(f"{path} has no file named {' or '.join(patterns)}. Name the file itself.")
    return files


def _describe(name: str, given: Path) -> None:
    with unzipped(name, given) as file:
        found, published = read_file(name, file), known_file(checksum(file))
    terms = f" It is {published.version}. Licence: {published.licence}." if published else ""
    say(f"Read {counted(len(found.rows), 'row')} from {given.name}.{terms}")
    if found.table == "gene_sets" and (odd := odd_members(found)):
        warn(f"These are no gene symbols. They stay in their sets, and match no gene: {some_of(odd)}.")


def _still_there(workspace: Workspace, name: str, stored: list[str]) -> dict[str, str]:
    """By part, the files that were added before."""
    kept = {}
    for path in stored:
        if (file := workspace.root / Path(path).expanduser()).is_file():
            kept[part_of(name, file)] = path
        else:
            warn(f"{file} no longer exists, and is taken off the list.")
    return kept
