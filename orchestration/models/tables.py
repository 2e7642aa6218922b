"""The warehouse's model tables, from the stored versions."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from typing import Any

import pandas as pd

from oncohort.analytics.storage.model_versions import VersionInfo
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.contracts.tables import model_table_docs
from oncohort.orchestration.models.versions import intact_versions, read_current_tables


def model_tables(workspace: Workspace, entries: dict[str, dict[str, Any]]) -> dict[str, pd.DataFrame]:
    """The rows of each table that a model_tables.yml declares, for the entries that `train_model` gave."""
    columns = {table["name"]: [column["name"] for column in table["columns"]] for table in model_table_docs()}
    parts: dict[str, list[pd.DataFrame]] = {table: [] for table in columns}
    for name, entry in entries.items():
        for table, rows in _rows_of_model(workspace, name, entry):
            if not rows.empty:
                parts[table].append(rows.assign(model=name).filter(columns[table]))
    return {table: _stack(frames, columns[table]) for table, frames in parts.items()}


def _stack(frames: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    rows = pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()
    return rows.assign(**{column: None for column in columns if column not in rows})[columns]


def _rows_of_model(
    workspace: Workspace, name: str, entry: dict[str, Any]
) -> Iterator[tuple[str, pd.DataFrame]]:
    status = entry | {"is_trained": entry["current"] is not None, "detail": entry["note"]}
    yield "model_status", pd.DataFrame([status])
    yield "model_exclusions", pd.DataFrame(entry["exclusions"])
    metas = {table["name"]: table.get("config", {}).get("meta", {}) for table in model_table_docs()}
    for stored in intact_versions(workspace, name, entry["versions"]):
        is_current = stored.info.version == entry["current"]
        yield "model_versions", pd.DataFrame([_describe(stored.info) | {"is_current": is_current}])
        fresh = read_current_tables(workspace, name) if is_current else {}
        for table, meta in metas.items():
            if table in {*stored.table_names, *fresh} and (is_current or not meta.get("current_only")):
                rows = fresh[table] if table in fresh else stored.table(table)
                # Rows that name a version are about an earlier one, as prospective metrics are.
                version = (
                    rows["version"].fillna(stored.info.version) if "version" in rows else stored.info.version
                )
                yield table, rows.assign(version=version)


def _describe(info: VersionInfo) -> dict[str, Any]:
    return asdict(info) | {
        "kind": info.settings["kind"],
        "settings": json.dumps(info.settings),
        "exclusions": json.dumps(info.exclusions),
        "training_studies": ", ".join(info.training_studies),
        "trained_at": datetime.fromisoformat(info.trained_at).replace(tzinfo=None),
    }
