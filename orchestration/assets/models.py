"""One asset per model."""

from typing import Any

import dagster as dg

from oncohort.analytics.models.specs import DEFAULT_MODELS, ModelSpec
from oncohort.analytics.warehouse import open_read_only
from oncohort.orchestration.assets.resources import WorkspaceResource
from oncohort.orchestration.console import say
from oncohort.orchestration.training import train_model


def model_key(name: str) -> dg.AssetKey:
    return dg.AssetKey(["models", name])


def model_asset(spec: ModelSpec) -> dg.AssetsDefinition:
    @dg.asset(
        key=model_key(spec.name),
        deps=["patient_records", "gene_status", "study_overlaps"],
        group_name="models",
        kinds={"python"},
    )
    def model(context: dg.AssetExecutionContext, home: WorkspaceResource) -> dict[str, Any]:
        """The model's versions in models/, with their validation and predictions."""
        with open_read_only(home.workspace.build_file) as connection:
            entry = train_model(home.workspace, connection, spec)
        say(f"{spec.name}: {entry['note']}")
        context.add_output_metadata({"note": entry["note"]})
        return entry

    return model


def model_assets() -> list[dg.AssetsDefinition]:
    return [model_asset(spec) for spec in DEFAULT_MODELS.values()]
