"""A model's part of the next release: its entry, and a Parquet file of its rows for each table."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd

from oncohort.analytics.storage.model_versions import StoredVersion, VersionInfo
from oncohort.analytics.storage.releases import ModelEntry
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.contracts.tables import column_names, model_table_docs
from oncohort.orchestration.models.trainer import Tables
from oncohort.orchestration.runtime import files


def write_output(
    workspace: Workspace, name: str, entry: ModelEntry, kept: list[StoredVersion], current_tables: Tables
) -> None:
    """`current_tables` stand in for the stored ones of the current version."""
    parts = defaultdict(list)
    for table, rows in _rows(entry, kept, current_tables):
        if not rows.empty:
            parts[table].append(rows.assign(model=name))
    columns = {table["name"]: column_names(table) for table in model_table_docs()}
    files.remove_tree(_folder(workspace, name))
    files.write_json(_folder(workspace, name) / "entry.json", entry)
    for table, frames in parts.items():
        rows = pd.concat(frames, ignore_index=True)
        rows.filter(columns.get(table, rows.columns)).to_parquet(
            table_file(workspace, name, table), index=False
        )


def read_entry(workspace: Workspace, name: str) -> ModelEntry:
    entry: ModelEntry = json.loads((_folder(workspace, name) / "entry.json").read_bytes())
    return entry


def table_file(workspace: Workspace, name: str, table: str) -> Path:
    """It exists only if the model has rows for the table."""
    return _folder(workspace, name) / f"{table}.parquet"


def _folder(workspace: Workspace, name: str) -> Path:
    return workspace.build_file.parent / "models" / name


def _rows(
    entry: ModelEntry, kept: list[StoredVersion], current_tables: Tables
) -> Iterator[tuple[str, pd.DataFrame]]:
    status = {**entry, "is_trained": entry["current"] is not None, "detail": entry["note"]}
    yield "model_status", pd.DataFrame([status])
    yield "model_exclusions", pd.DataFrame(entry["exclusions"])
    for stored in kept:
        number, is_current = stored.info.version, stored.info.version == entry["current"]
        yield "model_versions", pd.DataFrame([_describe(stored.info) | {"is_current": is_current}])
        published = [doc["name"] for doc in model_table_docs() if is_current or not doc.get("current_only")]
        tables = {table: stored.table(table) for table in stored.table_names if table in published}
        for table, rows in (tables | current_tables if is_current else tables).items():
            # Rows that name a version are about an earlier one, as prospective metrics are.
            yield table, rows.assign(version=rows["version"].fillna(number) if "version" in rows else number)


def _describe(info: VersionInfo) -> dict[str, Any]:
    return info.model_dump() | {
        "kind": info.settings["kind"],
        **{name: json.dumps(getattr(info, name)) for name in ("settings", "exclusions", "libraries")},
        "training_studies": ", ".join(info.training_studies),
        "trained_at": datetime.fromisoformat(info.trained_at).replace(tzinfo=None),
    }
