"""The last asset."""

from typing import Any

import dagster as dg

from oncohort.orchestration.assets.models import family_key
from oncohort.orchestration.assets.resources import WorkspaceResource
from oncohort.orchestration.contracts.tables import mart_docs
from oncohort.orchestration.registry import FAMILIES
from oncohort.orchestration.releases.publish import publish


def release_asset() -> dg.AssetsDefinition:
    @dg.asset(
        ins={f"{family}_models": dg.AssetIn(family_key(family)) for family in FAMILIES},
        deps=[mart["name"] for mart in mart_docs()],
        group_name="release",
        kinds={"duckdb"},
    )
    def release(context: dg.AssetExecutionContext, home: WorkspaceResource, **families: Any) -> None:
        """One read-only warehouse of the marts and model tables, which `current` then points to."""
        models = {name: entry for family in FAMILIES for name, entry in families[f"{family}_models"].items()}
        published = publish(home.workspace, models, home.settings().warehouse.keep_releases)
        context.add_output_metadata({"release_id": published.release_id})

    return release
