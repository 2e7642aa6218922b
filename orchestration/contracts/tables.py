"""The tables that Python and dbt hand each other. Their YAML files are their only definition."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from oncohort.analytics.cohorts.tables import COHORT_MEMBERS
from oncohort.analytics.storage.warehouse import sql_name
from oncohort.orchestration.contracts.vocabulary import DBT_PROJECT
from oncohort.orchestration.registry import FAMILIES
from oncohort.orchestration.runtime.files import package_folder

#: A table's `name`, `description` and `columns`, as a YAML file gives them.
TableDoc = dict[str, Any]


@cache
def _read(file: Path) -> dict[str, Any]:
    return dict(yaml.load(file.read_bytes(), yaml.CSafeLoader))


def source_docs(source_name: str) -> list[TableDoc]:
    """The tables of a dbt source, which can be declared in several folders of staging models."""
    sources = [each for file in _files("staging", "sources.yml") for each in _read(file)["sources"]]
    return [table for source in sources if source["name"] == source_name for table in source["tables"]]


@cache
def _files(layer: str, pattern: str) -> list[Path]:
    return sorted((DBT_PROJECT / "models" / layer).rglob(pattern))


@cache
def _source_columns(source_name: str) -> dict[str, list[str]]:
    return {table["name"]: column_names(table) for table in source_docs(source_name)}


def column_names(table: TableDoc) -> list[str]:
    return [column["name"] for column in table["columns"]]


def column_definitions(table: TableDoc) -> str:
    """For `create table`, of a table whose columns have a `data_type`."""
    return ", ".join(f"{sql_name(column['name'])} {column['data_type']}" for column in table["columns"])


def landing_tables() -> dict[str, list[str]]:
    """The columns of each table that a reader can land."""
    return _source_columns("landing")


def settings_tables() -> dict[str, list[str]]:
    """The columns of each table that carries settings into dbt."""
    return _source_columns("settings")


def mart_docs() -> list[TableDoc]:
    """The tables that dbt builds for a release."""
    return [mart for file in _files("marts", "*.yml") for mart in _read(file).get("models", [])]


@cache
def model_table_docs() -> list[TableDoc]:
    """The tables that the models fill, each with the `families` of models that add rows to it."""
    folder = package_folder("oncohort.orchestration") / "models"
    owners = {folder: list(FAMILIES)} | {folder / family: [family] for family in FAMILIES}
    return [
        {"families": families} | table
        for owner, families in owners.items()
        for table in _read(owner / "tables.yml")["tables"]
    ]


def analysis_docs() -> list[TableDoc]:
    """The tables that the saved analyses fill."""
    return list(_read(package_folder("oncohort.orchestration") / "analyses" / "tables.yml")["tables"])


def published_docs() -> list[TableDoc]:
    """Every table of a release."""
    return [*mart_docs(), *model_table_docs(), COHORT_MEMBERS, *analysis_docs()]
