"""Bringing a model up to date with the build."""

import json
import sys
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from oncohort.analytics.errors import MissingLibraryError, OncohortError
from oncohort.analytics.storage.model_versions import StoredVersion, VersionInfo
from oncohort.analytics.storage.releases import ModelEntry
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.models import versions
from oncohort.orchestration.models.output import write_output
from oncohort.orchestration.models.trainer import Tables, Trained, Trainer
from oncohort.orchestration.registry import FAMILIES
from oncohort.orchestration.runtime.files import code_fingerprint
from oncohort.orchestration.settings.model_base import ModelSettings

SHARED_PACKAGES = ("analytics.stats", "analytics.models.learner", "analytics.models.trees")
_LIBRARIES = ("oncohort", "duckdb", "numpy", "pandas", "scipy")


def method_of(settings: ModelSettings) -> str:
    """A fingerprint of the code that trains such a model."""
    return code_fingerprint(*(f"oncohort.{name}" for name in (*SHARED_PACKAGES, *settings.method_packages)))


def family_of(settings: ModelSettings) -> str:
    return next(name for name, family in FAMILIES.items() if isinstance(settings, family.load("settings")))


def train_model(
    workspace: Workspace, connection: duckdb.DuckDBPyConnection, name: str, settings: ModelSettings
) -> ModelEntry:
    """Train a new version unless the latest still holds, and write the model's rows for the next release."""
    family = family_of(settings)
    trainer: Trainer[Any] = FAMILIES[family].load("trainer")(workspace, connection, name, settings)
    kept = [stored for stored in versions.intact_versions(workspace, name) if stored.info.family == family]
    exclusions, current, note = pd.DataFrame(), None, ""
    try:
        exclusions = trainer.exclusions()
        if successor := _train_successor(trainer, kept[-1] if kept else None):
            kept.append(successor)
        current, note = kept[-1], _note(kept[-1].info)
    except OncohortError as error:
        if kept and settings.pin is None:
            _stop_for_missing_library(name, error)
        note = f"skipped: {str(error).rstrip('.')}"
    if settings.pin is not None:
        current, note = _pinned(settings.pin, kept)
    tables: Tables = {}
    try:
        tables = trainer.current_tables(current) if current else {}
    except OncohortError as error:
        _stop_for_missing_library(name, error)
        # A pinned version stays in use even when its cohort is gone.
        note += f"; it cannot score today's data: {str(error).rstrip('.')}"
    entry = ModelEntry(
        family=family,
        versions=[stored.info.version for stored in kept],
        current=current.info.version if current else None,
        is_pinned=settings.pin is not None,
        note=note,
        exclusions=exclusions.to_dict("records"),
    )
    write_output(workspace, name, entry, kept, tables)
    return entry


def _stop_for_missing_library(name: str, error: OncohortError) -> None:
    """Skipping the model would take its calls and predictions out of the release."""
    if isinstance(error, MissingLibraryError):
        raise OncohortError(
            f"The model {name} cannot score, so nothing was published. {error} Or change [models.{name}]."
        )


def _train_successor(trainer: Trainer[Any], latest: StoredVersion | None) -> StoredVersion | None:
    """None if the latest version is what today's data, settings and method give."""
    data, method = trainer.data_fingerprint(), method_of(trainer.settings)
    definition = trainer.settings.definition()
    has_same_method = latest is not None and _confirmation(latest, method).exists()
    has_same_inputs = latest and (latest.info.settings, latest.info.data_fingerprint) == (definition, data)
    if has_same_inputs and has_same_method:
        return None
    trained = trainer.train(latest, may_continue=has_same_method)
    if latest and has_same_inputs and _gives_same_results(trained, latest):
        _confirmation(latest, method).touch()
        return None
    by_reason = trainer.exclusions().groupby("reason")["n_patients"].sum()
    info = VersionInfo(
        **trained.description.model_dump(),
        name=trainer.name,
        version=max(versions.used_numbers(trainer.workspace, trainer.name), default=0) + 1,
        family=family_of(trainer.settings),
        settings=definition,
        trained_at=datetime.now(UTC).isoformat(timespec="seconds"),
        data_fingerprint=data,
        exclusions={str(reason): int(n) for reason, n in by_reason.items()},
        method=method,
        libraries=_library_versions(),
    )
    successor = versions.write_version(trainer.workspace, info, trained.content, trained.tables)
    _confirmation(successor, method).touch()
    return successor


def _confirmation(stored: StoredVersion, method: str) -> Path:
    """An empty file that says that this method gives this version."""
    return stored.folder / f"method-{method}"


def _gives_same_results(trained: Trained, stored: StoredVersion) -> bool:
    """Most changes to the code correct nothing, and should not make a new version."""

    def as_text(rows: pd.DataFrame) -> str:
        # These rows depend on when a version was trained, not on how.
        if "scheme" in rows:
            rows = rows[rows["scheme"] != "prospective"]
        if "is_held_out" in rows:
            rows = rows[rows["is_held_out"]]
        return str(rows.dropna(axis="columns", how="all").to_csv(index=False, float_format="%.10g"))

    return json.loads(json.dumps(trained.content)) == stored.content and all(
        name in stored.table_names and as_text(rows) == as_text(stored.table(name))
        for name, rows in trained.tables.items()
        if name != "prospective_scores" and as_text(rows).strip()
    )


def _library_versions() -> dict[str, str]:
    """Of the libraries that can decide a model, those that this process has loaded."""
    optional = ("lightgbm", "numba", "sklearn", "torch", "xgboost")
    loaded = {name: str(sys.modules[name].__version__) for name in optional if name in sys.modules}
    return {name: version(name) for name in _LIBRARIES} | loaded


def _pinned(pin: int, kept: list[StoredVersion]) -> tuple[StoredVersion | None, str]:
    for stored in kept:
        if stored.info.version == pin:
            later = "" if stored is kept[-1] else f" (the latest is version {kept[-1].info.version})"
            return stored, f"pinned to {_note(stored.info)}{later}"
    numbers = ", ".join(str(stored.info.version) for stored in kept) or "none"
    return None, f"skipped: it is pinned to version {pin}, which is not among its versions ({numbers})"


def _note(info: VersionInfo) -> str:
    return "; ".join(filter(None, [f"version {info.version}, {info.summary}", info.warning]))
