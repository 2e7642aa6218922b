"""What Python hands to dbt as its sources: the landings, the settings and the somatic model's scores."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb
import pyarrow as pa

from oncohort.analytics.storage.warehouse import sql_name, sql_text
from oncohort.orchestration.contracts.tables import (
    column_definitions,
    column_names,
    landing_tables,
    settings_tables,
    source_docs,
)
from oncohort.orchestration.settings.schema import Settings

if TYPE_CHECKING:
    import pandas as pd

Rows = list[dict[str, str]]


def settings_rows(settings: Settings, checksums: Mapping[str, str]) -> dict[str, Rows]:
    """The rows of each `settings` table, for the landed studies whose files have these checksums."""
    studies = {study_id: settings.studies[study_id] for study_id in checksums if study_id in settings.studies}
    links_suspected = str(settings.persons.link_suspected_duplicates).lower()
    return {
        "studies": [
            {"study_id": study_id, "source": study.source, "checksum": checksums[study_id]}
            for study_id, study in studies.items()
        ],
        "study_rules": [
            {"study_id": study_id} | row for study_id, study in studies.items() for row in study.rule_rows()
        ],
        "person_links": [
            {"link_id": str(link_id), "study_id": study_id, "patient_id": patient_id}
            for link_id, link in enumerate(settings.persons.links)
            for study_id, _, patient_id in (patient.partition(":") for patient in link)
            if study_id in studies
        ],
        "options": [{"name": "link_suspected_duplicates", "value": links_suspected}],
    }


def create_sources(
    connection: duckdb.DuckDBPyConnection, landings: list[Path], rows: Mapping[str, Rows]
) -> None:
    """Scores that the database already has are kept."""
    connection.begin()
    for schema in ("landing", "settings", "models"):
        connection.execute(f"create schema if not exists {schema}")
    for table, columns in landing_tables().items():
        parts = [sql_text(str(file)) for folder in landings if (file := folder / f"{table}.parquet").exists()]
        # The empty part gives the view its columns when no study has the table, or an old landing lacks one.
        query = f"select {', '.join(f'null::varchar as {sql_name(name)}' for name in columns)} where false"
        if parts:
            options = "union_by_name = true, hive_partitioning = false"
            query += f" union all by name from read_parquet([{', '.join(parts)}], {options})"
        connection.execute(f"create or replace view landing.{table} as {query}")
    for table, columns in settings_tables().items():
        types = pa.schema([(name, pa.string()) for name in columns])
        connection.register("new_rows", pa.Table.from_pylist(rows.get(table, []), types))
        connection.execute(f"create or replace table settings.{table} as from new_rows")
    (scores,) = source_docs("models")
    connection.execute(f"create table if not exists models.somatic ({column_definitions(scores)})")
    connection.commit()


def write_scores(connection: duckdb.DuckDBPyConnection, scores: "pd.DataFrame | None") -> None:
    """Replace the somatic model's scores."""
    (table,) = source_docs("models")
    connection.execute(f"create or replace table models.somatic ({column_definitions(table)})")
    if scores is not None:
        connection.from_df(scores[column_names(table)]).insert_into("models.somatic")
