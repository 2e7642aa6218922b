"""An asset for each saved analysis, and the tables that gather them."""

import dagster as dg
import duckdb
import pandas as pd

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.analyses.inputs import analysis_ids
from oncohort.orchestration.analyses.output import Output, read_output, work_out, write_output
from oncohort.orchestration.assets.data_versions import ANALYSES
from oncohort.orchestration.assets.graph import Graph, GraphResource
from oncohort.orchestration.assets.tables import analysable_tables, table_assets
from oncohort.orchestration.contracts.tables import TableDoc, analysis_docs, column_definitions
from oncohort.orchestration.runtime.files import code_fingerprint

_PACKAGE = "oncohort.orchestration.analyses"


def analysis_assets(workspace: Workspace) -> list[dg.AssetsDefinition]:
    keys = [_key(analysis_id) for analysis_id in analysis_ids(workspace)]
    tables = table_assets(ANALYSES, analysis_docs(), lambda _: keys, _PACKAGE, _write_table)
    return [*map(_analysis, keys), tables]


def _key(analysis_id: str) -> dg.AssetKey:
    return dg.AssetKey([ANALYSES, analysis_id])


def _analysis(key: dg.AssetKey) -> dg.AssetsDefinition:
    analysis_id = key.path[-1]

    @dg.asset(
        key=key,
        deps=analysable_tables(),
        group_name=ANALYSES,
        kinds={"python"},
        code_version=code_fingerprint("oncohort.analytics", _PACKAGE),
    )
    def analysis(context: dg.AssetExecutionContext, graph: GraphResource) -> dg.MaterializeResult[None]:
        """A saved analysis's estimates, or why it has none. One that fails stops nothing else."""
        with graph.updating(context) as stale:
            # Its file may have been deleted since the run began.
            if analysis_id not in graph.inputs.analyses:
                return graph.result(key, stale)
            if stale:
                write_output(graph.workspace, analysis_id, _worked_out(graph, analysis_id))
        (row,) = read_output(graph.workspace, analysis_id)["saved_analyses"]
        return graph.result(key, stale, **{name: row[name] for name in ("n_persons", "error") if name in row})

    return analysis


def _worked_out(graph: Graph, analysis_id: str) -> Output:
    with graph.build.connect() as connection:
        return work_out(connection, graph.inputs.analyses[analysis_id])


def _write_table(connection: duckdb.DuckDBPyConnection, graph: Graph, table: TableDoc) -> None:
    connection.execute(f"create or replace table {table['name']} ({column_definitions(table)})")
    for analysis_id in graph.inputs.analyses:
        # One that was saved since the run began has no asset yet.
        has_asset = _key(analysis_id) in graph.specs
        output = read_output(graph.workspace, analysis_id) if has_asset else _worked_out(graph, analysis_id)
        if rows := output[table["name"]]:
            connection.register("new_rows", pd.DataFrame(rows))
            connection.execute(f"insert into {table['name']} by name from new_rows")
