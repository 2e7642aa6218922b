"""The allow-list, applied to the tables and columns that one release has."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

import duckdb


@dataclass(frozen=True)
class SharedTable:
    name: str
    #: The column that picks the cohort's rows.
    rows: str
    #: By column, in the release's order, how it is written: see allowed.toml.
    kinds: dict[str, str]
    left_out: list[str]

    def columns(self, *kinds: str) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind in kinds]


def allow_list() -> dict[str, dict[str, list[str] | str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def shared_tables(connection: duckdb.DuckDBPyConnection) -> tuple[list[SharedTable], list[str]]:
    """With the names of the release's other tables."""
    query = """
        select table_name, list(column_name order by column_index) from duckdb_columns()
        where database_name = current_database() and schema_name = 'main' group by table_name order by 1
    """
    present: dict[str, list[str]] = dict(connection.execute(query).fetchall())
    tables = []
    for name, entry in allow_list().items():
        rows = str(entry.pop("rows"))
        kinds = {column: kind for kind, columns in entry.items() for column in columns}
        if columns := present.pop(name, None):
            allowed = {column: kinds[column] for column in columns if column in kinds}
            tables.append(SharedTable(name, rows, allowed, [each for each in columns if each not in kinds]))
    return tables, list(present)
