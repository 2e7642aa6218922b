"""dbt's sources, seeds and models as assets, and its tests as their checks."""

import io
import os
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, DagsterDbtTranslatorSettings, dbt_assets

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.assets.landing import study_landing
from oncohort.orchestration.assets.resources import LocalDbt, WorkspaceResource
from oncohort.orchestration.contracts.tables import landing_tables, settings_tables
from oncohort.orchestration.curation import build
from oncohort.orchestration.models.somatic.trainer import DBT_INPUTS
from oncohort.orchestration.runtime.console import say
from oncohort.orchestration.runtime.watchdog import tied_to_this_process

_TUMOR_FEATURES = " ".join(f"+{model}" for models in DBT_INPUTS.values() for model in models)


@dg.multi_asset(
    specs=[
        *(dg.AssetSpec(["landing", table], deps=[study_landing]) for table in landing_tables()),
        *(dg.AssetSpec(["settings", table], deps=[study_landing]) for table in settings_tables()),
    ],
    group_name="inputs",
)
def dbt_sources(
    context: dg.AssetExecutionContext, home: WorkspaceResource
) -> Iterator[dg.MaterializeResult[None]]:
    """Each study's last good landing, and the settings, as tables of the private build."""
    build.prepare_build(home.workspace, home.settings())
    yield from (dg.MaterializeResult(asset_key=key) for key in context.selected_asset_keys)


class _GroupedByLayer(DagsterDbtTranslator):
    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str:
        return "vocabulary" if dbt_resource_props["resource_type"] == "seed" else dbt_resource_props["fqn"][1]


def curated_tables(manifest: Path, has_tumors: bool) -> list[dg.AssetsDefinition]:
    """dbt is called twice only if the somatic model has to run in between."""
    if not has_tumors:
        return [_dbt_call("curation", manifest)]
    return [
        _dbt_call("tumor_curation", manifest, select=_TUMOR_FEATURES),
        _dbt_call("curation", manifest, exclude=_TUMOR_FEATURES),
    ]


def _dbt_call(name: str, manifest: Path, select: str = "fqn:*", exclude: str = "") -> dg.AssetsDefinition:
    is_last = select != _TUMOR_FEATURES
    translator = _GroupedByLayer(DagsterDbtTranslatorSettings(enable_asset_checks=True))

    @dbt_assets(
        manifest=manifest, name=name, select=select, exclude=exclude, dagster_dbt_translator=translator
    )
    def curation(context: dg.AssetExecutionContext, home: WorkspaceResource, dbt: LocalDbt) -> Iterator[Any]:
        say("Curating with dbt" if is_last else "Filtering the tumors' calls with dbt")
        os.environ.update(build.dbt_environment(home.workspace))
        # Unit tests check the SQL, not the user's data, and so belong to the test suite.
        arguments = ["build", "--exclude-resource-type", "unit_test", "--no-write-json"]
        folder = build.dbt_folder(home.workspace)
        with redirect_stdout(io.StringIO()):
            run = dbt.cli(arguments, context=context, target_path=folder, raise_on_error=False)
            with tied_to_this_process(run.process.pid):
                yield from run.stream()
        if error := run.get_error():
            causes = str(error).partition("Errors parsed from dbt logs:")[2].strip()
            raise OncohortError(f"dbt failed, so nothing was published. See {folder / 'dbt.log'}.\n{causes}")
        if is_last:
            build.mark_built(home.workspace)

    return curation
