"""The tables that Python and dbt hand each other. dbt's YAML files are their only definition."""

from functools import cache
from typing import Any

import yaml

from oncohort.orchestration.contracts.vocabulary import DBT_PROJECT

_MODELS = DBT_PROJECT / "models"


@cache
def _read(relative_path: str) -> dict[str, Any]:
    return dict(yaml.load((_MODELS / relative_path).read_text(encoding="utf-8"), yaml.CSafeLoader))


@cache
def _source_columns(source_name: str) -> dict[str, list[str]]:
    """A source's own tables are declared in its folder of staging models."""
    files = sorted((_MODELS / "staging").rglob("sources.yml"))
    return {
        table["name"]: [column["name"] for column in table["columns"]]
        for file in files
        for source in _read(str(file.relative_to(_MODELS)))["sources"]
        if source["name"] == source_name
        for table in source["tables"]
    }


def landing_tables() -> dict[str, list[str]]:
    """The columns of each table that a reader can land."""
    return _source_columns("landing")


def settings_tables() -> dict[str, list[str]]:
    """The columns of each table that carries settings into dbt."""
    return _source_columns("settings")


def mart_docs() -> list[dict[str, Any]]:
    """The name, description and columns of each table that dbt builds for a release."""
    files = sorted((_MODELS / "marts").rglob("*.yml"))
    return [mart for file in files for mart in _read(str(file.relative_to(_MODELS))).get("models", [])]


@cache
def model_table_docs() -> list[dict[str, Any]]:
    """The same for the tables that Python writes after dbt; their columns also have a `data_type`."""
    files = sorted(_MODELS.rglob("model_tables.yml"))
    sources = [source for file in files for source in _read(str(file.relative_to(_MODELS)))["sources"]]
    return [table for source in sources for table in source["tables"]]
