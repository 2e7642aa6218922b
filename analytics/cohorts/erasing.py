"""Taking a study's patients out of what a user has saved."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

import duckdb

from oncohort.analytics.cohorts.checked import Checked
from oncohort.analytics.cohorts.definition import RECORD_NAMES
from oncohort.analytics.cohorts.fields import ID_FIELDS
from oncohort.analytics.cohorts.store import cohort_files
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.releases import kept_releases
from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.analytics.storage.workspace import Workspace

IsErased = Callable[[str], bool]
#: Stands for a value of a field of IDs, since a filter left with no values would keep everyone.
_ERASED = "erased"
_OWN_IDS = f"""
    select lower(name) from (select study_id, unnest([id, person_id]) as name from ({RECORD_NAMES}))
    group by all having bool_and(study_id = ?)
"""
_ID_FIELD = "|".join(ID_FIELDS)
_COMPARED_ID = re.compile(rf"""(\s*(?:{_ID_FIELD})\s*[!=]?=)[\s"']*(.+?)[\s"']*""", re.IGNORECASE)


def erase_ids_of_study(workspace: Workspace, study_id: str) -> IsErased:
    """From the saved cohorts. Returns the test of an ID, for whatever else may hold one.

    Run while the releases still hold the study. An ID that another study also uses is that one's too.
    """
    own: set[str] = set()
    for release in kept_releases(workspace):
        if study_id in release.studies:
            # A damaged warehouse must not stop a purge, which deletes it.
            with suppress(OncohortError, duckdb.Error), open_read_only(release.warehouse_file) as connection:
                own.update(name for (name,) in connection.execute(_OWN_IDS, [study_id]).fetchall())

    def is_erased(name: str) -> bool:
        return name.lower() in own or name.lower().startswith(f"{study_id.lower()}:")

    files = cohort_files(workspace)
    for file, cohort in files.read()[0].items():
        if (cleaned := erased(cohort, is_erased)) != cohort:
            files.write(file, cleaned)
    return is_erased


def erased(value: Any, is_erased: IsErased, *, holds_ids: bool = False) -> Any:
    """A filter, variable, cohort or argument without these IDs."""
    if hasattr(value, "without_ids"):
        return value.without_ids(is_erased)
    if isinstance(value, Checked):
        # Its own text is IDs only if it is about a field of IDs: "1" is also a grade.
        reads_ids = any(map(_names_an_id_field, value.contents()))
        given = {field.name: getattr(value, field.name) for field in fields(value)}
        return replace(value, **erased(given, is_erased, holds_ids=reads_ids))
    if isinstance(value, dict):
        return {name: erased(item, is_erased, holds_ids=holds_ids) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(erased(item, is_erased, holds_ids=holds_ids) for item in value)
    if not isinstance(value, str) or value in ID_FIELDS:
        return value
    if compared := _COMPARED_ID.fullmatch(value):
        return f"{compared[1]} {_ERASED}" if is_erased(compared[2]) else value
    return _ERASED if holds_ids and is_erased(value) else value


def ids_in(value: Any) -> set[str]:
    """Every ID that `erased` would look at."""
    found: set[str] = set()

    def keep(name: str) -> bool:
        found.add(name)
        return False

    erased(value, keep)
    return found


def _names_an_id_field(part: Checked) -> bool:
    is_named = any(isinstance(value, str) and value in ID_FIELDS for value in part.given().values())
    return is_named and not hasattr(part, "without_ids")
