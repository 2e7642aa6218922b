"""The model tables and `cohort_members`, which Python writes after dbt, with their data tests."""

from collections.abc import Callable, Iterator
from typing import Any

import dagster as dg
import duckdb

from oncohort.analytics.cohorts.tables import COHORT_MEMBERS, create_cohort_members
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.warehouse import sql_name
from oncohort.orchestration.assets.graph import Graph, GraphResource
from oncohort.orchestration.assets.models import model_key
from oncohort.orchestration.contracts.tables import TableDoc, column_definitions, mart_docs, model_table_docs
from oncohort.orchestration.models.output import table_file
from oncohort.orchestration.models.train import family_of
from oncohort.orchestration.runtime.console import warn
from oncohort.orchestration.runtime.files import code_fingerprint, fingerprint
from oncohort.orchestration.settings.schema import Settings

Writer = Callable[[duckdb.DuckDBPyConnection, Graph, TableDoc], None]


def model_table_assets(settings: Settings) -> dg.AssetsDefinition:
    def reads(table: TableDoc) -> list[dg.AssetKey]:
        models = settings.enabled_models.items()
        return [model_key(name) for name, model in models if family_of(model) in table["families"]]

    return table_assets(
        "model_tables", model_table_docs(), reads, "oncohort.orchestration.models", _write_model_table
    )


def cohort_asset() -> dg.AssetsDefinition:
    return table_assets(
        "cohorts",
        [COHORT_MEMBERS],
        lambda _: analysable_tables(),
        "oncohort.analytics.cohorts",
        _write_members,
    )


def analysable_tables() -> list[dg.AssetKey]:
    """Filters and variables can read any mart, and the predictions."""
    names = ["predictions", "model_versions", *(mart["name"] for mart in mart_docs())]
    return [dg.AssetKey(name) for name in names]


def _write_model_table(connection: duckdb.DuckDBPyConnection, graph: Graph, table: TableDoc) -> None:
    connection.execute(f"create or replace table {table['name']} ({column_definitions(table)})")
    for model in graph.settings.enabled_models:
        if (file := table_file(graph.workspace, model, table["name"])).exists():
            connection.execute(
                f"insert into {table['name']} by name from read_parquet(?, hive_partitioning = false)",
                [str(file)],
            )


def _write_members(connection: duckdb.DuckDBPyConnection, graph: Graph, table: TableDoc) -> None:
    unanswered = create_cohort_members(connection, graph.inputs.cohorts, "table")
    for problem in [*graph.inputs.cohort_problems, *unanswered]:
        warn(problem)


def table_assets(
    group: str,
    docs: list[TableDoc],
    reads: Callable[[TableDoc], list[dg.AssetKey]],
    package: str,
    write: Writer,
) -> dg.AssetsDefinition:
    """One step that writes and tests these tables. The code of `package` is their method."""
    tables = {dg.AssetKey(table["name"]): table for table in docs}
    tests = {
        dg.AssetCheckKey(key, name): query
        for key, table in tables.items()
        for name, query in _tests(table).items()
    }
    specs = [
        dg.AssetSpec(
            key,
            deps=reads(table),
            description=table["description"],
            group_name=group,
            kinds={"duckdb"},
            code_version=fingerprint(table, code_fingerprint(package)),
            skippable=True,
        )
        for key, table in tables.items()
    ]
    checks = [dg.AssetCheckSpec(check.name, asset=check.asset_key) for check in tests]

    @dg.multi_asset(name=f"write_{group}", specs=specs, check_specs=checks, can_subset=True)
    def write_tables(context: dg.AssetExecutionContext, graph: GraphResource) -> Iterator[Any]:
        with graph.updating(context) as stale, graph.build.connect() as connection:
            connection.begin()
            for key in stale:
                write(connection, graph, tables[key])
            connection.commit()
            passed = {
                check: not connection.execute(tests[check]).fetchone()
                for check in context.selected_asset_check_keys
            }
            for check in (check for check in passed if not passed[check]):
                yield dg.AssetCheckResult(passed=False, asset_key=check.asset_key, check_name=check.name)
                raise OncohortError(
                    f"The data test {check.to_user_string()} failed, so nothing was published."
                )
        yield from graph.results(context, stale)
        yield from (
            dg.AssetCheckResult(passed=True, asset_key=check.asset_key, check_name=check.name)
            for check in passed
        )

    return write_tables


def _tests(table: TableDoc) -> dict[str, str]:
    """By name, a query of the rows that fail."""
    name = table["name"]
    queries = {check: f"from {name} where not ({holds})" for check, holds in table.get("checks", {}).items()}
    if key := table.get("key"):
        queries["key"] = (
            f"select {', '.join(map(sql_name, key))} from {name} group by all having count(*) > 1"
        )
    return queries
