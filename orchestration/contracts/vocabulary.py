"""The names that the dbt seeds define, for checking what users type."""

import csv
import re
from collections.abc import Iterable
from functools import cache, lru_cache

from oncohort.analytics.errors import did_you_mean
from oncohort.orchestration.runtime.files import package_folder

DBT_PROJECT = package_folder("oncohort.dbt_project")
#: The columns that hold an ID, the surest first. These are read while landing, and all other fields by dbt.
_ID_COLUMNS = {
    "patient_id": [
        r"(PATIENT|PT|PAT|SUBJECT|CASE|PARTICIPANT|DONOR|INDIVIDUAL)_?(ID|IDENTIFIER|NO|NUMBER|CODE|BARCODE)",
        r"(BCR_)?PATIENT(_BARCODE)?|SUBJECT|INDIVIDUAL|PARTICIPANT|DONOR|U?SUBJID|MRN|RECORD_ID",
        r"ID|IDENTIFIER",
    ],
    "sample_id": [r"(SAMPLE|SPECIMEN)_?(ID|IDENTIFIER|NAME|BARCODE)|TUMOU?R_SAMPLE_BARCODE", r"SAMPLE"],
    "study_id": [r"(CANCER_)?STUDY_?(ID|IDENTIFIER)"],
}
ID_FIELDS = tuple(_ID_COLUMNS)
_NOTE = re.compile(r"[(\[][^()\[\]]*[)\]]")
#: The seeds that decide what a reader lands. When one changes, every study is landed again.
READER_SEEDS = (
    "endpoint_parts",
    "endpoints",
    "everyday_gene_names",
    "exome_terms",
    "field_columns",
    "field_terms",
    "fields",
    "gene_renames",
    "identifying_columns",
    "known_gene_roles",
    "null_terms",
    "study_rules",
    "tumor_terms",
    "variant_classes",
)


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """What is left of a column's name without its letter case and punctuation."""
    return re.sub(r"[\W_]+", "_", name.upper()).strip("_")


@cache
def seed(name: str) -> list[dict[str, str]]:
    with (DBT_PROJECT / "seeds" / f"{name}.csv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def field_names() -> list[str]:
    """The fixed fields, and those of the two commonest endpoints."""
    parts = [row for row in seed("endpoint_parts") if row["kind"] != "no_unit"]
    endpoints = [f"{endpoint}_{row['part']}" for endpoint in ("os", "pfs") for row in parts]
    return list(dict.fromkeys([row["field"] for row in seed("fields")] + endpoints))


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
    found = {row["meaning"] for row in seed("field_terms") if row["vocabulary"] == vocabulary}
    return sorted(meaning for meaning in found - {"", "unread"} if "\\" not in meaning)


@cache
def null_terms() -> frozenset[str]:
    """The ways of writing that there is no value, in lower case."""
    return frozenset({"", "null", *(row["term"] for row in seed("null_terms"))})


def is_null(value: str) -> bool:
    return value.strip().lower() in null_terms()


def id_column(field: str, columns: Iterable[str]) -> str | None:
    """The column that is most surely named for an ID field."""
    by_key = {column_key(name): name for name in columns}
    found = (by_key[key] for pattern in _ID_COLUMNS[field] for key in by_key if re.fullmatch(pattern, key))
    return next(found, None)


def identifiers_in(column: str) -> str | None:
    """Such as "record numbers", if the column is named for something that identifies a patient."""
    rows, key = seed("identifying_columns"), column_key(column)
    return next((row["holds"] for row in rows if _name_pattern(row["pattern"]).fullmatch(key)), None)


def fields_of(column: str) -> list[dict[str, str]]:
    """The rows of the `field_columns` seed that a column's name fits, with those for IDs and endpoints."""
    names = {column, _NOTE.sub(" ", column)}
    keys = [key for name in names if _any_column().fullmatch(key := column_key(name))]
    return [row for row, pattern in _column_patterns() if any(map(pattern.fullmatch, keys))] if keys else []


@cache
def _any_column() -> re.Pattern[str]:
    """Rules most names out in one step: a wide table has thousands."""
    return re.compile("|".join(pattern.pattern.replace("(", "(?:") for _, pattern in _column_patterns()))


@cache
def _column_patterns() -> list[tuple[dict[str, str], re.Pattern[str]]]:
    rows = [{"field": field, "pattern": "|".join(patterns)} for field, patterns in _ID_COLUMNS.items()]
    rows += [{"field": row["field"], "pattern": row["field"].upper()} for row in seed("fields")]
    rows += seed("field_columns")
    rows += [
        part | {"field": f"{row['endpoint'].lower()}_{part['part']}", "pattern": pattern}
        for row in seed("endpoints")
        for part in seed("endpoint_parts")
        for pattern in ["({0})({1})|({1})_({0})".format(row["pattern"], part["suffix"])]
    ]
    return [(row, _name_pattern(row["pattern"])) for row in rows]


def _name_pattern(pattern: str) -> re.Pattern[str]:
    """As the macro `name_pattern`: words may run together, except where the seed asks for punctuation."""
    return re.compile(re.sub(r"_\??", "_?", pattern).replace("[[:punct:]]", "_"))
