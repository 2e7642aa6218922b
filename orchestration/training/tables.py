"""The warehouse's model tables, from the stored versions."""

from collections.abc import Iterator
from datetime import datetime
from importlib.resources import files
from typing import Any

import pandas as pd
import yaml

from oncohort.analytics.models.trained import TrainedModel
from oncohort.analytics.workspace import Workspace
from oncohort.orchestration.training.versions import intact_versions


def model_tables(workspace: Workspace, entries: dict[str, dict[str, Any]]) -> dict[str, pd.DataFrame]:
    """The rows of each table in model_tables.yml, for the models' entries that `train_model` gave."""
    columns = declared_columns()
    parts: dict[str, list[pd.DataFrame]] = {table: [] for table in columns}
    for name, entry in entries.items():
        for table, rows in _rows_of_model(workspace, name, entry):
            if not rows.empty:
                parts[table].append(rows.assign(model=name)[columns[table]])
    return {
        table: pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=columns[table])
        for table, frames in parts.items()
    }


def declared_columns() -> dict[str, list[str]]:
    declaration = files("oncohort.dbt_project") / "models" / "model_tables.yml"
    (source,) = yaml.safe_load(declaration.read_text(encoding="utf-8"))["sources"]
    return {table["name"]: [column["name"] for column in table["columns"]] for table in source["tables"]}


def _rows_of_model(
    workspace: Workspace, name: str, entry: dict[str, Any]
) -> Iterator[tuple[str, pd.DataFrame]]:
    yield (
        "model_status",
        pd.DataFrame([{"is_trained": entry["current"] is not None, "detail": entry["note"]}]),
    )
    yield "model_exclusions", pd.DataFrame(entry.get("exclusions", []))
    for stored in intact_versions(workspace, name, entry["versions"]):
        version = stored.model.version
        is_current = version == entry["current"]
        yield "model_versions", pd.DataFrame([_describe(stored.model) | {"is_current": is_current}])
        for table in ["model_metrics", "model_baselines", "model_edges"]:
            yield table, stored.table(table).assign(version=version)
        if is_current:
            yield "predictions", stored.table("predictions").assign(version=version)


def _describe(model: TrainedModel) -> dict[str, Any]:
    return {
        "version": model.version,
        "kind": model.spec.kind,
        "outcome": model.spec.outcome,
        "n_patients": model.n_patients,
        "n_positive": model.n_positive,
        "training_studies": ", ".join(model.training_studies),
        "is_simulated": model.is_simulated,
        "trained_at": datetime.fromisoformat(model.trained_at).replace(tzinfo=None),
        "data_fingerprint": model.data_fingerprint,
        "warning": model.warning,
    }
