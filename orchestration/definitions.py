"""The whole graph for one workspace."""

import dagster as dg

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.assets.curation import curated_tables, dbt_sources
from oncohort.orchestration.assets.landing import study_files, study_landing
from oncohort.orchestration.assets.models import model_assets
from oncohort.orchestration.assets.release import release_asset
from oncohort.orchestration.assets.resources import LocalDbt, WorkspaceResource
from oncohort.orchestration.assets.somatic import has_tumors, somatic_asset
from oncohort.orchestration.contracts.vocabulary import DBT_PROJECT
from oncohort.orchestration.curation.build import DBT_EXECUTABLE, parsed_manifest
from oncohort.orchestration.settings.file import load_settings

LAND_JOB = "land_study"
BUILD_JOB = "build_release"


def build_definitions(workspace: Workspace) -> dg.Definitions:
    with_tumors = has_tumors(load_settings(workspace))
    by_study = dg.AssetSelection.assets(study_files, study_landing)
    return dg.Definitions(
        assets=[
            study_files,
            study_landing,
            dbt_sources,
            *curated_tables(parsed_manifest(workspace), with_tumors),
            somatic_asset(is_after_features=with_tumors),
            *model_assets(),
            release_asset(),
        ],
        jobs=[
            dg.define_asset_job(LAND_JOB, by_study),
            dg.define_asset_job(BUILD_JOB, dg.AssetSelection.all() - by_study),
        ],
        resources={
            "home": WorkspaceResource(root=str(workspace.root)),
            "dbt": LocalDbt(
                project_dir=str(DBT_PROJECT),
                profiles_dir=str(DBT_PROJECT),
                dbt_executable=str(DBT_EXECUTABLE),
            ),
            "io_manager": dg.InMemoryIOManager(),
        },
        # DuckDB has one writer.
        executor=dg.in_process_executor,
    )
