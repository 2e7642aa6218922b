"""Bringing models up to date with the build."""

from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

import duckdb
import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.model_versions import StoredVersion, VersionInfo
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.models import versions
from oncohort.orchestration.models.trainer import Tables, Trainer
from oncohort.orchestration.registry import FAMILIES
from oncohort.orchestration.settings.model_base import ModelSettings


def models_of(family: str, models: dict[str, Any]) -> dict[str, Any]:
    """Those of the settings' models that this family trains."""
    settings_class = FAMILIES[family].load("settings")
    return {name: each for name, each in models.items() if isinstance(each, settings_class) and each.enabled}


def train_model(
    workspace: Workspace, connection: duckdb.DuckDBPyConnection, name: str, settings: ModelSettings
) -> dict[str, Any]:
    """Train a new version unless the latest still holds, and return the model's entry for the release.

    The entry has `family`, `versions`, `current` (None if the model was skipped), `is_pinned`, a one-line
    `note`, and `exclusions`, which are today's: a study of another cancer makes no new version.
    """
    (family,) = (key for key, each in FAMILIES.items() if isinstance(settings, each.load("settings")))
    trainer = FAMILIES[family].load("trainer")(workspace, connection, name, settings)
    versions.record_published(workspace)
    versions.delete_orphans(workspace, name)
    published = versions.published_numbers(workspace, name)
    kept = [
        each for each in versions.intact_versions(workspace, name, published) if each.info.family == family
    ]

    exclusions, current, note = pd.DataFrame(), None, ""
    try:
        exclusions = trainer.exclusions()
        fingerprint, latest = trainer.data_fingerprint(), kept[-1] if kept else None
        if not (latest and _still_holds(latest.info, settings, fingerprint)):
            number = max(published, default=0) + 1
            kept.append(_train_version(trainer, family, latest, number, fingerprint))
        current, note = kept[-1], _note(kept[-1].info)
    except OncohortError as error:
        note = f"skipped: {str(error).rstrip('.')}"
    if settings.pin is not None:
        current, note = _pinned(settings.pin, kept)

    tables: Tables = {}
    if current:
        # A pinned version stays in use even when its cohort is gone.
        with suppress(OncohortError):
            tables = trainer.current_tables(current)
    versions.write_current_tables(workspace, name, tables)
    return {
        "family": family,
        "versions": [each.info.version for each in kept],
        "current": current.info.version if current else None,
        "is_pinned": settings.pin is not None,
        "note": note,
        "exclusions": exclusions.to_dict("records"),
    }


def _still_holds(info: VersionInfo, settings: ModelSettings, fingerprint: str) -> bool:
    return info.settings == _definition(settings) and info.data_fingerprint == fingerprint


def _definition(settings: ModelSettings) -> dict[str, Any]:
    return {"kind": settings.kind} | settings.definition()


def _train_version(
    trainer: Trainer[Any], family: str, latest: StoredVersion | None, number: int, fingerprint: str
) -> StoredVersion:
    trained = trainer.train(latest)
    by_reason = trainer.exclusions().groupby("reason")["n_patients"].sum()
    info = VersionInfo(
        **asdict(trained.description),
        name=trainer.name,
        version=number,
        family=family,
        settings=_definition(trainer.settings),
        trained_at=datetime.now(UTC).isoformat(timespec="seconds"),
        data_fingerprint=fingerprint,
        exclusions={str(reason): int(n) for reason, n in by_reason.items()},
    )
    return versions.write_version(trainer.workspace, info, trained.content, trained.tables)


def _pinned(pin: int, kept: list[StoredVersion]) -> tuple[StoredVersion | None, str]:
    for stored in kept:
        if stored.info.version == pin:
            later = "" if stored is kept[-1] else f" (the latest is version {kept[-1].info.version})"
            return stored, f"pinned to {_note(stored.info)}{later}"
    numbers = ", ".join(str(stored.info.version) for stored in kept) or "none"
    return None, f"skipped: it is pinned to version {pin}, which is not among its versions ({numbers})"


def _note(info: VersionInfo) -> str:
    return "; ".join(filter(None, [f"version {info.version}, {info.summary}", info.warning]))
