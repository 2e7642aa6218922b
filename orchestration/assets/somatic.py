"""The somatic models, which stand between dbt's tumor features and its marts."""

from typing import Any

import dagster as dg
import duckdb

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.models.somatic.model import MODEL_NAME
from oncohort.orchestration.assets.models import family_key, train_family
from oncohort.orchestration.assets.resources import WorkspaceResource
from oncohort.orchestration.curation.somatic_scores import write_scores
from oncohort.orchestration.models.somatic.trainer import DBT_INPUTS, SCORES
from oncohort.orchestration.models.versions import read_current_tables
from oncohort.orchestration.runtime.compute import writer_config
from oncohort.orchestration.settings.schema import Settings


def has_tumors(settings: Settings) -> bool:
    return any(study.source == "tumors" for study in settings.studies.values())


def somatic_asset(is_after_features: bool) -> dg.AssetsDefinition:
    """Without tumors it runs before dbt, which then builds everything in one call."""
    deps = (
        [[schema, model] for schema, models in DBT_INPUTS.items() for model in models]
        if is_after_features
        else [["landing", "tumor_samples"]]
    )

    @dg.asset(key=family_key("somatic"), deps=deps, group_name="models", kinds={"python"})
    def somatic(context: dg.AssetExecutionContext, home: WorkspaceResource) -> dict[str, Any]:
        """Each model's versions in models/, and in the build one score per candidate."""
        if has_tumors(home.settings()) and not is_after_features:
            raise OncohortError("Tumors were added after Dagster loaded this graph. Run `oncohort refresh`.")
        entries = train_family(context, home, "somatic")
        if MODEL_NAME in entries and SCORES in (tables := read_current_tables(home.workspace, MODEL_NAME)):
            with duckdb.connect(home.workspace.build_file, config=writer_config()) as connection:
                write_scores(connection, tables[SCORES])
        return entries

    return somatic
