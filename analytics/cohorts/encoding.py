"""A cohort as JSON, and as a word in a link."""

import base64
import json
import zlib
from dataclasses import fields
from typing import Any

from oncohort.analytics.cohorts.checked import Checked
from oncohort.analytics.cohorts.clinical import Attribute, Field, Prediction, Treatment
from oncohort.analytics.cohorts.definition import Cohort, Ids, Within
from oncohort.analytics.cohorts.genomic import Expression, Gene
from oncohort.analytics.cohorts.logic import AllOf, AnyOf, Not
from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.storage.formats import Migration, migrated, stamped

#: These names, and those of the classes' fields, are in users' files and links.
KINDS: dict[str, type[Checked]] = {
    "all_of": AllOf,
    "any_of": AnyOf,
    "attribute": Attribute,
    "cohort": Cohort,
    "expression": Expression,
    "field": Field,
    "gene": Gene,
    "ids": Ids,
    "not": Not,
    "prediction": Prediction,
    "treatment": Treatment,
    "within": Within,
}
_KIND_NAMES = {kind: name for name, kind in KINDS.items()}
MIGRATIONS: tuple[Migration, ...] = ()
MOST_BYTES = 64 * 2**20


def to_json(cohort: Cohort, indent: int | None = 2) -> str:
    content = stamped(_as_object(cohort), MIGRATIONS)
    return json.dumps(content, default=_as_object, indent=indent, ensure_ascii=False)


def from_json(content: str | bytes, source: str) -> Cohort:
    """`source` names the file or link in an error."""
    try:
        stored = json.loads(content)
        if not (isinstance(stored, dict) and isinstance(stored.get("format_version"), int)):
            raise ValueError("it has no format_version")
        cohort: Cohort = _built(migrated(stored, MIGRATIONS, source) | {"kind": "cohort"})
    except (OncohortError, ValueError, TypeError, RecursionError) as error:
        raise OncohortError(f"{source} cannot be read as a cohort: {error}") from None
    return cohort


def to_token(cohort: Cohort) -> str:
    return base64.urlsafe_b64encode(zlib.compress(to_json(cohort, None).encode(), 9)).decode().rstrip("=")


def from_token(token: str) -> Cohort:
    try:
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(base64.urlsafe_b64decode(f"{token}=="), MOST_BYTES)
    except (ValueError, zlib.error):
        content = b""
    if not (content and unpacker.eof):
        raise OncohortError("The cohort in this link is cut short or damaged. Ask for the whole link.")
    return from_json(content, "This link")


def _as_object(value: Checked) -> dict[str, Any]:
    given = {field.name: getattr(value, field.name) for field in fields(value)}
    defaults = {field.name: field.default for field in fields(value)}
    return {"kind": _KIND_NAMES[type(value)]} | {name: v for name, v in given.items() if v != defaults[name]}


def _built(stored: Any) -> Any:
    if isinstance(stored, list):
        return [_built(item) for item in stored]
    if not isinstance(stored, dict):
        return stored
    kind = str(stored.pop("kind", ""))
    if kind not in KINDS:
        raise ValueError(f"there is no kind of filter '{kind}'.{did_you_mean(kind, KINDS)}")
    return KINDS[kind](**{name: _built(value) for name, value in stored.items()})
