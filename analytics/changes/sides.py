"""Two warehouses in one connection, as the databases `earlier` and `later`."""

from pathlib import Path

import duckdb

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.warehouse import DUCKDB_CONFIG, sql_name, sql_text

SIDES = ("earlier", "later")
#: Numbers that agree to this many decimals are the same.
DECIMALS = 6


def open_sides(earlier: Path | None, later: Path) -> duckdb.DuckDBPyConnection:
    """With no earlier file, that side has the later one's tables and no rows."""
    connection = duckdb.connect(":memory:", config=DUCKDB_CONFIG)
    for side, file in zip(SIDES, [earlier, later], strict=True):
        try:
            location = f"{sql_text(str(file))} as {side} (read_only)" if file else f"':memory:' as {side}"
            connection.execute(f"attach {location}")
        except duckdb.Error as error:
            connection.close()
            raise OncohortError(f"{file} cannot be opened: {error}") from None
    if earlier is None:
        for name in map(sql_name, table_names(connection, "later")):
            connection.execute(f"create view earlier.{name} as from later.{name} limit 0")
    return connection


def table_names(connection: duckdb.DuckDBPyConnection, side: str) -> list[str]:
    query = "select table_name from information_schema.tables where table_catalog = ?"
    return [name for (name,) in connection.execute(query, [side]).fetchall()]


def fields_of(connection: duckdb.DuckDBPyConnection, side: str) -> dict[str, bool]:
    """By column of `patient_records` other than its key, whether it is a number."""
    query = """
        select column_name, numeric_precision is not null from duckdb_columns()
        where database_name = ? and table_name = 'patient_records'
            and column_name not in ('study_id', 'patient_id')
        order by column_index
    """
    return dict(connection.execute(query, [side]).fetchall())


def shared_fields(connection: duckdb.DuckDBPyConnection) -> list[tuple[str, bool]]:
    """Those that both sides have, each with whether it is a number in both."""
    earlier, later = (fields_of(connection, side) for side in SIDES)
    return [(name, is_number and earlier[name]) for name, is_number in later.items() if name in earlier]


def comparable(column: str, is_number: bool) -> str:
    """SQL for a value that does not depend on the type that a version of oncohort stored it in."""
    return f"round({column}::double, {DECIMALS})" if is_number else f"{column}::text"
