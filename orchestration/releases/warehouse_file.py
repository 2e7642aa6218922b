"""Writing a release's database: the documented tables and columns, each with its comment."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.cohorts.tables import create_cohort_members
from oncohort.analytics.storage.warehouse import sql_name, sql_text
from oncohort.orchestration.contracts.tables import mart_docs, model_table_docs
from oncohort.orchestration.releases.copying import clear_all_but_big_tables, copy_mart
from oncohort.orchestration.runtime.compute import writer_config

#: R and other clients lag behind DuckDB, and cannot open a file in its newest format.
STORAGE_VERSION = "v1.0.0"


def write_warehouse(
    file: Path, build_file: Path, model_rows: dict[str, pd.DataFrame], cohorts: Iterable[Cohort]
) -> None:
    config = writer_config() | {"storage_compatibility_version": STORAGE_VERSION}
    with duckdb.connect(config=config | {"temp_directory": f"{file}.tmp"}) as connection:
        # dbt's views name their database, so the build must keep its name.
        connection.execute(f"attach {sql_text(str(build_file))} as {build_file.stem} (read_only)")
        connection.execute(f"attach {sql_text(str(file))} as release; use release")
        clear_all_but_big_tables(connection)
        query = "select view_name, sql from duckdb_views() where schema_name = 'main' and not internal"
        views = dict(connection.execute(query).fetchall())
        for mart in sorted(mart_docs(), key=_is_view):
            if _is_view(mart):
                # Without the database's name a view works under whatever name the file is opened.
                connection.execute(views[mart["name"]].replace(f"{build_file.stem}.main.", ""))
            else:
                copy_mart(connection, mart, build_file.stem)
            _comment(connection, mart, "view" if _is_view(mart) else "table")
        for table in model_table_docs():
            _insert_rows(connection, table, model_rows[table["name"]])
            _comment(connection, table, "table")
        create_cohort_members(connection, cohorts, "table")


def _is_view(mart: dict[str, Any]) -> bool:
    return bool(mart.get("config", {}).get("meta", {}).get("publish_as") == "view")


def _insert_rows(connection: duckdb.DuckDBPyConnection, table: dict[str, Any], rows: pd.DataFrame) -> None:
    columns = ", ".join(f"{sql_name(column['name'])} {column['data_type']}" for column in table["columns"])
    connection.execute(f"create table {table['name']} ({columns})")
    connection.append(table["name"], rows, by_name=True)


def _comment(connection: duckdb.DuckDBPyConnection, table: dict[str, Any], kind: str) -> None:
    connection.execute(f"comment on {kind} {table['name']} is {sql_text(table['description'])}")
    for column in table["columns"]:
        target = f"{table['name']}.{sql_name(column['name'])}"
        connection.execute(f"comment on column {target} is {sql_text(column['description'])}")
