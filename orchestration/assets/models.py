"""One asset per family of models. It reads the settings when it runs, so a new model needs no restart."""

from typing import Any

import dagster as dg

from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.orchestration.assets.resources import WorkspaceResource
from oncohort.orchestration.models.train import models_of, train_model
from oncohort.orchestration.registry import FAMILIES
from oncohort.orchestration.runtime.console import say


def family_key(family: str) -> dg.AssetKey:
    return dg.AssetKey(["models", family])


def model_assets() -> list[dg.AssetsDefinition]:
    return [
        _asset(family, each.load("trainer").upstream)
        for family, each in FAMILIES.items()
        if family != "somatic"
    ]


def train_family(context: dg.AssetExecutionContext, home: WorkspaceResource, family: str) -> dict[str, Any]:
    """By name, the entry for the release of each of a family's models."""
    entries = {}
    with open_read_only(home.workspace.build_file) as connection:
        for name, settings in models_of(family, home.settings().models).items():
            entries[name] = train_model(home.workspace, connection, name, settings)
            say(f"{name}: {entries[name]['note']}")
    context.add_output_metadata({name: entry["note"] for name, entry in entries.items()})
    return entries


def _asset(family: str, upstream: tuple[str, ...]) -> dg.AssetsDefinition:
    @dg.asset(key=family_key(family), deps=upstream, group_name="models", kinds={"python"})
    def models(context: dg.AssetExecutionContext, home: WorkspaceResource) -> dict[str, Any]:
        """Each model's versions in models/, with their validation and predictions."""
        return train_family(context, home, family)

    return models
