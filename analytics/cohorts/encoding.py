"""Cohorts, filters and variables as JSON, as a word in a link, and as Python."""

import base64
import json
import zlib
from collections.abc import Mapping
from dataclasses import fields
from importlib import import_module
from typing import Any

from oncohort.analytics.cohorts.checked import Checked, class_of, kind_of
from oncohort.analytics.cohorts.definition import Cohort
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.formats import Migration, migrated, stamped

MIGRATIONS: tuple[Migration, ...] = ()
MOST_BYTES = 64 * 2**20
_MAPPING = "mapping"


def to_json(cohort: Cohort, indent: int | None = 2) -> str:
    return json.dumps(stamped(encode(cohort), MIGRATIONS), indent=indent, ensure_ascii=False)


def from_json(content: str | bytes, source: str) -> Cohort:
    """`source` names the file or link in an error."""
    try:
        stored = json.loads(content)
        if not (isinstance(stored, dict) and isinstance(stored.get("format_version"), int)):
            raise ValueError("it has no format_version")
        cohort: Cohort = decode(migrated(stored, MIGRATIONS, source) | {"kind": "cohort"})
    except (OncohortError, ValueError, RecursionError) as error:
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


def encode(value: Any) -> Any:
    """What `json.dumps` takes, from filters, variables, cohorts and plain values, or collections of them."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Checked):
        return {"kind": kind_of(type(value))} | {name: encode(item) for name, item in value.given().items()}
    if isinstance(value, Mapping):
        return {"kind": _MAPPING, "items": encode(list(value.items()))}
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    raise OncohortError(f"A {type(value).__name__} cannot be saved.")


def decode(stored: Any) -> Any:
    if isinstance(stored, list):
        return [decode(item) for item in stored]
    if not isinstance(stored, dict):
        return stored
    kind = str(stored.get("kind", ""))
    given = {name: decode(value) for name, value in stored.items() if name != "kind"}
    try:
        return dict(given.get("items", ())) if kind == _MAPPING else class_of(kind)(**given)
    except TypeError as error:
        raise OncohortError(str(error)) from None


def to_python(value: Any, imports: set[tuple[str, str]]) -> str:
    """An expression that rebuilds the value. Each module and name that it needs is added to `imports`."""
    if isinstance(value, Checked):
        imports.add((_home_of(type(value)), type(value).__name__))
        given, first = value.given(), [field.name for field in fields(value) if not field.kw_only][:1]
        arguments = [to_python(given.pop(name), imports) for name in first if name in given]
        arguments += [f"{name}={to_python(item, imports)}" for name, item in given.items()]
        return f"{type(value).__name__}({', '.join(arguments)})"
    if isinstance(value, Mapping):
        pairs = (f"{to_python(key, imports)}: {to_python(item, imports)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(to_python(item, imports) for item in value)}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def _home_of(cls: type) -> str:
    package = cls.__module__.rpartition(".")[0]
    return package if package and hasattr(import_module(package), cls.__name__) else cls.__module__
