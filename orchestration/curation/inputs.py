"""Putting the landings and the settings before dbt, as its `landing` and `settings` sources."""

from collections.abc import Iterable, Mapping
from importlib.metadata import version

import duckdb
import pyarrow as pa

from oncohort.analytics.cohorts import saved_cohorts
from oncohort.analytics.cohorts.encoding import to_json
from oncohort.analytics.storage.warehouse import sql_name, sql_text
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.contracts.tables import landing_tables, settings_tables
from oncohort.orchestration.runtime.files import checksum, code_fingerprint, fingerprint
from oncohort.orchestration.settings.base import GENE_REFERENCE
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources.landings import LandedStudy

Rows = list[dict[str, str]]


def settings_rows(settings: Settings, landed: list[LandedStudy]) -> dict[str, Rows]:
    """The rows of each `settings` table. With the landings and the code, they decide what dbt builds."""
    studies = [study for study in landed if study.study_id != GENE_REFERENCE]
    rules = {study.study_id: list(settings.studies[study.study_id].rule_rows()) for study in studies}
    return {
        "studies": [
            {
                "study_id": study.study_id,
                "source": settings.studies[study.study_id].source,
                "checksum": study.checksum,
            }
            for study in studies
        ],
        "study_rules": [{"study_id": study_id} | row for study_id, rows in rules.items() for row in rows],
        "person_links": [
            {"link_id": str(link_id), "study_id": study_id, "patient_id": patient_id}
            for link_id, link in enumerate(settings.persons.links)
            for study_id, _, patient_id in (patient.partition(":") for patient in link)
            if study_id in rules
        ],
        "options": [
            {
                "name": "link_suspected_duplicates",
                "value": str(settings.persons.link_suspected_duplicates).lower(),
            },
            *(
                {"name": GENE_REFERENCE, "value": source.checksum}
                for source in landed
                if source not in studies
            ),
        ],
    }


def release_fingerprint(workspace: Workspace, settings: Settings, studies: list[LandedStudy]) -> str:
    """Changes with anything that could change a release."""
    code = code_fingerprint("oncohort.analytics", "oncohort.orchestration", "oncohort.dbt_project")
    cohorts = [to_json(cohort) for cohort in saved_cohorts(workspace).values()]
    models = {name: model.model_dump(mode="json") for name, model in settings.models.items()}
    files = [file for model in settings.models.values() for file in model.input_files(workspace.root)]
    lists = [file.is_file() and checksum(file) for file in files]
    landings = [study.fingerprint for study in studies]
    rows = settings_rows(settings, studies)
    return fingerprint(landings, rows, cohorts, models, lists, code, version("oncohort"))


def create_sources(
    connection: duckdb.DuckDBPyConnection, studies: Iterable[LandedStudy], rows: Mapping[str, Rows]
) -> None:
    connection.execute("create schema if not exists landing; create schema if not exists settings")
    folders = [study.folder for study in studies]
    for table, columns in landing_tables().items():
        parts = [sql_text(str(file)) for folder in folders if (file := folder / f"{table}.parquet").exists()]
        # The empty part gives the view its columns when no study has the table, or an old landing lacks one.
        query = f"select {', '.join(f'null::varchar as {sql_name(name)}' for name in columns)} where false"
        if parts:
            options = "union_by_name = true, hive_partitioning = false"
            query += f" union all by name from read_parquet([{', '.join(parts)}], {options})"
        connection.execute(f"create or replace view landing.{table} as {query}")
    for table, columns in settings_tables().items():
        schema = pa.schema([(name, pa.string()) for name in columns])
        connection.register("new_rows", pa.Table.from_pylist(rows.get(table, []), schema))
        connection.execute(f"create or replace table settings.{table} as from new_rows")
