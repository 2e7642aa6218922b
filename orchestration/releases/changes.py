"""Comparing a new warehouse with the current release."""

from pathlib import Path

import duckdb

from oncohort.analytics.changes.counts import changed_studies, count_differences
from oncohort.analytics.changes.sides import open_sides
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.releases import Changes, ModelEntry, Release, StudySummary
from oncohort.orchestration.runtime.console import warn


def compare(
    file: Path, new: dict[str, StudySummary], models: dict[str, ModelEntry], before: Release | None
) -> Changes:
    """What a release with this warehouse, these studies and these models changes."""
    try:
        with open_sides(before.warehouse_file if before else None, file) as connection:
            counts = count_differences(connection)
    except (duckdb.Error, OncohortError) as error:
        # The last release is lost or locked by a writer, which must not stop the next.
        warn(f"The changes since the last release cannot be counted: {error}")
        counts = {}
    studies = changed_studies(counts, before.studies if before else {}, new)
    versions = [
        {name: entry["current"] for name, entry in entries.items()}
        for entries in (before.models if before else {}, models)
    ]
    pairs = {name: [side.get(name) for side in versions] for name in versions[0] | versions[1]}
    return {"studies": studies, "models": {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}}
