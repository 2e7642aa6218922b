"""Taking one collection out of the gene sets."""

from pathlib import Path

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.settings.base import REFERENCE_PREFIX
from oncohort.orchestration.settings.file import delete_study, load_settings, save_reference
from oncohort.orchestration.sources.references.catalog import downloads_of
from oncohort.orchestration.sources.references.reading import part_of


def remove_collection(workspace: Workspace, collection: str) -> None:
    before = load_settings(workspace).references.get("gene_sets")
    paths = before.files if before else []
    downloads = [file.name for file in downloads_of("gene_sets")] if before and before.is_downloaded else []
    collections = {path: part_of("gene_sets", Path(path)) for path in [*paths, *downloads]}
    if collection not in collections.values():
        hint = did_you_mean(collection, list(collections.values()))
        raise OncohortError(f"There is no collection of gene sets named '{collection}' here.{hint}")
    files = [path for path in paths if collections[path] != collection]
    is_downloaded = any(collections[name] != collection for name in downloads)
    if files or is_downloaded:
        save_reference(workspace, "gene_sets", {"files": files, "download": is_downloaded})
    else:
        delete_study(workspace, f"{REFERENCE_PREFIX}gene_sets")
