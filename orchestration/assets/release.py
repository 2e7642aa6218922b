"""The last asset."""

import dagster as dg

from oncohort.analytics.storage.releases import find_release
from oncohort.orchestration.assets.data_versions import RELEASE
from oncohort.orchestration.assets.graph import GraphResource
from oncohort.orchestration.contracts.tables import published_docs
from oncohort.orchestration.models.output import read_entry
from oncohort.orchestration.releases.publish import publish
from oncohort.orchestration.runtime.files import code_fingerprint


def release_asset() -> dg.AssetsDefinition:
    names = [table["name"] for table in published_docs()]
    method = code_fingerprint("oncohort.orchestration.releases")

    @dg.asset(key=RELEASE, deps=names, group_name="release", kinds={"duckdb"}, code_version=method)
    def release(context: dg.AssetExecutionContext, graph: GraphResource) -> dg.MaterializeResult[None]:
        """One read-only warehouse of the marts, model tables and cohorts, which `current` then points to."""
        with graph.updating(context) as stale:
            if stale:
                tables = {name: graph.versions[dg.AssetKey(name)] for name in names}
                models = {name: read_entry(graph.workspace, name) for name in graph.settings.enabled_models}
                with graph.build.connect() as build:
                    publish(graph.inputs, build, tables, models)
        return graph.result(RELEASE, stale, release_id=find_release(graph.workspace).release_id)

    return release
