"""The whole comparison of two releases."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from oncohort.analytics.changes.counts import changed_studies, count_differences
from oncohort.analytics.changes.estimates import compare_analyses, compare_predictions
from oncohort.analytics.changes.sides import SIDES, fields_of, open_sides
from oncohort.analytics.changes.values import compare_values
from oncohort.analytics.storage.releases import Release, kept_releases
from oncohort.analytics.storage.workspace import Workspace

_IS_SIMULATED = """
    select count(*) > 0 from (from earlier.studies union all by name from later.studies) where is_simulated
"""


@dataclass(frozen=True, eq=False)
class Difference:
    #: None if there is nothing to compare with, so that everything is new.
    before: Release | None
    after: Release
    is_simulated: bool
    #: As in a release's `changes`.
    studies: dict[str, dict[str, Any]]
    fields: pd.DataFrame
    #: The fields that only one of the two has, and that are not compared.
    unshared_fields: list[str]
    patients: pd.DataFrame
    predictions: pd.DataFrame
    analyses: pd.DataFrame
    estimates: pd.DataFrame


def compare_releases(before: Release | None, after: Release) -> Difference:
    with open_sides(before.warehouse_file if before else None, after.warehouse_file) as connection:
        counts = count_differences(connection)
        fields, patients = compare_values(connection)
        analyses, estimates = compare_analyses(connection)
        earlier, later = (fields_of(connection, side) for side in SIDES)
        return Difference(
            before=before,
            after=after,
            is_simulated=connection.execute(_IS_SIMULATED).fetchall()[0][0],
            studies=changed_studies(counts, before.studies if before else {}, after.studies),
            fields=fields,
            unshared_fields=sorted(earlier.keys() ^ later.keys()),
            patients=patients,
            predictions=compare_predictions(connection),
            analyses=analyses,
            estimates=estimates,
        )


def release_before(workspace: Workspace, release: Release) -> Release | None:
    """The latest earlier one that is still kept."""
    earlier = [kept for kept in kept_releases(workspace) if kept.release_id < release.release_id]
    return earlier[-1] if earlier else None
