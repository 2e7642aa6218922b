"""The one release that a page run reads."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

import duckdb
import pandas as pd

from oncohort.analytics import overview
from oncohort.analytics.storage.releases import Release, find_release
from oncohort.analytics.storage.warehouse import cursor_of, open_read_only
from oncohort.analytics.storage.workspace import Workspace

T = TypeVar("T")


@dataclass(frozen=True)
class Snapshot:
    #: The release's file and time. Snapshots of one release are equal.
    identity: tuple[Path, str]
    workspace: Workspace = field(compare=False)
    release: Release = field(compare=False)
    connection: duckdb.DuckDBPyConnection = field(compare=False)

    @property
    def studies(self) -> pd.DataFrame:
        return self.remembered(overview.studies)

    def study_label(self, study_id: str) -> str:
        return str(self.studies["label"].get(study_id, study_id))

    def remembered(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(connection, *arguments)`, computed once per release. Leave the result unchanged."""
        results = _results(self.identity, function, arguments)
        if not results:
            results.append(function(self.connection, *arguments))
        return cast(T, results[0])


@contextmanager
def open_snapshot() -> Iterator[Snapshot]:
    """Resolve `current` once: a page never mixes two releases, and its next run sees a new one."""
    workspace = Workspace.locate()
    release = find_release(workspace)
    identity = release.warehouse_file, release.published_at
    with cursor_of(_database(identity)) as connection:
        yield Snapshot(identity, workspace, release, connection)


@lru_cache(maxsize=1)
def _database(identity: tuple[Path, str]) -> duckdb.DuckDBPyConnection:
    """The release stays open, so that what one page run has read is in memory for the next."""
    _results.cache_clear()
    return open_read_only(identity[0])


@lru_cache(maxsize=128)
def _results(*key: Hashable) -> list[Any]:
    return []
