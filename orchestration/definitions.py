"""The asset graph of one workspace, from its sources to its release."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext

import dagster as dg

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.assets.analyses import analysis_assets
from oncohort.orchestration.assets.data_versions import RELEASE
from oncohort.orchestration.assets.graph import REFRESH_JOB, Graph
from oncohort.orchestration.assets.history import prune_history
from oncohort.orchestration.assets.marts import dbt_assets
from oncohort.orchestration.assets.models import model_assets
from oncohort.orchestration.assets.release import release_asset
from oncohort.orchestration.assets.sources import source_assets
from oncohort.orchestration.assets.tables import cohort_asset, model_table_assets
from oncohort.orchestration.curation.dbt import Dbt
from oncohort.orchestration.models.train import family_of
from oncohort.orchestration.releases.attempts import recorded_attempt
from oncohort.orchestration.runtime.compute import computing_with
from oncohort.orchestration.runtime.lock import writing_to
from oncohort.orchestration.settings.file import load_settings
from oncohort.orchestration.settings.schema import Settings


def build_definitions(workspace: Workspace) -> dg.Definitions:
    """For Dagster's daemon and UI. Each of their runs holds the workspace's lock."""

    @dg.resource
    def locked_graph(context: dg.InitResourceContext) -> Iterator[Graph]:
        assert context.run and context.instance
        selection = context.run.asset_selection
        publishes = not selection or RELEASE in selection
        with (
            writing_to(workspace),
            recorded_attempt(workspace) if publishes else nullcontext(),
            open_graph(workspace, load_settings(workspace), context.instance) as graph,
        ):
            yield graph
            if graph.failure:
                raise graph.failure

    return dg.Definitions(
        assets=_assets(workspace, load_settings(workspace), Dbt(workspace)),
        jobs=[dg.define_asset_job(REFRESH_JOB)],
        resources={"graph": locked_graph, "io_manager": dg.InMemoryIOManager()},
        # DuckDB has one writer.
        executor=dg.in_process_executor,
    )


@contextmanager
def open_graph(workspace: Workspace, settings: Settings, instance: dg.DagsterInstance) -> Iterator[Graph]:
    """For a caller that holds the workspace's lock."""
    prune_history(instance)
    with computing_with(**settings.compute.model_dump()):
        dbt = Dbt(workspace)
        with closing(Graph(workspace, settings, dbt, _assets(workspace, settings, dbt), instance)) as graph:
            yield graph


def _assets(workspace: Workspace, settings: Settings, dbt: Dbt) -> list[dg.AssetsDefinition]:
    somatic = [model for model in settings.enabled_models.values() if family_of(model) == "somatic"]
    return [
        *source_assets(settings),
        dbt_assets(dbt.manifest, [table for model in somatic for table in model.input_tables()]),
        *model_assets(settings),
        model_table_assets(settings),
        cohort_asset(),
        *analysis_assets(workspace),
        release_asset(),
    ]
