"""Reading `oncohort.toml`, and editing it without disturbing the user's comments."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomlkit
from filelock import FileLock
from pydantic import ValidationError
from tomlkit.items import InlineTable

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.storage.formats import Migration, migrated, stamped
from oncohort.analytics.storage.releases import current_release
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.formats.text import read_text
from oncohort.orchestration.runtime.files import write_text
from oncohort.orchestration.settings.base import GENE_REFERENCE, REFERENCE_PREFIX, check_study_id
from oncohort.orchestration.settings.presets import PRESETS
from oncohort.orchestration.settings.schema import Settings

TEMPLATE = Path(__file__).with_name("template.toml")
MIGRATIONS: tuple[Migration, ...] = ()


def load_settings(workspace: Workspace) -> Settings:
    file = workspace.settings_file
    if not file.exists():
        raise OncohortError(
            f"{workspace.root} has no {file.name}. Run `oncohort init` there, "
            "or name another folder with --workspace."
        )
    # This refuses a release of a newer format, before any command writes beside it.
    current_release(workspace)
    return _parse(read_text(file), file)


def create_settings(workspace: Workspace, preset: str | None = None) -> None:
    if preset is not None and preset not in PRESETS:
        raise OncohortError(f"There is no preset '{preset}'. Choose from: {', '.join(PRESETS)}.")
    if workspace.settings_file.exists():
        raise OncohortError(f"{workspace.settings_file} exists already, and was left as it is.")
    write_text(workspace.settings_file, TEMPLATE.read_text(encoding="utf-8"))
    for section, entries in PRESETS.get(preset or "", {}).items():
        for name, entry in entries.items():
            save_entry(workspace, section, name, entry)


def save_study(workspace: Workspace, study_id: str, entry: Mapping[str, Any]) -> None:
    save_entry(workspace, "studies", study_id, entry)


def save_entry(workspace: Workspace, section: str, name: str, entry: Mapping[str, Any]) -> None:
    """Add a study or model, or update the given keys of one; None removes a key. Its other keys stay."""
    with _editing(workspace) as document:
        _merge(document, section, name, entry)


def with_study(workspace: Workspace, study_id: str, entry: Mapping[str, Any]) -> Settings:
    """The settings as `save_study` would leave them."""
    document = tomlkit.parse(read_text(workspace.settings_file))
    _merge(document, "studies", study_id, entry)
    return _parse(tomlkit.dumps(document), workspace.settings_file)


def save_gene_reference(workspace: Workspace, entry: Mapping[str, Any]) -> None:
    with _editing(workspace) as document:
        document["gene_reference"] = dict(entry)


def save_reference(workspace: Workspace, name: str, entry: Mapping[str, Any]) -> None:
    save_entry(workspace, "references", name, {"files": None, "download": None, **entry})


def source_named(workspace: Workspace, name: str) -> str:
    """The ID of a study or, if no study has that name, of a reference."""
    settings = load_settings(workspace)
    return REFERENCE_PREFIX + name if name in settings.references and name not in settings.studies else name


def delete_study(workspace: Workspace, study_id: str) -> None:
    """Or a reference, by the ID that it is landed under."""
    with _editing(workspace) as document:
        studies, references = document.get("studies", {}), document.get("references", {})
        name = study_id.removeprefix(REFERENCE_PREFIX)
        if study_id == GENE_REFERENCE and "gene_reference" in document:
            del document["gene_reference"]
        elif study_id in studies:
            del studies[study_id]
        elif name in references:
            del references[name]
        else:
            hint = did_you_mean(study_id, [*studies, *references])
            raise OncohortError(f"There is no study '{study_id}' here.{hint}")


def erase_links_to(workspace: Workspace, study_id: str) -> None:
    """Take a study's patients out of `persons.links`."""
    with _editing(workspace) as document:
        links = document.get("persons", {}).get("links", [])
        kept = [[str(patient) for patient in link if patient.partition(":")[0] != study_id] for link in links]
        if kept != links:
            document["persons"]["links"] = [link for link in kept if len(link) > 1]


def _merge(document: tomlkit.TOMLDocument, section: str, name: str, entry: Mapping[str, Any]) -> None:
    entries = document.setdefault(section, tomlkit.table(is_super_table=True))
    is_inline = isinstance(entries, InlineTable)
    table = entries.get(name, tomlkit.inline_table() if is_inline else tomlkit.table())
    if table.get("source", entry.get("source")) != entry.get("source"):
        raise OncohortError(f"{name} is a {table['source']} study already. Remove it first.")
    for key, value in entry.items():
        if value is None:
            table.pop(key, None)
        elif isinstance(value, dict):
            table.setdefault(key, tomlkit.inline_table()).update(value)
        else:
            table[key] = value
    if name not in entries:
        entries[name] = table


def stored_path(workspace: Workspace, path: Path) -> str:
    """A path as the settings keep it: relative if it is inside the workspace, so that the folder can move."""
    path = existing(path).resolve()
    return str(path.relative_to(workspace.root) if path.is_relative_to(workspace.root) else path)


def existing(path: Path) -> Path:
    if not path.expanduser().exists():
        raise OncohortError(f"{path} does not exist.")
    return path.expanduser()


def checked_study_id(study_id: str) -> str:
    try:
        return check_study_id(study_id)
    except ValueError as error:
        raise OncohortError(str(error)) from None


@contextmanager
def _editing(workspace: Workspace) -> Iterator[tomlkit.TOMLDocument]:
    load_settings(workspace)
    file = workspace.settings_file
    with FileLock(workspace.scratch / "settings.lock"):
        document = tomlkit.parse(read_text(file))
        yield document
        text = tomlkit.dumps(document)
        _parse(text, file)
        write_text(file, text)


def _parse(text: str, file: Path) -> Settings:
    try:
        content = tomllib.loads(text)
        if isinstance(version := content.get("format_version"), int) and version > 0:
            content = stamped(migrated(content, MIGRATIONS, file), MIGRATIONS)
        return Settings.model_validate(content)
    except tomllib.TOMLDecodeError as error:
        raise OncohortError(f"{file} is not valid TOML: {error}.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        path = [str(part) for part in problem["loc"] if part != "[key]"]
        # Below a study or model, pydantic names its source or kind as if that were a table.
        tag = {"studies": "source", "models": "kind"}.get(path[0]) if path else None
        place = ".".join(path[:2] + path[3:] if tag else path)
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "union_tag_not_found":
            cause = f"It needs a `{tag}`."
        elif problem["type"] == "union_tag_invalid":
            cause = f"Its `{tag}` should be one of {problem['ctx']['expected_tags']}."
        raise OncohortError(f"{file}{f', at {place}' if place else ''}: {cause}") from None
