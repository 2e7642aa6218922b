"""An asset for each study, and one for each table in which the studies and the settings reach dbt."""

import re
from collections.abc import Iterator
from typing import Any

import dagster as dg
from joblib import Parallel, delayed

from oncohort.analytics.storage.freshness import study_state
from oncohort.orchestration.assets.data_versions import BY_STUDY, LANDING, SETTINGS, SOURCES
from oncohort.orchestration.assets.graph import GraphResource
from oncohort.orchestration.contracts.tables import column_names, source_docs
from oncohort.orchestration.runtime.console import say
from oncohort.orchestration.runtime.files import fingerprint
from oncohort.orchestration.runtime.offline import is_offline
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources import landings
from oncohort.orchestration.sources.base import Source, source_of


def source_keys(settings: Settings) -> dict[str, dg.AssetKey]:
    """By study ID. Dagster takes only letters, digits and `_`, so `a-b` beside `a_b` becomes `a_b_`."""
    keys: dict[str, dg.AssetKey] = {}
    for study_id in settings.sources:
        name = re.sub(r"\W", "_", study_id)
        while dg.AssetKey([SOURCES, name]) in keys.values():
            name += "_"
        keys[study_id] = dg.AssetKey([SOURCES, name])
    return keys


def source_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    return [*([_studies(settings)] if settings.sources else []), _dbt_sources(settings)]


def _studies(settings: Settings) -> dg.AssetsDefinition:
    keys, method = source_keys(settings), landings.reader_fingerprint()
    specs = [
        dg.AssetSpec(
            key,
            description="One study as text, in a Parquet file per table of the input contract.",
            group_name="sources",
            code_version=method,
            metadata={"study_id": study_id, "source": settings.sources[study_id].source},
        )
        for study_id, key in keys.items()
    ]

    @dg.multi_asset(specs=specs, can_subset=True)
    def land_studies(context: dg.AssetExecutionContext, graph: GraphResource) -> Iterator[Any]:
        """One step for all, so that a cluster reads them side by side."""
        workspace, changed = graph.workspace, []
        selected = [study_id for study_id, key in keys.items() if key in context.selected_asset_keys]
        landings.forget_other_studies(workspace, graph.settings)
        for study_id in selected:
            with landings.recording_failure(workspace, study_id):
                source = source_of(workspace, graph.settings, study_id)
                if source.uses_network and not is_offline():
                    source.download()
                if not landings.confirm_unchanged(source):
                    changed.append(source)
        Parallel()(delayed(_land)(source) for source in _announced(changed, distributing=False))
        for source in _announced(changed, distributing=True):
            _land(source)
        graph.close()
        stale = [keys[source.study_id] for source in changed]
        for study_id in selected:
            yield graph.result(keys[study_id], stale, error=study_state(workspace, study_id).error or "none")

    return land_studies


def _announced(sources: list[Source[Any]], distributing: bool) -> Iterator[Source[Any]]:
    for source in sources:
        if source.distributes_its_work == distributing:
            say(f"Reading {source.study_id}")
            yield source


def _land(source: Source[Any]) -> None:
    with landings.recording_failure(source.workspace, source.study_id):
        landings.land(source)


def _dbt_sources(settings: Settings) -> dg.AssetsDefinition:
    specs = [
        dg.AssetSpec(
            [schema, table["name"]],
            deps=source_keys(settings).values(),
            description=table["description"],
            group_name="landing",
            code_version=fingerprint(table),
            metadata={BY_STUDY: "study_id" in column_names(table)},
            skippable=True,
        )
        for schema in (LANDING, SETTINGS)
        for table in source_docs(schema)
    ]

    @dg.multi_asset(specs=specs, can_subset=True)
    def open_build(context: dg.AssetExecutionContext, graph: GraphResource) -> Iterator[Any]:
        with graph.updating(context) as stale:
            # Opening the build has pointed these tables at today's landings and settings.
            pass
        yield from graph.results(context, stale)

    return open_build
