"""The assets that are partitioned by study."""

import dagster as dg
from joblib import Parallel, delayed

from oncohort.orchestration.assets.resources import WorkspaceResource
from oncohort.orchestration.runtime.offline import is_offline
from oncohort.orchestration.sources import landings as studies
from oncohort.orchestration.sources.base import source_of

by_study = dg.DynamicPartitionsDefinition(name="studies")


@dg.asset(partitions_def=by_study, group_name="sources")
def study_files(context: dg.AssetExecutionContext, home: WorkspaceResource) -> None:
    """One study's files as its source gives them: downloaded to raw/, or left where the user keeps them."""
    with studies.recording_failure(home.workspace, context.partition_key):
        source = source_of(home.workspace, home.settings(), context.partition_key)
        if source.uses_network and not is_offline():
            source.download()
        context.add_output_metadata({"n_files": len(source.input_files())})


@dg.asset(partitions_def=by_study, deps=[study_files], group_name="sources", kinds={"parquet"})
def study_landing(context: dg.AssetExecutionContext, home: WorkspaceResource) -> None:
    """One study as text, in a Parquet file per table of the input contract."""
    with studies.recording_failure(home.workspace, context.partition_key):
        source = source_of(home.workspace, home.settings(), context.partition_key)
        is_unchanged = studies.confirm_unchanged(source)
        if not is_unchanged:
            # On a cluster, this sends the work to a worker.
            Parallel()([delayed(studies.land)(source)])
        context.add_output_metadata({"is_unchanged": is_unchanged})
