"""Read-only access to a published warehouse."""

import os
import warnings
from pathlib import Path
from typing import Any

import duckdb

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.releases import find_release
from oncohort.analytics.workspace import Workspace

#: DuckDB would otherwise fetch an extension from the network when a query names one.
DUCKDB_CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False}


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
    from oncohort.analytics.cohorts.store import read_cohorts
    from oncohort.analytics.cohorts.tables import create_cohort_members

    cohorts, problems = read_cohorts(workspace)
    create_cohort_members(connection, cohorts.values(), "temp view")
    return problems


def open_read_only(file: Path) -> duckdb.DuckDBPyConnection:
    """Open one warehouse file, with its marts in the default schema."""
    # Attached to a fresh database, because DuckDB shares one instance among all who open a path directly.
    connection = duckdb.connect(":memory:", config=DUCKDB_CONFIG)
    try:
        connection.execute(f"attach {sql_text(str(file))} as warehouse (read_only); use warehouse")
    except duckdb.Error as error:
        connection.close()
        raise OncohortError(f"{file} cannot be opened: {error}") from None
    return connection


def cursor_of(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """Another connection to an open warehouse, for another thread."""
    return connection.cursor().execute("use warehouse")


def sql_text(text: str) -> str:
    """A string literal, for the statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


def sql_name(name: str) -> str:
    """A quoted identifier."""
    return '"' + name.replace('"', '""') + '"'
