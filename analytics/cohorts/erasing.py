"""Taking a study's patients out of the saved lists of IDs."""

from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

import duckdb

from oncohort.analytics.cohorts.checked import Checked
from oncohort.analytics.cohorts.definition import RECORD_NAMES
from oncohort.analytics.cohorts.store import cohort_files
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.releases import kept_releases
from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.analytics.storage.workspace import Workspace

_OWN_IDS = f"select lower(id) from ({RECORD_NAMES}) group by all having bool_and(study_id = ?)"


def erase_ids_of_study(workspace: Workspace, study_id: str) -> None:
    """Run while the releases still hold the study. An ID that another study also uses is that one's too."""
    own: set[str] = set()
    for release in kept_releases(workspace):
        if study_id in release.studies:
            # A damaged warehouse must not stop a purge, which deletes it.
            with suppress(OncohortError, duckdb.Error), open_read_only(release.warehouse_file) as connection:
                own.update(name for (name,) in connection.execute(_OWN_IDS, [study_id]).fetchall())
    prefix = f"{study_id.lower()}:"

    def erased(value: Any) -> Any:
        if hasattr(value, "without_ids"):
            return value.without_ids(lambda name: name.lower() in own or name.lower().startswith(prefix))
        if isinstance(value, Checked):
            return replace(
                value, **{field.name: erased(getattr(value, field.name)) for field in fields(value)}
            )
        return tuple(map(erased, value)) if isinstance(value, tuple) else value

    files = cohort_files(workspace)
    for file, cohort in files.read()[0].items():
        if (cleaned := erased(cohort)) != cohort:
            files.write(file, cleaned)
