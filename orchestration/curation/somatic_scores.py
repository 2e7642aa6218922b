"""Handing the somatic model's scores to dbt, as its source `models.somatic`."""

import duckdb
import pandas as pd
import yaml

from oncohort.orchestration.contracts.vocabulary import DBT_PROJECT

_DECLARATION = DBT_PROJECT / "models" / "staging" / "tumors" / "sources.yml"


def create_scores(connection: duckdb.DuckDBPyConnection) -> None:
    """An empty table, as it stays in a workspace without tumors."""
    sources = yaml.load(_DECLARATION.read_text(encoding="utf-8"), yaml.CSafeLoader)["sources"]
    (table,) = next(source["tables"] for source in sources if source["name"] == "models")
    columns = ", ".join(f"{column['name']} {column['data_type']}" for column in table["columns"])
    connection.execute(
        f"create schema if not exists models; create or replace table models.somatic ({columns})"
    )


def write_scores(connection: duckdb.DuckDBPyConnection, scores: pd.DataFrame) -> None:
    create_scores(connection)
    connection.register("new_scores", scores[connection.table("models.somatic").columns])
    connection.execute("insert into models.somatic from new_scores")
