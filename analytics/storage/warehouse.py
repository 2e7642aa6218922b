"""Read-only access to a published warehouse."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.bounds import BOUND_COLUMNS

#: DuckDB would otherwise fetch an extension from the network when a query names one.
DUCKDB_CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False}

#: Each as version 0.1.0 would have filled it.
_LATER_TABLES = {
    "unread_genes": "select '' as study_id, '' as sample_id, '' as gene, '' as reason where false",
    "profiled_samples": """
        select distinct study_id, sample_id, if(list_id = 'sv', 'fusion', 'copy_number') as kind, panel_id
        from case_lists inner join samples using (study_id, sample_id)
        where list_id in ('cna', 'file:copy_number', 'sv')
        union all
        select study_id, sample_id, 'fusion', panel_id from samples
        where is_sequenced and study_id in (
            select study_id from structural_variants
            except select study_id from case_lists where list_id = 'sv'
        )
    """,
}


def open_read_only(file: Path) -> duckdb.DuckDBPyConnection:
    """Open one warehouse file, with its marts in the default schema."""
    # Attached to a fresh database, because DuckDB shares one instance among all who open a path directly.
    connection = duckdb.connect(":memory:", config=DUCKDB_CONFIG)
    try:
        connection.execute(f"attach {sql_text(str(file))} as warehouse (read_only); use warehouse")
    except duckdb.Error as error:
        connection.close()
        raise OncohortError(f"{file} cannot be opened: {error}") from None
    return _as_of_today(connection)


def cursor_of(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """Another connection to an open warehouse, for another thread."""
    return _as_of_today(connection.cursor().execute("use warehouse"))


def _as_of_today(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """Stand in for what the library's SQL names, and releases of version 0.1.0 lack."""
    for name, rows in _LATER_TABLES.items():
        try:
            connection.table(name)
        except duckdb.CatalogException:
            # A database that is no whole warehouse lacks what a stand-in reads.
            with suppress(duckdb.CatalogException):
                connection.execute(f"create temp view {name} as {rows}")
    # Those releases kept only the bounds of ages. Their other numbers are exact.
    with suppress(duckdb.CatalogException):
        present = connection.table("patient_records").columns
        if absent := [f"null::text as {name}" for name in BOUND_COLUMNS.values() if name not in present]:
            records = f"select *, {', '.join(absent)} from warehouse.patient_records"
            connection.execute(f"create temp view patient_records as {records}")
    return connection


def add_comments(connection: duckdb.DuckDBPyConnection, table: dict[str, Any], is_view: bool) -> None:
    """Put the descriptions of a table and its columns into the database."""
    kind = "view" if is_view else "table"
    connection.execute(f"comment on {kind} {table['name']} is {sql_text(table['description'])}")
    for column in table["columns"]:
        target = f"{table['name']}.{sql_name(column['name'])}"
        connection.execute(f"comment on column {target} is {sql_text(column['description'])}")


def sql_text(text: str) -> str:
    """A string literal, for the statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


def sql_name(name: str) -> str:
    """A quoted identifier."""
    return '"' + name.replace('"', '""') + '"'


def has_table(connection: duckdb.DuckDBPyConnection, name: str) -> bool:
    """A release that an earlier version wrote lacks the newer tables."""
    query = "select 1 from information_schema.tables where table_name = ?"
    return bool(connection.execute(query, [name]).fetchall())
