"""The sequence of a refresh: land what changed, then build, train and publish if anything did."""

import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import duckdb

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.freshness import study_state
from oncohort.analytics.storage.releases import Release, current_release
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.curation.build import parsed_manifest
from oncohort.orchestration.curation.inputs import release_fingerprint
from oncohort.orchestration.runtime.files import remove_tree
from oncohort.orchestration.runtime.lock import writing_to
from oncohort.orchestration.runtime.offline import is_offline
from oncohort.orchestration.settings.file import load_settings
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources import landings as studies
from oncohort.orchestration.sources.base import Source, source_of

if TYPE_CHECKING:
    from oncohort.orchestration.assets.runner import Runner

_STUDIES_AT_ONCE_ON_A_CLUSTER = 8


@dataclass(frozen=True)
class Refreshed:
    before: Release | None
    #: None if nothing was published.
    published: Release | None
    #: By study ID, why it is not up to date.
    failures: dict[str, str]


def refresh(workspace: Workspace, check_sources: bool = True) -> Refreshed:
    """Bring the workspace up to date. A study that fails keeps its last good data, and stops no other."""
    load_settings(workspace)
    with _explaining_lack_of_room(workspace), writing_to(workspace), _Graph(workspace) as graph:
        settings, before = load_settings(workspace), current_release(workspace)
        for left_behind in workspace.scratch.glob("adding-*"):
            if time.time() - left_behind.stat().st_mtime > 24 * 3600:
                remove_tree(left_behind)
        studies.forget_other_studies(workspace, settings)
        if check_sources:
            _land_changed(workspace, settings, graph)
        states = {study_id: study_state(workspace, study_id) for study_id in settings.sources}
        failures = {study_id: state.error for study_id, state in states.items() if state.error}
        has_nothing_to_show = before is None and failures and not studies.landed_studies(workspace, settings)
        if has_nothing_to_show or _is_up_to_date(workspace, settings, before):
            return Refreshed(before, None, failures)
        graph.runner.build()
        return Refreshed(before, current_release(workspace), failures)


def _land_changed(workspace: Workspace, settings: Settings, graph: "_Graph") -> None:
    due = []
    for study_id in settings.sources:
        with suppress(OncohortError), studies.recording_failure(workspace, study_id):
            due += [study_id] if _may_have_changed(source_of(workspace, settings, study_id)) else []
    if not due:
        return
    runner = graph.runner

    def land(study_id: str) -> None:
        with suppress(OncohortError), studies.recording_failure(workspace, study_id):
            runner.land(study_id)

    if settings.compute.dask_scheduler is None:
        for study_id in due:
            land(study_id)
        return
    with ThreadPoolExecutor(_STUDIES_AT_ONCE_ON_A_CLUSTER) as pool:
        list(pool.map(land, due))


@contextmanager
def _explaining_lack_of_room(workspace: Workspace) -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise OncohortError(f"{error}\nRaise `compute.memory_gb`. The last release stays.") from None
    except Exception as error:
        # Dagster's history is SQLite, whose errors come wrapped.
        if isinstance(
            getattr(error, "orig", error),
            duckdb.OperationalError | duckdb.FatalException | sqlite3.OperationalError,
        ):
            cause = str(error).splitlines()[0]
            raise OncohortError(f"{workspace.root} cannot be written. Is its disk full? {cause}") from None
        raise


def _may_have_changed(source: Source[Any]) -> bool:
    return (source.uses_network and not is_offline()) or not studies.confirm_unchanged(source)


def _is_up_to_date(workspace: Workspace, settings: Settings, release: Release | None) -> bool:
    if release is None or not release.warehouse_file.exists():
        return False
    if release.fingerprint != release_fingerprint(
        workspace, settings, studies.landed_sources(workspace, settings)
    ):
        return False
    from oncohort.orchestration.models.versions import current_versions_are_intact

    return current_versions_are_intact(workspace, release.models)


class _Graph(ExitStack):
    """Dagster takes seconds to load, so it is loaded only when there is something to run."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace

    @cached_property
    def runner(self) -> "Runner":
        with ThreadPoolExecutor() as pool:
            parsing = pool.submit(parsed_manifest, self._workspace)
            from oncohort.orchestration.assets.runner import open_runner

            parsing.result()
        return self.enter_context(open_runner(self._workspace))
