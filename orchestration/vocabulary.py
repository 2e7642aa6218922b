"""The names that the dbt seeds define, for checking what users type."""

import csv
import re
from functools import cache

from oncohort.analytics.errors import did_you_mean
from oncohort.orchestration.files import package_folder

DBT_PROJECT = package_folder("oncohort.dbt_project")
#: These are read while landing, and all other fields by dbt.
ID_FIELDS = ("patient_id", "sample_id", "study_id")


@cache
def seed(name: str) -> list[dict[str, str]]:
    with (DBT_PROJECT / "seeds" / f"{name}.csv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def field_names() -> list[str]:
    """The fixed fields, and those of the two commonest endpoints."""
    endpoints = [f"{endpoint}_{row['part']}" for endpoint in ("os", "pfs") for row in seed("endpoint_parts")]
    return [row["field"] for row in seed("fields")] + endpoints


def check_field(field: str) -> str:
    parts = "|".join(row["part"] for row in seed("endpoint_parts"))
    names = [*ID_FIELDS, *field_names()]
    if field not in names and not re.fullmatch(rf"[a-z][a-z0-9_]*_({parts})", field):
        raise ValueError(f"'{field}' is not a field.{did_you_mean(field, names)}")
    return field


def meanings(field: str) -> list[str]:
    """The values that a categorical field can take; empty for any other field."""
    kinds = {row["field"]: row["kind"] for row in seed("fields")}
    if kinds.get(field, "category") != "category":
        return []
    vocabulary = field if field in kinds else field.rpartition("_")[2]
    return sorted({row["meaning"] for row in seed("field_terms") if row["vocabulary"] == vocabulary} - {""})
