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
    """A study's calls change with its scores, so they become part of the key that `mutations` is kept by."""
    create_scores(connection)
    connection.register("new_scores", scores[connection.table("models.somatic").columns])
    connection.execute("insert into models.somatic from new_scores")
    connection.execute("""
        update settings.studies set build_key = build_key || '-' || called.digest
        from (
            select study_id, sum(hash(sample_id, record, allele, is_predicted_somatic)) as digest
            from models.somatic group by all
        ) as called
        where studies.study_id = called.study_id
    """)
