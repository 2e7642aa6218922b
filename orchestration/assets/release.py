"""The last asset."""

from collections.abc import Iterable
from typing import Any

import dagster as dg

from oncohort.analytics.models.specs import DEFAULT_MODELS
from oncohort.orchestration.assets.models import model_key
from oncohort.orchestration.assets.resources import WorkspaceResource
from oncohort.orchestration.contracts import mart_docs
from oncohort.orchestration.pipeline.publish import publish


def release_asset(model_names: Iterable[str] = DEFAULT_MODELS) -> dg.AssetsDefinition:
    inputs = {f"model_{name}": name for name in model_names}

    @dg.asset(
        ins={argument: dg.AssetIn(model_key(name)) for argument, name in inputs.items()},
        deps=[mart["name"] for mart in mart_docs()],
        group_name="release",
        kinds={"duckdb"},
    )
    def release(context: dg.AssetExecutionContext, home: WorkspaceResource, **entries: Any) -> None:
        """One read-only warehouse of the marts and model tables, which `current` then points to."""
        models = {name: entries[argument] for argument, name in inputs.items()}
        published = publish(home.workspace, models, home.settings().warehouse.keep_releases)
        context.add_output_metadata({"release_id": published.release_id})

    return release
