"""What there is to query, and examples of how."""

import tomllib
from pathlib import Path
from typing import NamedTuple

import duckdb


class Table(NamedTuple):
    comment: str
    #: The name, type and comment of each.
    columns: list[tuple[str, str, str]]


def tables(connection: duckdb.DuckDBPyConnection) -> dict[str, Table]:
    """The release's tables and views, by name."""
    rows = connection.execute(
        """
        with relations as (
            select database_name, table_name, comment from duckdb_tables()
            union all
            select database_name, view_name, comment from duckdb_views() where not internal
        )
        select
            table_name,
            coalesce(relations.comment, ''),
            list((column_name, lower(data_type), coalesce(fields.comment, '')) order by column_index)
        from relations
        inner join duckdb_columns() as fields using (database_name, table_name)
        where database_name = current_database()
        group by all
        order by table_name
        """
    ).fetchall()
    return {name: Table(comment, columns) for name, comment, columns in rows}


def examples() -> dict[str, str]:
    """Queries by title. The cookbook explains them."""
    queries = tomllib.loads(Path(__file__).with_name("examples.toml").read_text(encoding="utf-8"))
    return {title: query.strip() for title, query in queries.items()}
