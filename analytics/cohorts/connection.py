"""A connection to the warehouse that also sees the cohorts saved since its release."""

import os
import warnings

import duckdb

from oncohort.analytics.cohorts.store import read_cohorts
from oncohort.analytics.cohorts.tables import create_cohort_members
from oncohort.analytics.storage.releases import find_release
from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.analytics.storage.workspace import Workspace


def connect(
    workspace: str | os.PathLike[str] | None = None, *, release: str | None = None
) -> duckdb.DuckDBPyConnection:
    """Open a workspace's warehouse, read-only.

    The connection stays on the release that it opened, and never blocks a refresh. `cohort_members` has the
    cohorts that are saved now; in a release that is named, those that it was published with.

    Args:
        workspace: The folder. By default ONCOHORT_WORKSPACE, else the current folder.
        release: The ID of an earlier release. By default the current one.
    """
    home = Workspace.locate(workspace)
    connection = open_read_only(find_release(home, release).warehouse_file)
    if release is None:
        for problem in show_saved_cohorts(connection, home):
            warnings.warn(problem, stacklevel=2)
    return connection


def show_saved_cohorts(connection: duckdb.DuckDBPyConnection, workspace: Workspace) -> list[str]:
    """Lay the saved cohorts over the release's `cohort_members`, and tell of those that cannot be read."""

    cohorts, problems = read_cohorts(workspace)
    return problems + create_cohort_members(connection, cohorts.values(), "temp view")
