"""Copying marts into a release. Big ones are carried over from the last release where they are the same."""

import shutil
from pathlib import Path
from typing import Any

import duckdb

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.releases import Release
from oncohort.analytics.storage.warehouse import open_read_only, sql_name

#: Below this, writing a release afresh takes about a second.
WORTH_CARRYING_BYTES = 20_000_000
_BIG_TABLES = ["mutations", "expression", "expression_features", "probe_expression"]


def start_from(before: Release | None, file: Path, build_file: Path) -> None:
    """Begin the new file as a copy of the last, unless a study has gone: its bytes must not linger."""
    if before is None or not before.warehouse_file.exists():
        return
    with open_read_only(build_file) as build:
        study_ids = {study_id for (study_id,) in build.execute("select study_id from studies").fetchall()}
    if before.studies.keys() <= study_ids and before.warehouse_file.stat().st_size > WORTH_CARRYING_BYTES:
        shutil.copyfile(before.warehouse_file, file)
        try:
            open_read_only(file).close()
        except OncohortError:
            file.unlink()


def clear_all_but_big_tables(connection: duckdb.DuckDBPyConnection) -> None:
    query = """
        select table_name, table_type = 'VIEW' from information_schema.tables
        where table_catalog = current_database() and table_name not in ?
    """
    for name, is_view in connection.execute(query, [_BIG_TABLES]).fetchall():
        connection.execute(f"drop {'view' if is_view else 'table'} {sql_name(name)}")
    connection.execute("checkpoint")


def copy_mart(connection: duckdb.DuckDBPyConnection, mart: dict[str, Any], build: str) -> None:
    name, columns = mart["name"], ", ".join(sql_name(column["name"]) for column in mart["columns"])
    order = mart.get("config", {}).get("meta", {}).get("order_by")
    rows = f"select {columns} from {build}.main.{name}"
    ordered = f" order by {', '.join(order)}" if order else ""
    if kept := _studies_to_keep(connection, name, rows, columns):
        connection.execute(f"insert into {name} {rows} where study_id not in ?{ordered}", [kept])
    else:
        connection.execute(f"create or replace table {name} as {rows}{ordered}")


def _studies_to_keep(connection: duckdb.DuckDBPyConnection, name: str, rows: str, columns: str) -> list[str]:
    """Those in the carried table, if it has the right columns and each one's rows are still the same."""
    query = "select 1 from duckdb_tables() where database_name = current_database() and table_name = ?"
    if not connection.execute(query, [name]).fetchall():
        return []
    if connection.sql(f"from {name}").description != connection.sql(rows).description:
        return []
    digests = f"select study_id, count(*), sum(hash({columns})) from ({{}}) group by all"
    old, new = (set(connection.execute(digests.format(side)).fetchall()) for side in (f"from {name}", rows))
    return [study_id for study_id, *_ in old] if old <= new else []
