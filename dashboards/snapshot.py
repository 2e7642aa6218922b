"""The one release that a page run reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import duckdb
import pandas as pd

from oncohort.analytics import overview
from oncohort.analytics.releases import Release, find_release
from oncohort.analytics.warehouse import open_read_only
from oncohort.analytics.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Snapshot:
    workspace: Workspace
    release: Release
    connection: duckdb.DuckDBPyConnection
    #: From `overview.studies`.
    studies: pd.DataFrame

    def study_label(self, study_id: str) -> str:
        return str(self.studies["label"].get(study_id, study_id))


@contextmanager
def open_snapshot() -> Iterator[Snapshot]:
    """Resolve `current` once: a page never mixes two releases, and its next run sees a new one."""
    workspace = Workspace.locate()
    release = find_release(workspace)
    with open_read_only(release.warehouse_file) as connection:
        yield Snapshot(workspace, release, connection, overview.studies(connection))
