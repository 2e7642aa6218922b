"""Writing a release's database: the documented tables and columns, each with its comment."""

import shutil
from collections.abc import Mapping
from pathlib import Path

import duckdb

from oncohort.analytics.storage.releases import DataVersion, Release
from oncohort.analytics.storage.warehouse import add_comments, sql_name, sql_text
from oncohort.orchestration.contracts.tables import TableDoc, column_names, published_docs

#: R and other clients lag behind DuckDB, and cannot open a file in its newest format.
STORAGE_VERSION = "v1.0.0"
#: Below this, writing a release afresh takes about a second.
WORTH_REUSING_BYTES = 20_000_000


def write_warehouse(
    file: Path,
    build: duckdb.DuckDBPyConnection,
    versions: Mapping[str, DataVersion],
    reusable: Release | None,
) -> None:
    """A large warehouse starts as a copy of the `reusable` release, and only what changed is written."""
    copied: Mapping[str, DataVersion] = {}
    if reusable and reusable.warehouse_file.stat().st_size > WORTH_REUSING_BYTES:
        shutil.copyfile(reusable.warehouse_file, file)
        copied = reusable.tables
    build.execute(
        f"attach {sql_text(str(file))} as release (storage_version '{STORAGE_VERSION}'); use release"
    )
    build.begin()
    for table in sorted(published_docs(), key=_is_view):
        name = table["name"]
        if _is_view(table):
            _copy_view(build, name)
        elif copied.get(name) != versions[name]:
            _copy_table(build, table, _added_studies(copied.get(name), versions[name]))
        add_comments(build, table, _is_view(table))
    build.commit()
    build.execute("use warehouse; checkpoint release; detach release")


def _meta(table: TableDoc) -> TableDoc:
    return dict(table.get("config", {}).get("meta", {}))


def _is_view(table: TableDoc) -> bool:
    return _meta(table).get("publish_as") == "view"


def _added_studies(old: DataVersion | None, new: DataVersion) -> list[str]:
    """The new studies, if they are all that changed."""
    if old is None or old.method != new.method or not old.inputs.items() <= new.inputs.items():
        return []
    return sorted(new.inputs.keys() - old.inputs.keys())


def _copy_table(connection: duckdb.DuckDBPyConnection, table: TableDoc, only_studies: list[str]) -> None:
    name, order = table["name"], _meta(table).get("order_by")
    rows = f"select {', '.join(map(sql_name, column_names(table)))} from warehouse.main.{name}"
    ordered = f" order by {', '.join(order)}" if order else ""
    if only_studies:
        listed = ", ".join(map(sql_text, only_studies))
        connection.execute(f"insert into {name} {rows} where study_id in ({listed}){ordered}")
    else:
        connection.execute(f"create or replace table {name} as {rows}{ordered}")


def _copy_view(connection: duckdb.DuckDBPyConnection, name: str) -> None:
    query = "select sql from duckdb_views() where database_name = 'warehouse' and view_name = ?"
    ((statement,),) = connection.execute(query, [name]).fetchall()
    connection.execute(f"drop view if exists {name}")
    # Without the database's name a view works under whatever name the file is opened.
    connection.execute(statement.replace("warehouse.main.", ""))
